package git

import (
	"path/filepath"
	"slices"
	"strings"
)

// mergeTargets lists the commits that work counts as merged into, for the checkout of the git folder base.
// That is its HEAD, as far as something lasting holds it: a HEAD that was detached to try the work out
// moves on again. The branch that the work is on, and its copies on remotes, do not count.
func (g *Git) mergeTargets(base, branch string) []string {
	git := g.open(base, "")
	head := git.resolve("HEAD")
	if head == "" {
		return nil
	}
	if current, _ := git.run("symbolic-ref", "--quiet", "HEAD"); current != "" && current != branchPrefix+branch {
		return []string{head}
	}
	references, _ := git.references()
	var lasting []string
	for name, id := range references {
		isCopy := strings.HasPrefix(name, remotePrefix) && strings.HasSuffix(name, "/"+branch)
		isLasting := strings.HasPrefix(name, branchPrefix) || strings.HasPrefix(name, remotePrefix) || strings.HasPrefix(name, "refs/tags/")
		if isLasting && !isCopy && name != branchPrefix+branch {
			lasting = append(lasting, id)
		}
	}
	passing, err := git.commits(append(excluding(lasting), head), "--boundary")
	if err == nil && len(passing) == 0 {
		return []string{head}
	}
	var targets []string
	for _, commit := range passing {
		if commit.mark == "-" {
			targets = append(targets, commit.id)
		}
	}
	return targets
}

// landings lists the commits that the work on branch counts as merged into: those of the worktree's base, and mergeTargets.
func (g *Git) landings(site Site, branch string) []string {
	var commits []string
	for _, base := range site.bases() {
		commits = append(commits, g.mergeTargets(base, branch)...)
	}
	if site.Base != "" && isGitDir(site.Repository) {
		commits = append(commits, g.open(site.Repository, "").baseTarget(site.Base, branch).tips()...)
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// mergedTip returns the last commit of the branch that was made for the worktree, if all of that is merged or squashed.
// Git alone would also delete a branch that is merely pushed.
func (g *Git) mergedTip(site Site) string {
	if site.NewBranch == "" || !isGitDir(site.Repository) {
		return ""
	}
	git := g.open(site.Repository, "")
	tip := git.resolve(branchPrefix + site.NewBranch)
	if tip == "" {
		return ""
	}
	for _, target := range g.landings(site, site.NewBranch) {
		if git.isAncestor(tip, target) || git.squashedUpTo(site, tip, target) == tip {
			return tip
		}
	}
	return ""
}

func (c caller) isAncestor(older, newer string) bool {
	_, err := c.run("merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// isBranchInUse reports whether another checkout is on the branch that was made for the worktree, so that git will not delete it.
func (s Site) isBranchInUse() bool {
	return slices.ContainsFunc(append(worktreesOf(s.Repository), s.Repository), func(gitDir string) bool {
		return gitDir != s.gitDir && readLine(filepath.Join(gitDir, "HEAD")) == "ref: "+branchPrefix+s.NewBranch
	})
}

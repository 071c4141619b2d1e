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

// mergedInto returns the git folder of the checkout that has merged all of the branch that was made for the worktree, or nothing.
// Git alone would also delete a branch that is merely pushed.
func (g *Git) mergedInto(site Site) string {
	if site.NewBranch == "" {
		return ""
	}
	for _, base := range site.bases() {
		for _, target := range g.mergeTargets(base, site.NewBranch) {
			if _, err := g.open(base, "").run("merge-base", "--is-ancestor", branchPrefix+site.NewBranch, target); err == nil {
				return base
			}
		}
	}
	return ""
}

// isBranchInUse reports whether another checkout is on the branch that was made for the worktree, so that git will not delete it.
func (s Site) isBranchInUse() bool {
	return slices.ContainsFunc(append(worktreesOf(s.Repository), s.Repository), func(gitDir string) bool {
		return gitDir != s.gitDir && readLine(filepath.Join(gitDir, "HEAD")) == "ref: "+branchPrefix+s.NewBranch
	})
}

package git

import (
	"path/filepath"
	"slices"
	"strings"
)

// target is the local branch that a worktree's work goes to.
type target struct {
	name string
	// tip is its last commit. It is empty if there is no such branch.
	tip string
	// remoteTip is the last commit of the remote's branch that the worktree was made from, if it was.
	remoteTip string
}

// tips lists the commits in which the work may have arrived.
func (t target) tips() []string {
	return slices.DeleteFunc([]string{t.tip, t.remoteTip}, func(id string) bool { return id == "" })
}

// baseTarget finds the branch that base names. For a remote's branch, that is the local one of the same name.
func (c caller) baseTarget(base, own string) target {
	found := target{name: base, tip: c.resolve(branchPrefix + base)}
	if found.tip == "" {
		if found.remoteTip = c.resolve(remotePrefix + base); found.remoteTip != "" {
			found.name = withoutRemote(base)
			found.tip = c.resolve(branchPrefix + found.name)
		}
	}
	if found.name == own {
		return target{}
	}
	return found
}

func withoutRemote(base string) string {
	_, name, _ := strings.Cut(base, "/")
	return name
}

// targetOf is the worktree's base. Without one, it is the branch of the checkout that the worktree was made from,
// or else the repository's own. It has no name if none of them is on another branch than the worktree.
func (g *Git) targetOf(site Site) target {
	git := g.open(site.Repository, "")
	own := g.branchIn(site.gitDir)
	if site.Base != "" {
		if base := git.baseTarget(site.Base, own); len(base.tips()) > 0 {
			return base
		}
	}
	for _, gitDir := range site.bases() {
		if name := g.branchIn(gitDir); name != "" && name != own {
			if tip := git.resolve(branchPrefix + name); tip != "" {
				return target{name: name, tip: tip}
			}
		}
	}
	return target{}
}

// branchIn names the branch that a git folder's checkout is on, or is rebasing. It is empty for a detached HEAD.
func (g *Git) branchIn(gitDir string) string {
	name := branchInFiles(gitDir)
	if name == reftableHead {
		name, _ = g.open(gitDir, "").run("branch", "--show-current")
	}
	return name
}

// branchInFiles is branchIn without git, so it gives reftableHead where only git can tell.
func branchInFiles(gitDir string) string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "HEAD"} {
		reference := strings.TrimPrefix(readLine(filepath.Join(gitDir, file)), "ref: ")
		if name, ok := strings.CutPrefix(reference, branchPrefix); ok {
			return name
		}
	}
	return ""
}

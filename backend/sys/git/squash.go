package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/store"
)

const (
	// squashFile lies in a worktree's git folder. It holds squashFormat, the worktree's commit that was last squashed, and the commit made of it.
	squashFile   = "heed-squash"
	squashFormat = "1"
)

func noteSquash(gitDir, head, squash string) error {
	return store.WriteAtomic(filepath.Join(gitDir, squashFile), []byte(squashFormat+" "+head+" "+squash+"\n"))
}

// squashedInto is squashedUpTo for several targets.
func (c caller) squashedInto(site Site, head string, targets []string) (squashed []string) {
	for _, target := range targets {
		if last := c.squashedUpTo(site, head, target); last != "" {
			squashed = append(squashed, last)
		}
	}
	return squashed
}

// squashedUpTo returns the last commit on the way to head that target has as part of a squash, or nothing.
func (c caller) squashedUpTo(site Site, head, target string) string {
	var noted string
	if fields := strings.Fields(readLine(filepath.Join(site.gitDir, squashFile))); site.gitDir != "" && len(fields) == 3 && fields[0] == squashFormat {
		// A pull with a rebase replaces the squash by a copy.
		if squash := fields[2]; c.isAncestor(squash, target) || c.copyIn(target, squash) != "" {
			noted = fields[1]
		}
	}
	if head == "" || head == noted {
		return noted
	}
	if c.hasSquashOf(target, head) || noted != "" && c.hasOnlyCaughtUp(site, head, noted, target) {
		return head
	}
	return noted
}

// hasOnlyCaughtUp reports whether all that head has done since the commit that was squashed is to merge that squash back, with no change of its own.
func (c caller) hasOnlyCaughtUp(site Site, head, squashed, target string) bool {
	fork, err := c.run("merge-base", target, head)
	if err != nil || c.resolve(fork+"^{tree}") != c.resolve(head+"^{tree}") || c.squashedUpTo(site, "", fork) == "" {
		return false
	}
	own, err := c.commits([]string{head, "^" + squashed, "^" + target}, "--no-merges")
	return err == nil && len(own) == 0
}

// copyIn finds a commit of target's that makes the same change as original, white space aside.
func (c caller) copyIn(target, original string) string {
	commits, _ := c.commits([]string{target + "..." + original, "^" + original + "^"}, "--cherry-mark", "--left-only")
	if index := slices.IndexFunc(commits, func(commit commit) bool { return commit.mark == "=" }); index >= 0 {
		return commits[index].id
	}
	return ""
}

// hasSquashOf recognises a squash that another tool made: one commit of target's with the whole change of head's branch.
func (c caller) hasSquashOf(target, head string) bool {
	fork, err := c.run("merge-base", target, head)
	if err != nil || fork == target || fork == head || c.resolve(fork+"^{tree}") == c.resolve(head+"^{tree}") {
		return false
	}
	objects, err := c.run("rev-parse", "--git-path", "objects")
	if err != nil {
		return false
	}
	scratch, err := os.MkdirTemp("", "heed-objects-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(scratch)
	// Looking must add nothing to the repository.
	c = c.withVariables(map[string]string{"GIT_OBJECT_DIRECTORY": scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES": quotePath(pathFrom(c.folder, objects))})
	whole, err := c.draftCommit(head+"^{tree}", fork)
	if err != nil {
		return false
	}
	squash := c.copyIn(target, whole)
	if squash == "" {
		return false
	}
	merged, err := c.run("merge-tree", "--write-tree", squash, head)
	return err == nil && merged == c.resolve(squash+"^{tree}")
}

// draftCommit makes a commit to compute with. No branch gets it, and no hook or signing program runs.
func (c caller) draftCommit(tree string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Draft", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return c.withVariables(map[string]string{
		"GIT_AUTHOR_NAME": "Heed", "GIT_AUTHOR_EMAIL": "heed@localhost", "GIT_COMMITTER_NAME": "Heed", "GIT_COMMITTER_EMAIL": "heed@localhost",
	}).run(args...)
}

func (c caller) withVariables(more map[string]string) caller {
	variables := map[string]string{}
	maps.Copy(variables, c.variables)
	maps.Copy(variables, more)
	c.variables = variables
	return c
}

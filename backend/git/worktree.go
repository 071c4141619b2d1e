package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"heed/backend/api"
	"heed/backend/refusal"
)

const (
	// maxFolderName, in characters of up to four bytes, fits the usual limit of 255 bytes.
	maxFolderName = 60
	// maxListed is more files or commits than anyone reads before answering.
	maxListed = 200
)

// Worktree is a working tree that Heed made. It is part of a stored format.
type Worktree struct {
	Root string `json:"root"`
	// Source is the root of the working tree that it was made from.
	Source string `json:"source"`
	// NewBranch is the branch that was made for it, or empty if an existing one was checked out.
	NewBranch string `json:"newBranch,omitempty"`
}

// AddWorktree checks out branch beside the repository that holds folder. A branch that does not exist starts at HEAD.
func (g *Git) AddWorktree(folder, branch string) (Worktree, error) {
	source, found := Locate(folder)
	if !found {
		return Worktree{}, refusal.Invalid("%s is not in a git repository", folder)
	}
	if _, err := g.run(source.Root, "rev-parse", "--git-dir"); err != nil {
		return Worktree{}, refusal.Conflict("%w", err)
	}
	if !g.isBranchName(source.Root, branch) {
		return Worktree{}, refusal.Invalid("%q cannot be a branch's name: git allows no spaces, no .. and none of ~^:?*[\\, and no - at the start", branch)
	}
	tree := Worktree{Root: freePath(filepath.Join(source.Root+".worktrees", folderName(branch))), Source: source.Root}
	if !g.resolves(source.Root, branchPrefix+branch) {
		if !g.resolves(source.Root, "HEAD") {
			return Worktree{}, refusal.Conflict("%s has no commit yet to start a branch from", source.Root)
		}
		if _, err := g.run(source.Root, "branch", "--no-track", "--", branch, "HEAD"); err != nil {
			return Worktree{}, refusal.Conflict("%w", err)
		}
		tree.NewBranch = branch
	}
	if _, err := g.run(source.Root, "worktree", "add", "--quiet", "--", tree.Root, branch); err != nil {
		_ = g.RemoveWorktree(tree) // a failing post-checkout hook leaves the worktree behind
		return Worktree{}, refusal.Conflict("%w", err)
	}
	return tree, nil
}

func (g *Git) isBranchName(root, name string) bool {
	if strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" || strings.ContainsFunc(name, unicode.IsControl) {
		return false
	}
	_, err := g.run(root, "check-ref-format", branchPrefix+name)
	return err == nil
}

func (g *Git) resolves(root, revision string) bool {
	_, err := g.run(root, "rev-parse", "--quiet", "--verify", revision)
	return err == nil
}

// folderName keeps out of the path all that a build script might fail to quote.
func folderName(branch string) string {
	words := strings.FieldsFunc(branch, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	if len(words) == 0 {
		return "worktree"
	}
	name := []rune(strings.Join(words, "-"))
	return string(name[:min(len(name), maxFolderName)])
}

func freePath(path string) string {
	free := path
	for n := 2; exists(free); n++ {
		free = path + "-" + strconv.Itoa(n)
	}
	return free
}

// Unsaved lists the worktree's uncommitted files, and its commits that the source's HEAD lacks.
func (g *Git) Unsaved(tree Worktree) (api.UnsavedWork, error) {
	work := api.UnsavedWork{Uncommitted: []string{}, Unmerged: []string{}}
	if !exists(tree.Root) {
		return work, nil
	}
	// Otherwise git would answer for a repository further up.
	if checkout, _ := Locate(tree.Root); checkout.Root != RealPath(tree.Root) {
		return work, refusal.Conflict("%s is no longer a git worktree: remove only the workspace, and the folder by hand", tree.Root)
	}
	status, err := g.run(tree.Root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil {
		return work, refusal.Conflict("%w", err)
	}
	base, err := g.run(tree.Source, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return work, refusal.Conflict("%w", err)
	}
	// A commit that was rebased or picked into the source counts as merged.
	subjects, err := g.run(tree.Root, "log", "-z", "--format=%h %s", "--no-show-signature", "--cherry-pick", "--right-only", base+"...HEAD", "--")
	if err != nil {
		return work, refusal.Conflict("%w", err)
	}
	work.Uncommitted = listed(status, func(entry string) string { return entry[min(len("XY "), len(entry)):] })
	work.Unmerged = listed(subjects, func(entry string) string {
		hash, subject, _ := strings.Cut(entry, " ")
		if subject == "" {
			return hash
		}
		return subject
	})
	return work, nil
}

func listed(output string, text func(entry string) string) []string {
	entries := strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
	list := []string{}
	for _, entry := range entries[:min(len(entries), maxListed)] {
		list = append(list, text(entry))
	}
	if len(entries) > maxListed {
		list = append(list, fmt.Sprintf("… and %d more", len(entries)-maxListed))
	}
	return list
}

// CheckUnlocked refuses a worktree that the user has protected with `git worktree lock`.
func (t Worktree) CheckUnlocked() error {
	if checkout, found := Locate(t.Root); found && exists(filepath.Join(checkout.GitDir, "locked")) {
		return refusal.Conflict("%s is locked: run git worktree unlock first", t.Root)
	}
	return nil
}

// RemoveWorktree deletes the worktree with whatever is in it. The branch goes only if it was made for it and is merged.
func (g *Git) RemoveWorktree(tree Worktree) error {
	if _, err := g.run(tree.Source, "worktree", "remove", "--force", "--", tree.Root); err != nil && exists(tree.Root) {
		return refusal.Conflict("%w", err)
	}
	if tree.NewBranch != "" {
		// Git alone would also delete a branch that is merely pushed.
		if _, err := g.run(tree.Source, "merge-base", "--is-ancestor", branchPrefix+tree.NewBranch, "HEAD"); err == nil {
			_, _ = g.run(tree.Source, "branch", "--delete", "--", tree.NewBranch)
		}
	}
	_ = os.Remove(filepath.Dir(tree.Root)) // succeeds for the last worktree only
	return nil
}

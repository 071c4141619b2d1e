package git

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/api/apierr"
)

const trashPrefix = ".heed-removing-"

// ErrChanged reports a folder that was written to after its survey.
var ErrChanged = errors.New("the folder has changed")

// Removal takes a worktree away in steps that can each be undone or repeated after a kill: the folder is
// renamed, which is atomic, and only then deleted. It is part of a stored format.
//
// It does not use `git worktree remove`, which needs --force for a submodule, and then takes all that it finds.
type Removal struct {
	Worktree Worktree `json:"worktree"`
	// Trash is the name that the folder takes, and then the worktree's git folder.
	Trash string `json:"trash"`
}

// NewRemoval changes nothing yet.
func NewRemoval(tree Worktree) Removal {
	return Removal{Worktree: tree, Trash: trashPrefix + rand.Text()}
}

func isTrash(path string) bool { return strings.HasPrefix(filepath.Base(path), trashPrefix) }

func (r Removal) trash() string { return filepath.Join(filepath.Dir(r.Worktree.Root), r.Trash) }

// SetAside renames the folder, after which no program finds it by its path.
func (r Removal) SetAside() error {
	if err := os.Rename(r.Worktree.Root, r.trash()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return apierr.Conflict("the worktree's folder cannot be removed: %w", err)
	}
	return nil
}

// Check returns ErrChanged unless the folder that was set aside holds what the survey saw.
func (r Removal) Check(survey Survey) error {
	if !list(r.trash()).holdsTheSame(survey.files) {
		return ErrChanged
	}
	return nil
}

// PutBack undoes SetAside.
func (r Removal) PutBack() error {
	if err := os.Rename(r.trash(), r.Worktree.Root); err != nil && exists(r.trash()) {
		return apierr.Conflict("the worktree's files are safe in %s, but cannot be moved back: %w", r.trash(), err)
	}
	return nil
}

// Finish deletes the folder that was set aside and git's record of it. The branch goes only if it was made for the worktree and is merged.
func (g *Git) Finish(r Removal) error {
	if err := r.Worktree.checkRepository(); err != nil {
		return err
	}
	site := Site{Worktree: r.Worktree}
	// A worktree that lies at Root by now is a new one.
	if site.gitDir = site.search(nil); site.gitDir == gitDirOf(site.Root) {
		site.gitDir = ""
	}
	merged := g.mergedTip(site) // now, since the worktree's git folder holds the note of a squash
	var failures []error
	if isGitDir(site.Repository) {
		records := filepath.Join(site.Repository, r.Trash)
		if site.gitDir != "" {
			failures = append(failures, os.Rename(site.gitDir, records))
		}
		failures = append(failures, removeAll(records))
		_ = os.Remove(filepath.Join(site.Repository, "worktrees")) // succeeds for the last worktree only
	}
	if git := g.open(site.Repository, ""); merged != "" && git.resolve(branchPrefix+site.NewBranch) == merged {
		// Git knows of no squash and no base, so it needs force. The branch still stays if it is checked out elsewhere.
		_, _ = git.run("branch", "--delete", "--force", "--", site.NewBranch)
	}
	failures = append(failures, removeAll(r.trash()), g.life.Err())
	if parent := filepath.Dir(site.Root); strings.HasSuffix(parent, ".worktrees") {
		_ = os.Remove(parent) // likewise
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("a part of the worktree %s is left, which Heed tries to delete at each start: %w", site.Root, err)
	}
	return nil
}

// TakeBack deletes a worktree that nobody has used, and the branch that was made for it.
func (g *Git) TakeBack(r Removal) error {
	if r.Worktree.Root == "" {
		return nil
	}
	if err := r.SetAside(); err != nil {
		return err
	}
	if err := g.Finish(r); err != nil {
		return err
	}
	// A branch that follows a remote's is not merged, but git knows that it has nothing of its own.
	if tree := r.Worktree; tree.NewBranch != "" {
		_, _ = g.in(tree.Source).run("branch", "--delete", "--", tree.NewBranch)
	}
	return nil
}

// removeAll also deletes read-only folders, as in Go's module cache.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(folder string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(folder, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/store"
)

const (
	// journalFolder lies in the repository's git folder while a merge is under way, and holds all that undoing it takes.
	journalFolder  = "heed-merge"
	journalVersion = 1
	// reserveSize is room on the disk that is given up when a merge is to be undone.
	reserveSize = 256 << 10
	// lockMark is in an index.lock that Heed holds.
	lockMark = "Heed is merging. It removes this lock when it is done, or when it next starts."
	// lockPatience outlasts the lock that a shell's prompt or an editor takes to look at the status.
	lockPatience = time.Second
	lockPoll     = 20 * time.Millisecond
)

// stateFiles are what git commit and git merge leave in a checkout's git folder, besides the index.
var stateFiles = []string{"AUTO_MERGE", "COMMIT_EDITMSG", "MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "MERGE_RR", "ORIG_HEAD", "SQUASH_MSG"}

// journal is stored before each step of a merge that changes a checkout.
type journal struct {
	// Worktree is set once the commit in the worktree may have begun, and Target once the merge may have.
	Worktree *side `json:"worktree,omitempty"`
	Target   *side `json:"target,omitempty"`
	// Source is the commit that is merged, and Tree what that is forecast to give.
	Source string `json:"source,omitempty"`
	Tree   string `json:"tree,omitempty"`
	// SquashOf is the worktree's git folder, if this is a squash.
	SquashOf rawPath `json:"squashOf,omitempty"`
}

// side is one checkout as it was before.
type side struct {
	// Reference is the branch's full name, or HEAD if that is detached. Tip is its commit.
	Reference rawPath `json:"reference"`
	Tip       string  `json:"tip"`
	Files     backup  `json:"files"`
	// State holds the stateFiles and the index.
	State backup `json:"state"`
	// PrivateIndex is the index that git is given in place of the checkout's own, which Heed keeps locked meanwhile.
	PrivateIndex rawPath `json:"privateIndex,omitempty"`
	// Writes has the blob that the merge writes to each path, and Bystanders the blob in HEAD of each file with uncommitted work.
	Writes     idsByPath `json:"writes,omitempty"`
	Bystanders idsByPath `json:"bystanders,omitempty"`
}

func (s *side) root() string   { return string(s.Files.Root) }
func (s *side) gitDir() string { return string(s.State.Root) }

// attempt is one merge's journal and its folder.
type attempt struct {
	journal

	// git goes on after the merge has been cancelled.
	git        *Git
	repository string
	// held is the folder, open and locked, so that another Heed does not take the merge for a crashed one.
	held  *os.File
	notes []string
	// keptFolder is made for the first file that has to be kept.
	keptFolder string
}

func (a *attempt) path(name string) string { return filepath.Join(a.repository, journalFolder, name) }

func (a *attempt) file() *store.File[journal] {
	return store.NewFile[journal](a.path("journal.json"), journalVersion)
}

func (a *attempt) save() error { return a.file().Save(a.journal) }

func (a *attempt) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

// hold locks the journal's folder. The error is fs.ErrNotExist if there is none.
func (a *attempt) hold() (err error) {
	if a.held, err = os.Open(a.path("")); err != nil {
		return err
	}
	if errors.Is(syscall.Flock(int(a.held.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = a.held.Close()
		return apierr.Conflict("another Heed is merging in %s", a.repository)
	}
	return nil
}

// discard deletes the journal, and the checkout that was made for a target that had none.
func (a *attempt) discard() error {
	if err := os.Remove(a.path("journal.json")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var failures []error
	for _, gitDir := range worktreesOf(a.repository) {
		if Within(a.path(""), filepath.Dir(readLine(filepath.Join(gitDir, "gitdir")))) || gitDir == gitDirOf(a.path(borrowedCheckout)) {
			failures = append(failures, removeAll(gitDir))
		}
	}
	return errors.Join(append(failures, removeAll(a.path("")))...)
}

// HasUnfinishedMerge reports whether RecoverMerge has work to do, or a merge is under way.
func HasUnfinishedMerge(repository string) bool {
	return exists(filepath.Join(repository, journalFolder))
}

func indexLock(gitDir string) string { return filepath.Join(gitDir, "index.lock") }

// lockIndex takes the lock that git takes to write a checkout's index.
func lockIndex(gitDir string) error {
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(lockPoll) {
		lock, err := os.OpenFile(indexLock(gitDir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_, err = lock.WriteString(lockMark + "\n")
			if err = errors.Join(err, lock.Close()); err != nil {
				_ = os.Remove(indexLock(gitDir))
			}
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if time.Now().After(deadline) {
			return refuse(api.MergeLocked, nil, "Another git holds the index. If none is running, delete %s.", indexLock(gitDir))
		}
	}
}

func holdsIndex(gitDir string) bool { return readLine(indexLock(gitDir)) == lockMark }

// unlockIndex leaves any lock but Heed's.
func unlockIndex(gitDir string) error {
	if !holdsIndex(gitDir) {
		return nil
	}
	return os.Remove(indexLock(gitDir))
}

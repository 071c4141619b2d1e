package worktree

import (
	"errors"
	"slices"
	"sync"
	"time"

	"heed/backend/feature/workspace"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
)

const (
	// makingPoll is how often a git that outlived the last daemon is checked on.
	makingPoll = 100 * time.Millisecond
	// startPatience is how long the daemon's start waits for the quick part of a recovery.
	startPatience = lookup.Patience / 2
)

// Recover sees through the changes to worktrees that the last daemon left half done.
// What takes no time is done when it returns, so call it before any client can look.
func (s *Service) Recover() {
	var quick sync.WaitGroup
	for _, change := range s.Registry.Unfinished() {
		quick.Add(1)
		s.recovering.Go(s.guard.Func(func() { s.recover(change, sync.OnceFunc(quick.Done)) }))
	}
	for _, repository := range s.Registry.Merging() {
		s.recovering.Go(s.guard.Func(func() { s.lockAndRecoverMerge(repository) }))
	}
	waitAtMost(&quick, startPatience)
}

// recover calls quickPartIsDone before it waits for git. A change whose folder hangs is left for the next start.
func (s *Service) recover(change workspace.Unfinished, quickPartIsDone func()) {
	defer quickPartIsDone()
	if _, err := git.Find(change.Removal.Worktree, nil); errors.Is(err, lookup.ErrHangs) {
		s.Report(problemOf(change), err)
		return
	}
	isDone, err := s.lockAndRecoverAtOnce(change)
	if isDone {
		s.Report(problemOf(change), err)
		return
	}
	quickPartIsDone()
	if s.awaitGit(change) {
		s.Report(problemOf(change), s.lockAndRecover(change))
	}
}

// lockAndRecoverAtOnce allows for a slow folder, which lets a request or another recovery get to the change first.
func (s *Service) lockAndRecoverAtOnce(change workspace.Unfinished) (isDone bool, err error) {
	lock, err := s.locks.acquire(s.life, change.Removal.Worktree.Repository)
	if err != nil {
		return true, err
	}
	defer lock.release()
	if !slices.ContainsFunc(s.Registry.Unfinished(), change.IsSame) {
		return true, nil
	}
	return s.recoverAtOnce(change)
}

// recoverAtOnce does the part of a change's recovery that needs no git command, and reports whether that was all.
func (s *Service) recoverAtOnce(change workspace.Unfinished) (isDone bool, err error) {
	isListed := s.Registry.Has(change.Workspace.ID)
	switch change.Stage {
	case workspace.Checking:
		return true, s.putBack(change)
	case workspace.Deleting:
		if isListed {
			_ = s.Workspaces.RemoveByID(change.Workspace.ID) // finishRemoval tries again, and reports
		}
		return false, nil
	}
	if isListed {
		return true, s.Registry.End(change)
	}
	if site, err := git.Find(change.Removal.Worktree, nil); err == nil && site.IsCheckedOut() {
		return true, s.keep(change)
	}
	return false, nil
}

// awaitGit waits while a git of the last daemon's is checking a worktree out. It reports false if this daemon stops first.
func (s *Service) awaitGit(change workspace.Unfinished) bool {
	for tree := change.Removal.Worktree; change.Stage == workspace.Making && tree.IsBeingMade(); {
		if site, err := git.Find(tree, nil); err == nil && site.IsCheckedOut() {
			break
		}
		select {
		case <-s.life.Done():
			return false
		case <-time.After(makingPoll):
		}
	}
	return true
}

func (s *Service) lockAndRecover(change workspace.Unfinished) error {
	lock, err := s.locks.acquire(s.life, change.Removal.Worktree.Repository)
	if err != nil {
		return err
	}
	defer lock.release()
	return s.recoverLocked(change)
}

// recoverRepository clears the remains of earlier tries, so that a new worktree does not meet them. The caller holds the repository's lock.
func (s *Service) recoverRepository(repository string) {
	for _, change := range s.Registry.Unfinished() {
		if tree := change.Removal.Worktree; tree.Repository == repository && !tree.IsBeingMade() {
			_ = s.recoverLocked(change) // Recover has reported it, or will
		}
	}
}

// recoverLocked ends a change, unless another caller already has. The caller holds the repository's lock.
func (s *Service) recoverLocked(change workspace.Unfinished) error {
	if !slices.ContainsFunc(s.Registry.Unfinished(), change.IsSame) {
		return nil
	}
	if isDone, err := s.recoverAtOnce(change); isDone {
		return err
	}
	if change.Stage == workspace.Deleting {
		return s.finishRemoval(change)
	}
	site, err := git.Find(change.Removal.Worktree, nil)
	if errors.Is(err, git.ErrUnreadable) {
		return err
	}
	if err != nil || site.MovedTo != "" {
		return errors.Join(err, s.Registry.End(change)) // it is someone else's by now
	}
	site.ClearLocks()
	// Someone may have worked in it since.
	if survey, err := s.Git.Survey(site); err != nil || len(survey.Losses) > 0 {
		return s.keep(change)
	}
	return s.takeBack(change)
}

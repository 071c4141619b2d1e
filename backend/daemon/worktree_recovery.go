package daemon

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"heed/backend/feature/workspace"
	"heed/backend/sys/git"
)

// makingPoll is how often a git that outlived the last daemon is checked on.
const makingPoll = 100 * time.Millisecond

// finishWorktrees sees through the changes to worktrees that the last daemon left half done.
func (d *Daemon) finishWorktrees() {
	w := d.workspaces
	var running sync.WaitGroup
	d.onStop(running.Wait)
	d.onRestored(func() {
		for _, change := range w.registry.Unfinished() {
			problem := problemOf(change)
			// What takes no time is done before any client can look.
			if isDone, err := w.settleQuickly(change); isDone {
				d.problems.set(problem, err)
				continue
			}
			running.Go(func() {
				if d.awaitGit(change) {
					d.problems.set(problem, w.settleSlowly(d.life, change))
				}
			})
		}
	})
}

func problemOf(change workspace.Unfinished) string { return "worktree-" + change.Workspace.ID }

func (w *workspaces) settleQuickly(change workspace.Unfinished) (isDone bool, err error) {
	_, isListed := w.registry.Describe(change.Workspace.ID)
	switch change.Stage {
	case workspace.Checking:
		return true, w.putBack(change)
	case workspace.Deleting:
		if isListed {
			_ = w.remove(change.Workspace.ID) // finishRemoval tries again, and reports
		}
		return false, nil
	}
	if isListed {
		return true, w.registry.End(change)
	}
	if site, err := git.Find(change.Removal.Worktree, nil); err == nil && site.IsCheckedOut() {
		return true, w.keep(change)
	}
	return false, nil
}

// awaitGit waits while a git of the last daemon's is checking a worktree out. It reports false if this daemon stops first.
func (d *Daemon) awaitGit(change workspace.Unfinished) bool {
	for tree := change.Removal.Worktree; change.Stage == workspace.Making && tree.IsBeingMade(); {
		if site, err := git.Find(tree, nil); err == nil && site.IsCheckedOut() {
			break
		}
		select {
		case <-d.life.Done():
			return false
		case <-time.After(makingPoll):
		}
	}
	return true
}

func (w *workspaces) settleSlowly(life context.Context, change workspace.Unfinished) error {
	turn, err := w.turns.take(life, change.Removal.Worktree.Repository)
	if err != nil {
		return err
	}
	defer turn.end()
	return w.settleHeld(change)
}

// settleAbandoned spares a new worktree from meeting the remains of an earlier try that have not been cleared yet.
func (w *workspaces) settleAbandoned(repository string) {
	for _, change := range w.registry.Unfinished() {
		if tree := change.Removal.Worktree; tree.Repository == repository && !tree.IsBeingMade() {
			_ = w.settleHeld(change) // the start has reported it, or will
		}
	}
}

// settleHeld is called during the turn of the change's repository.
func (w *workspaces) settleHeld(change workspace.Unfinished) error {
	if !slices.ContainsFunc(w.registry.Unfinished(), func(other workspace.Unfinished) bool { return other.Removal.Trash == change.Removal.Trash }) {
		return nil
	}
	if isDone, err := w.settleQuickly(change); isDone {
		return err
	}
	if change.Stage == workspace.Deleting {
		return w.finishRemoval(change)
	}
	site, err := git.Find(change.Removal.Worktree, nil)
	if err != nil || site.MovedTo != "" {
		return errors.Join(err, w.registry.End(change)) // it is someone else's by now
	}
	site.ClearLocks()
	// Someone may have worked in it since.
	if survey, err := w.git.Survey(site); err != nil || len(survey.Losses) > 0 {
		return w.keep(change)
	}
	return w.takeBack(change)
}

func (w *workspaces) keep(change workspace.Unfinished) error {
	if _, err := w.adopt(change); err != nil {
		return err
	}
	return w.registry.End(change)
}

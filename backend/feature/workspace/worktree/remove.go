package worktree

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/feature/workspace"
	"heed/backend/session/loss"
	"heed/backend/sys/git"
)

const (
	// maxStaleAnswers is how often the user is asked about a folder that keeps changing.
	maxStaleAnswers = 3
	// attemptLife is how long a question may stay open, and still count as part of the same attempt.
	attemptLife = 10 * time.Minute
)

// Remover serves one request about the removal of one worktree.
type Remover struct {
	*Service

	lock *repositoryLock
	// request ends when the caller goes, or the daemon stops. Nothing is begun after that.
	// What has begun goes on, since the caller may be in a tab that closes.
	request context.Context
	losses  loss.Terminals
	record  workspace.Record
	site    git.Site
}

// WithRemover finds the worktree that reference names, and calls use. No other request changes its repository's
// worktrees until use returns. Caller is the process that asks, or 0: it does not count as work that would be lost.
func (s *Service) WithRemover(ctx context.Context, reference string, caller int, use func(*Remover) error) error {
	request, release := s.untilStop(ctx)
	defer release()
	record, site, err := s.Registry.FindWorktree(reference)
	if err != nil {
		return err
	}
	end, err := s.requests.begin(record.Folder)
	if err != nil {
		return err
	}
	defer end()
	lock, err := s.locks.acquire(request, site.Repository)
	if err != nil {
		return err
	}
	defer lock.release()
	// The worktree may have changed during the wait.
	if record, site, err = s.Registry.FindWorktree(record.ID); err != nil {
		return err
	}
	losses := loss.Terminals{Messages: s.Messages, Caller: caller}
	return use(&Remover{Service: s, lock: lock, request: request, losses: losses, record: record, site: site})
}

// attempt is a removal that the user has confirmed, only to find that the account had changed.
type attempt struct {
	workspaceID  string
	staleAnswers int
	closedTabs   bool
	last         time.Time
}

// currentAttempt starts anew for another worktree, or after a pause.
func (r *Remover) currentAttempt() attempt {
	latest := r.lock.attempt
	if latest.workspaceID != r.record.ID || time.Since(latest.last) > attemptLife {
		return attempt{workspaceID: r.record.ID}
	}
	return latest
}

// RemoveConfirmed deletes nothing but what token, from Account, stands for.
func (r *Remover) RemoveConfirmed(token string) error {
	found, err := r.takeInventory(r.request)
	if err != nil {
		return err
	}
	attempt := r.currentAttempt()
	r.lock.attempt.workspaceID = "" // the attempt is over, unless it is stored again below
	agreedTerminals, _, _ := strings.Cut(token, tokenSeparator)
	switch {
	case token == found.token():
		attempt.closedTabs = attempt.closedTabs || len(found.programs.entries) > 0
		if err := r.removeAsFound(found); !errors.Is(err, git.ErrChanged) {
			return err
		}
	case attempt.staleAnswers > 0 && agreedTerminals == loss.Account(found.inTerminals).Token:
		// The user has twice agreed to end these programs, and the files will not hold still until they do.
		attempt.closedTabs = attempt.closedTabs || len(found.programs.entries) > 0
		r.endPrograms(found.programs)
	}
	attempt.staleAnswers++
	if attempt.staleAnswers >= maxStaleAnswers {
		return apierr.Conflict("no file was deleted, since what the worktree %q holds keeps changing: stop the program that writes to %s, and try again",
			r.record.Name, r.site.Root)
	}
	attempt.last = time.Now()
	r.lock.attempt = attempt
	return apierr.New(http.StatusPreconditionFailed, "no file was deleted, since what would be lost has changed")
}

// RemoveIfNothingIsLost serves a caller who has confirmed nothing. Unmerged commits stop it too, though they would stay.
func (r *Remover) RemoveIfNothingIsLost() error {
	found, err := r.takeInventory(r.request)
	if err != nil {
		return err
	}
	if risks := found.risks(); risks != "" {
		return apierr.Conflict("the worktree %q holds %s", r.record.Name, risks)
	}
	if err := r.removeAsFound(found); !errors.Is(err, git.ErrChanged) {
		return err
	}
	if found, err = r.takeInventory(r.request); err == nil && found.risks() != "" {
		return apierr.Conflict("the worktree %q changed as its tabs closed, and holds %s", r.record.Name, found.risks())
	}
	return apierr.Conflict("no file was deleted, since a program is writing to %s", r.site.Root)
}

// RemoveAnyway loses whatever there is, but never a worktree that is locked or another's.
func (r *Remover) RemoveAnyway() error {
	if r.record.Worktree == nil {
		return apierr.Conflict("Heed did not make the worktree %q, so it removes it only after asking: leave out --yes, or use git worktree remove", r.record.Name)
	}
	if r.site.MovedTo != "" {
		return r.Workspaces.RemoveByID(r.record.ID)
	}
	if err := cmp.Or(r.Git.CheckRemovable(r.site), context.Cause(r.request)); err != nil {
		return err
	}
	if programs := r.findPrograms(); !programs.isEmpty() {
		r.endPrograms(programs)
		if err := r.Git.CheckRemovable(r.site); err != nil {
			return err
		}
	}
	return r.deleteFolder(func(git.Removal) error { return nil })
}

// removeAsFound ends the programs that were found, and deletes the folder. It returns git.ErrChanged if that would lose anything else.
func (r *Remover) removeAsFound(found inventory) error {
	if r.site.MovedTo != "" {
		return r.Workspaces.RemoveByID(r.record.ID)
	}
	last := found
	if !found.programs.isEmpty() {
		r.endPrograms(found.programs)
		// A program may have saved something as it ended.
		var err error
		if last, err = r.takeInventory(r.life); err != nil {
			return err
		}
		if len(last.programs.entries) > 0 || !found.covers(last) {
			return git.ErrChanged
		}
	}
	return r.deleteFolder(func(removal git.Removal) error { return removal.Check(last.survey) })
}

// deleteFolder makes lastCheck once the folder has been set aside, so that nothing can be saved into it unseen.
func (r *Remover) deleteFolder(lastCheck func(git.Removal) error) error {
	change := workspace.Unfinished{Stage: workspace.Checking, Workspace: r.record, Removal: git.NewRemoval(r.site.Worktree)}
	if err := r.Registry.Begin(change); err != nil {
		return err
	}
	err := change.Removal.SetAside()
	if err == nil {
		err = lastCheck(change.Removal)
	}
	if err == nil {
		change.Stage = workspace.Deleting
		err = r.Registry.Begin(change)
	}
	if err == nil {
		return r.finishRemoval(change)
	}
	if failure := r.putBack(change); failure != nil {
		return failure
	}
	return err
}

// putBack ends a removal that has deleted nothing, by returning the folder to its place.
func (s *Service) putBack(change workspace.Unfinished) error {
	if err := change.Removal.PutBack(); err != nil {
		return err
	}
	return s.Registry.End(change)
}

func (s *Service) finishRemoval(change workspace.Unfinished) error {
	if err := errors.Join(s.Workspaces.RemoveByID(change.Workspace.ID), s.Git.Finish(change.Removal)); err != nil {
		return err
	}
	return s.Registry.End(change)
}

package daemon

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

// remover serves one request about the removal of one worktree.
type remover struct {
	*workspaces
	*turn

	life context.Context
	// asked ends when the caller goes. Nothing is begun after that. What has begun goes on, since the caller may be in a tab that closes.
	asked  context.Context
	losses loss.Terminals
	// caller is the process that asks, or 0.
	caller int
	record workspace.Record
	site   git.Site
}

// attempt is a removal that the user has confirmed, only to find that the account had changed.
type attempt struct {
	workspaceID  string
	staleAnswers int
	closedTabs   bool
	last         time.Time
}

// currentAttempt starts anew for another worktree, or after a pause.
func (r *remover) currentAttempt() *attempt {
	if r.attempt.workspaceID != r.record.ID || time.Since(r.attempt.last) > attemptLife {
		return &attempt{workspaceID: r.record.ID}
	}
	return &r.attempt
}

// removeConfirmed deletes nothing but what token stands for.
func (r *remover) removeConfirmed(token string) error {
	stock, err := r.takeStock(r.asked)
	if err != nil {
		return err
	}
	attempt := *r.currentAttempt()
	r.attempt.workspaceID = ""
	agreedTerminals, _, _ := strings.Cut(token, tokenSeparator)
	switch {
	case token == stock.token():
		attempt.closedTabs = attempt.closedTabs || len(stock.programs.entries) > 0
		if err := r.removeAsFound(stock); !errors.Is(err, git.ErrChanged) {
			return err
		}
	case attempt.staleAnswers > 0 && agreedTerminals == loss.Account(stock.inTerminals).Token:
		// The user has twice agreed to end these programs, and the files will not hold still until they do.
		attempt.closedTabs = attempt.closedTabs || len(stock.programs.entries) > 0
		r.end(stock.programs)
	}
	attempt.staleAnswers++
	if attempt.staleAnswers >= maxStaleAnswers {
		return apierr.Conflict("no file was deleted, since what the worktree %q holds keeps changing: stop the program that writes to %s, and try again",
			r.record.Name, r.site.Root)
	}
	attempt.last = time.Now()
	r.attempt = attempt
	return apierr.New(http.StatusPreconditionFailed, "no file was deleted, since what would be lost has changed")
}

// removeIfNothingIsLost serves a caller who has confirmed nothing. Unmerged commits stop it too, though they would stay.
func (r *remover) removeIfNothingIsLost() error {
	stock, err := r.takeStock(r.asked)
	if err != nil {
		return err
	}
	if risks := stock.risks(); risks != "" {
		return apierr.Conflict("the worktree %q holds %s", r.record.Name, risks)
	}
	if err := r.removeAsFound(stock); !errors.Is(err, git.ErrChanged) {
		return err
	}
	if stock, err = r.takeStock(r.asked); err == nil && stock.risks() != "" {
		return apierr.Conflict("the worktree %q changed as its tabs closed, and holds %s", r.record.Name, stock.risks())
	}
	return apierr.Conflict("no file was deleted, since a program is writing to %s", r.site.Root)
}

// removeAnyway loses whatever there is, but never a worktree that is locked or another's.
func (r *remover) removeAnyway() error {
	if r.site.MovedTo != "" {
		return r.remove(r.record.ID)
	}
	if err := cmp.Or(r.git.CheckRemovable(r.site), context.Cause(r.asked)); err != nil {
		return err
	}
	if programs := r.findPrograms(); !programs.isEmpty() {
		r.end(programs)
		if err := r.git.CheckRemovable(r.site); err != nil {
			return err
		}
	}
	return r.deleteFolder(func(git.Removal) error { return nil })
}

// removeAsFound ends the programs of stock, and deletes the folder. It returns git.ErrChanged if that would lose anything else.
func (r *remover) removeAsFound(stock stock) error {
	if r.site.MovedTo != "" {
		return r.remove(r.record.ID)
	}
	last := stock
	if !stock.programs.isEmpty() {
		r.end(stock.programs)
		// A program may have saved something as it ended.
		var err error
		if last, err = r.takeStock(r.life); err != nil {
			return err
		}
		if len(last.programs.entries) > 0 || !stock.covers(last) {
			return git.ErrChanged
		}
	}
	return r.deleteFolder(func(removal git.Removal) error { return removal.Check(last.survey) })
}

// deleteFolder makes lastCheck once the folder has been set aside, so that nothing can be saved into it unseen.
func (r *remover) deleteFolder(lastCheck func(git.Removal) error) error {
	change := workspace.Unfinished{Stage: workspace.Checking, Workspace: r.record, Removal: git.NewRemoval(r.site.Worktree)}
	if err := r.registry.Begin(change); err != nil {
		return err
	}
	err := change.Removal.SetAside()
	if err == nil {
		err = lastCheck(change.Removal)
	}
	if err == nil {
		change.Stage = workspace.Deleting
		err = r.registry.Begin(change)
	}
	if err == nil {
		return r.finishRemoval(change)
	}
	if failure := r.putBack(change); failure != nil {
		return failure
	}
	return err
}

func (w *workspaces) putBack(change workspace.Unfinished) error {
	if err := change.Removal.PutBack(); err != nil {
		return err
	}
	return w.registry.End(change)
}

func (w *workspaces) finishRemoval(change workspace.Unfinished) error {
	if err := errors.Join(w.remove(change.Workspace.ID), w.git.Finish(change.Removal)); err != nil {
		return err
	}
	return w.registry.End(change)
}

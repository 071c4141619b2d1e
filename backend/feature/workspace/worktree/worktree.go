// Package worktree makes, merges and removes git worktrees together with their workspaces and terminals. A change is
// done whole or taken back, also across a killed daemon, and a removal deletes only what the user was shown.
// Package git does the work on disk. This package knows no HTTP route and no other feature.
// Its tests are in the folder above, with those of the workspaces: both run against a real daemon and git.
package worktree

import (
	"context"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/workspace"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/guard"
	"heed/backend/sys/lookup"
)

// Options connect a Service to the rest of the daemon.
type Options struct {
	Registry   *workspace.Registry
	Workspaces *workspace.Service
	Terminals  *manager.Manager
	Git        *git.Git
	// Messages lists a terminal's messages, of which the parked ones are lost when it closes.
	Messages func(terminalID string) []api.Message
	// Settings returns those in force.
	Settings func() api.Settings
	// Report raises a problem, or clears it with nil.
	Report func(problem string, cause error)
}

// Service is safe for concurrent use.
type Service struct {
	Options

	// life ends when the daemon is told to stop.
	life     context.Context
	locks    repositoryLocks
	requests requests
	// merges holds the cancel function of each merge that is under way, by workspace id.
	merges     sync.Map
	guard      *guard.Guard
	recovering sync.WaitGroup
}

// New returns a service that waits for nothing once life has ended.
func New(life context.Context, options Options) *Service {
	return &Service{Options: options, life: life, guard: guard.New("the handling of worktrees", options.Report)}
}

// Stop waits for what Recover began, and for a merge that is being undone, unless that hangs. Call it after life has ended.
func (s *Service) Stop() { waitAtMost(&s.recovering, lookup.Patience) }

func waitAtMost(group *sync.WaitGroup, patience time.Duration) {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}

// untilStop returns a context that also ends when the daemon is told to stop.
func (s *Service) untilStop(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life, func() { cancel(apierr.Conflict("the daemon is stopping")) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// problemOf is the id under which a change's failure is reported.
func problemOf(change workspace.Unfinished) string { return "worktree-" + change.Workspace.ID }

// Package hooksync decides when the agents' hooks are installed, removed or looked at again, and
// publishes how they stand. How an agent's files are edited is package hooks' business.
package hooksync

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/status/hooks"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
)

const (
	// writeMemo is set from when a write is due until it is done, so that the next daemon sees it through.
	writeMemo = "hooks-write-is-due.1"
	// stopPatience is far more than an install takes, unless an agent's folder hangs.
	stopPatience = time.Second
)

// Wanted is what the settings say about hooks.
type Wanted struct {
	Enabled bool
	// Except lists the agents that are left out.
	Except []string
	// Doubt is the mistake in the settings that makes Enabled uncertain, or nil. While there is one, no file is written.
	Doubt error
}

// Options connect a Service to the rest of the daemon.
type Options struct {
	Installer *hooks.Manager
	// Environ is the user's login environment. The first call waits for their shell.
	Environ func() []string
	// Publish gets the statuses each time that they differ.
	Publish func([]api.HookStatus)
	// Report raises a problem, or clears it with nil.
	Report func(problem string, cause error)
	Memos  *memo.Store
}

// Service is safe for concurrent use.
type Service struct {
	Options

	// life ends when the daemon is told to stop. No file is written after that.
	life context.Context
	// due holds one request for a refresh in the background. Any that come meanwhile join it.
	due   chan struct{}
	guard *guard.Guard
	// isWriting is set while a refresh may be changing the agents' files.
	isWriting atomic.Bool

	mu sync.Mutex
	// wanted is nil until Configure.
	wanted *Wanted
	// writeIsDue makes the next refresh in the background write, and not only look.
	writeIsDue bool

	// files is held while the agents' files are read or written. It is taken before mu.
	files     sync.Mutex
	published []api.HookStatus
}

// New returns a service that does nothing until Configure, and works in the background until life ends.
func New(life context.Context, options Options) *Service {
	s := &Service{Options: options, life: life, due: make(chan struct{}, 1)}
	s.guard = guard.New("the installer of hooks", options.Report)
	s.Memos.Recall(writeMemo, &s.writeIsDue)
	go s.refreshWhenDue()
	return s
}

// Stop waits for an install that is under way. Call it after life has ended.
func (s *Service) Stop() {
	for deadline := time.Now().Add(stopPatience); s.isWriting.Load() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

// Rewrite stores the receipts of past installs again, after their file was deleted.
func (s *Service) Rewrite() error { return s.Installer.Rewrite() }

// Configure takes the settings, at start and after each change. It never waits for the files.
func (s *Service) Configure(now Wanted) {
	s.mu.Lock()
	before := s.wanted
	s.wanted = &now
	s.mu.Unlock()
	switch {
	case before == nil, before.Doubt != nil && !before.Enabled:
		// Off from the start may only mean a second HEED_HOME, so nothing is removed.
		s.refreshSoon(now.Enabled)
	case before.Doubt != nil, before.Enabled != now.Enabled, !slices.Equal(before.Except, now.Except):
		s.refreshSoon(true)
	}
}

// TerminalChanged looks again when an agent starts: it may have been installed, or have trusted the hooks, since the last look.
func (s *Service) TerminalChanged(change manager.Change) {
	now, before := change.Terminal, change.Previous
	isNew := now.Agent != before.Agent || now.ConversationID != before.ConversationID
	if now.Agent != "" && isNew {
		s.refreshSoon(false)
	}
}

// Statuses looks at the agents' files, and writes nothing.
func (s *Service) Statuses() []api.HookStatus { return s.refresh(false) }

// Sync brings the agents' files into line with the settings.
func (s *Service) Sync() ([]api.HookStatus, error) {
	if doubt := s.current().Doubt; doubt != nil {
		return nil, apierr.Conflict("%w", doubt)
	}
	return s.refresh(true), nil
}

func (s *Service) current() Wanted {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.wanted
}

func (s *Service) refreshSoon(write bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if write {
		s.writeIsDue = true
		s.Memos.Keep(writeMemo, true)
	}
	select {
	case s.due <- struct{}{}:
	default:
	}
}

func (s *Service) refreshWhenDue() {
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.due:
		}
		s.mu.Lock()
		write := s.writeIsDue
		s.writeIsDue = false
		s.mu.Unlock()
		s.guard.Run(func() { s.refresh(write) }) // each refresh starts afresh from the files
	}
}

// noteWritten drops the memo, unless another write has come due meanwhile.
func (s *Service) noteWritten() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.writeIsDue {
		s.Memos.Drop(writeMemo)
	}
}

func (s *Service) refresh(write bool) []api.HookStatus {
	environ := s.Environ()
	s.files.Lock()
	defer s.files.Unlock()
	s.isWriting.Store(write) // before life is looked at, so that Stop misses no write
	defer s.isWriting.Store(false)
	wanted := s.current()
	// A login environment that was cut short by the stop could name the wrong folders.
	mayWrite := s.life.Err() == nil && wanted.Doubt == nil
	var statuses []api.HookStatus
	if write && mayWrite {
		statuses = s.Installer.Sync(environ, wanted.Enabled, wanted.Except)
		s.noteWritten()
	} else {
		statuses = s.Installer.Status(environ)
	}
	s.Report("hook-receipts", s.Installer.Err())
	if !slices.Equal(statuses, s.published) {
		s.published = statuses
		s.Publish(statuses)
	}
	return statuses
}

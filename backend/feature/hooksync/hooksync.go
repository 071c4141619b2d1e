// Package hooksync decides when the agents' hooks are installed, removed or looked at again, and
// publishes how they stand. How an agent's files are edited is package hooks' business.
package hooksync

import (
	"context"
	"slices"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/status/hooks"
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
}

// Service is safe for concurrent use.
type Service struct {
	Options

	// life ends when the daemon is told to stop. No file is written after that.
	life context.Context
	// due holds one request for a refresh in the background. Any that come meanwhile join it.
	due chan struct{}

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
	go s.refreshWhenDue()
	return s
}

// Stop waits for an install that is under way. Call it after life has ended.
func (s *Service) Stop() {
	s.files.Lock()
	defer s.files.Unlock()
}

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
	s.writeIsDue = s.writeIsDue || write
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
		s.refresh(write)
	}
}

func (s *Service) refresh(write bool) []api.HookStatus {
	environ := s.Environ()
	s.files.Lock()
	defer s.files.Unlock()
	wanted := s.current()
	// A login environment that was cut short by the stop could name the wrong folders.
	mayWrite := s.life.Err() == nil && wanted.Doubt == nil
	var statuses []api.HookStatus
	if write && mayWrite {
		statuses = s.Installer.Sync(environ, wanted.Enabled, wanted.Except)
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

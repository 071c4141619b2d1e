// Package hooksync decides when the agents' hooks and skill are installed, removed or looked at again, and
// publishes how they stand. How an agent's files are edited is package hooks' business.
package hooksync

import (
	"context"
	"reflect"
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
	// These memos are set from when a write is due until it is done, so that the next daemon sees it through.
	hooksMemo = "hooks-write-is-due.1"
	skillMemo = "skill-write-is-due.1"
	// stopPatience is far more than an install takes, unless an agent's folder hangs.
	stopPatience = time.Second
)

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
	// dueWrites is what the next refresh in the background writes.
	dueWrites writes
	// seen lists the further folders that agents in terminals have used, oldest first.
	seen []string

	// files is held while the agents' files are read or written. It is taken before mu.
	files     sync.Mutex
	published []api.HookStatus
}

// New returns a service that does nothing until Configure, and works in the background until life ends.
func New(life context.Context, options Options) *Service {
	s := &Service{Options: options, life: life, due: make(chan struct{}, 1)}
	s.guard = guard.New("the installer of hooks", options.Report)
	s.Memos.Recall(hooksMemo, &s.dueWrites.hooks)
	s.Memos.Recall(skillMemo, &s.dueWrites.skill)
	s.Memos.Recall(seenMemo, &s.seen)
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
	if before == nil {
		s.refreshSoon(now.writesAfter(Wanted{}))
	} else if !reflect.DeepEqual(*before, now) {
		s.refreshSoon(now.writesAfter(*before))
	}
}

// TerminalChanged looks again when an agent starts: it may have been installed, or have trusted the hooks, since the last look.
func (s *Service) TerminalChanged(change manager.Change) {
	now, before := change.Terminal, change.Previous
	isNew := now.Agent != before.Agent || now.ConversationID != before.ConversationID
	// A wrapper that has the agent's name may set the folder only later, so it is read again at each change of state.
	hasNewFolder := (isNew || now.State != before.State || now.TmuxWindow != before.TmuxWindow) && s.noteFolder(change.Status)
	if now.Agent != "" && isNew || hasNewFolder {
		s.refreshSoon(writes{})
	}
}

// Statuses looks at the agents' files, and writes nothing.
func (s *Service) Statuses() []api.HookStatus { return s.refresh(writes{}) }

// Sync brings the agents' hooks into line with the settings.
func (s *Service) Sync() ([]api.HookStatus, error) {
	if doubt := s.current().Doubt; doubt != nil {
		return nil, apierr.Conflict("%w", doubt)
	}
	return s.refresh(writes{hooks: true}), nil
}

// SyncSkill is Sync for the skill.
func (s *Service) SyncSkill() ([]api.HookStatus, error) {
	if doubt := s.current().SkillDoubt; doubt != nil {
		return nil, apierr.Conflict("%w", doubt)
	}
	return s.refresh(writes{skill: true}), nil
}

func (s *Service) current() Wanted {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.wanted
}

func (s *Service) refreshSoon(write writes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if write.hooks {
		s.dueWrites.hooks = true
		s.Memos.Keep(hooksMemo, true)
	}
	if write.skill {
		s.dueWrites.skill = true
		s.Memos.Keep(skillMemo, true)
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
		write := s.dueWrites
		s.dueWrites = writes{}
		s.mu.Unlock()
		s.guard.Run(func() { s.refresh(write) }) // each refresh starts afresh from the files
	}
}

// noteWritten drops the memo of each write, unless another has come due meanwhile.
func (s *Service) noteWritten(written writes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if written.hooks && !s.dueWrites.hooks {
		s.Memos.Drop(hooksMemo)
	}
	if written.skill && !s.dueWrites.skill {
		s.Memos.Drop(skillMemo)
	}
}

func (s *Service) refresh(write writes) []api.HookStatus {
	environ := s.Environ()
	s.files.Lock()
	defer s.files.Unlock()
	s.isWriting.Store(write != writes{}) // before life is looked at, so that Stop misses no write
	defer s.isWriting.Store(false)
	wanted := s.current()
	s.Installer.SetFurther(hooks.Further{Listed: wanted.Folders, Seen: s.seenFolders()})
	// A login environment that was cut short by the stop could name the wrong folders.
	isAlive := s.life.Err() == nil
	write.hooks = write.hooks && isAlive && wanted.Doubt == nil
	write.skill = write.skill && isAlive && wanted.SkillDoubt == nil
	var statuses []api.HookStatus
	if write.hooks {
		statuses = s.Installer.Sync(environ, wanted.Enabled, wanted.Except)
	}
	if write.skill {
		statuses = s.Installer.SyncSkill(environ, wanted.Skill)
	}
	if statuses == nil {
		statuses = s.Installer.Status(environ)
	}
	s.noteWritten(write)
	s.Report("hook-receipts", s.Installer.Err())
	if !reflect.DeepEqual(statuses, s.published) {
		s.published = statuses
		s.Publish(statuses)
	}
	return statuses
}

// Package review takes a snapshot of the checkout as each turn begins and ends, and compares snapshots.
// Nothing waits for it: a snapshot that comes late is rewound to the turn's start. It never writes to a repository.
//
// Its folder holds terminals/ID.json for each open terminal, and for each repository a folder in
// repositories/ with the snapshots' objects, a file for each past turn, and copies of indexes.
package review

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/guard"
	"heed/backend/terminal/input"
)

// stopPatience bounds the wait for work that hangs with its folder.
const stopPatience = time.Second

// Options connect a Service to the rest of the daemon.
type Options struct {
	// Folder holds the snapshots. It lies in the state folder.
	Folder    string
	Terminals *manager.Manager
	Git       *git.Git
	// BaseOf names the branch that the worktree at root was made from, or is empty if that is not known.
	BaseOf func(root string) string
	Report func(problem string, cause error)
}

// Service is safe for concurrent use.
type Service struct {
	Options

	life      context.Context
	end       context.CancelFunc
	startedAt time.Time
	guard     *guard.Guard
	diffs     diffCache
	retention retention
	working   sync.WaitGroup

	// mu is never held while a disk is asked, since keys wait for it.
	mu           sync.Mutex
	terminals    map[string]*terminal
	repositories map[string]*repository
}

// New subscribes to the terminals.
func New(life context.Context, options Options) *Service {
	s := &Service{
		Options: options, startedAt: time.Now(), guard: guard.New("the review", options.Report),
		terminals: map[string]*terminal{}, repositories: map[string]*repository{},
	}
	s.life, s.end = context.WithCancel(life)
	options.Terminals.Subscribe(manager.Subscriber{Changed: s.follow, Input: func(entry *manager.Entry, keys input.Keys) {
		if t := s.known(entry.ID); t != nil && keys.HasKey() {
			t.followKeys(keys)
		}
	}})
	return s
}

// Stop returns when no snapshot is being taken. The next daemon takes up a turn that is under way.
func (s *Service) Stop() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	done := make(chan struct{})
	go func() {
		s.working.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(stopPatience):
	}
}

// spawn runs work on a goroutine that Stop waits for, and reports whether it does.
func (s *Service) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.working.Go(s.guard.Func(work))
	return true
}

func (s *Service) known(id string) *terminal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.terminals[id]
}

func (s *Service) allTerminals() []*terminal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.terminals))
}

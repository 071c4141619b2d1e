// Package history keeps each agent turn's prompt and reply, searches them, and resumes their conversations.
//
// A follower puts the turns of one terminal or tmux pane together (follower.go), and is kept in a memo until they
// are saved. The Store appends them to files (store.go), where a corrected turn is simply added again.
// A search reads the files anew each time (search.go), so nothing stays in memory.
package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
	"heed/backend/sys/process"
	"heed/backend/sys/soon"
)

// Options connect a Service to the rest of the daemon.
type Options struct {
	// Folder holds the turns.
	Folder    string
	Terminals *manager.Manager
	Memos     *memo.Store
	Report    func(problem string, cause error)
}

// Policy says what is kept.
type Policy struct {
	Limits

	// Records is whether new turns are kept, and Deletes whether all earlier ones must go.
	// Neither is set while a mistake in the settings hides which the user wants.
	Records, Deletes bool
}

// source is a terminal, or a tmux pane. A pane has no terminal here, since it can move to another.
type source struct {
	terminalID string
	pane       int
}

func (s source) memoID() string { return s.terminalID + "/" + strconv.Itoa(s.pane) }

// Service is safe for concurrent use.
type Service struct {
	Options

	store       *Store
	memos       memo.Table[*follower]
	guard       *guard.Guard
	soon, later *soon.Task
	// resuming lets one conversation be resumed at a time, so that two requests make one tab.
	resuming sync.Mutex
	// saving is held while turns are written or deleted, and is taken before mu.
	saving sync.Mutex

	mu        sync.Mutex
	policy    Policy
	followers map[source]*follower
	// pasted holds each terminal's message that has not had its Enter.
	pasted    map[string]string
	isStopped bool
}

// New takes up the turns that the last daemon was following, and follows the terminals. It records nothing until Configure.
func New(options Options) *Service {
	s := &Service{
		Options: options, store: NewStore(options.Folder, options.Report), memos: memo.NewTable[*follower](options.Memos, "history.1"),
		guard: guard.New("the history", options.Report), followers: map[source]*follower{}, pasted: map[string]string{},
	}
	s.soon, s.later = soon.New(s.guard.Func(s.saveEnded)), soon.New(s.guard.Func(s.saveAll))
	for _, id := range s.memos.IDs() {
		terminalID, digits, _ := strings.Cut(id, "/")
		pane, _ := strconv.Atoi(digits)
		if recalled, ok := s.memos.Recall(id); ok && recalled != nil {
			s.followers[source{terminalID, pane}] = recalled
		}
	}
	options.Terminals.Hub.Listen(func(step monitor.Step) { s.guard.Run(func() { s.takeStep(step) }) })
	options.Terminals.Subscribe(manager.Subscriber{Changed: s.describe, Input: s.takeKeys})
	return s
}

// Configure applies a policy, and deletes what it does not allow.
func (s *Service) Configure(policy Policy) {
	s.mu.Lock()
	before := s.policy
	s.policy = policy
	if !policy.Records {
		for from := range s.followers {
			s.forget(from)
		}
	}
	s.mu.Unlock()
	s.store.setLimits(policy.Limits)
	switch {
	case policy == before:
	case policy.Deletes:
		_ = s.Clear() // which has raised the problem
	default:
		go s.guard.Run(func() { _, _ = s.store.kept() }) // a folder that cannot be read is reported by whatever needs it
	}
}

// Restore ends the turns whose terminals or panes have not outlived the last daemon.
func (s *Service) Restore() {
	isOpen := map[string]bool{}
	for _, entry := range s.Terminals.Entries() {
		isOpen[entry.ID] = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for from, f := range s.followers {
		if _, err := process.Inspect(from.pane); !isOpen[from.terminalID] && (from.pane == 0 || err != nil) {
			s.close(from, f)
		} else if slices.ContainsFunc(f.Turns, (*draft).needsSaving) {
			s.scheduleSaving(f)
		}
	}
}

// End saves the turns under way as cut off, since their programs are about to end.
func (s *Service) End() {
	s.mu.Lock()
	for from, f := range s.followers {
		s.close(from, f)
	}
	s.policy.Records = false
	s.mu.Unlock()
	s.saveAll()
}

// Stop returns when no turn is being written. Those that are left wait in memos for the next daemon.
func (s *Service) Stop() {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isStopped = true
}

// Search calls found with the JSON of each matching api.Turn that has ended, newest first.
func (s *Service) Search(ctx context.Context, query Query, found func(turn []byte) error) error {
	s.saveEnded()
	underWay := map[key]bool{}
	s.mu.Lock()
	for _, f := range s.followers {
		if turn := f.latest(); turn != nil && turn.isOpen() {
			underWay[turnKey(turn.TerminalID, turn.StartedAt)] = true
		}
	}
	s.mu.Unlock()
	return s.store.search(ctx, query, underWay, found)
}

// FindTerminal returns the id of an open terminal, or else of the latest one in the history with such an id or title.
func (s *Service) FindTerminal(ctx context.Context, reference string) (id string, err error) {
	open, err := s.Terminals.Find(reference)
	if err == nil {
		return open.ID, nil
	} else if apierr.Status(err) != http.StatusNotFound || reference == "" {
		return "", err
	}
	err = s.Search(ctx, Query{}, func(turn []byte) error {
		id = gjson.GetBytes(turn, "terminalId").Str
		if strings.HasPrefix(id, reference) || gjson.GetBytes(turn, "title").Str == reference {
			return io.EOF
		}
		return nil
	})
	switch {
	case errors.Is(err, io.EOF):
		return id, nil
	case err != nil:
		return "", err
	case manager.IsID(reference) && len(reference) == len(manager.NewID()):
		return reference, nil // it has had no turn
	}
	return "", apierr.NotFound("no terminal has the id or name %q, and none in the history had it", reference)
}

// Clear deletes every turn that has ended. One that is under way is recorded when it ends.
func (s *Service) Clear() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.forgetEnded()
	if err := s.store.clear(); err != nil {
		return fmt.Errorf("not all of the history was deleted: %w", err)
	}
	return nil
}

func (s *Service) forgetEnded() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for from, f := range s.followers {
		f.Turns = slices.DeleteFunc(f.Turns, func(turn *draft) bool { return !turn.isOpen() })
		if f.Next != nil && f.Next.HasReplied {
			f.Next = nil
		}
		s.remember(from, f)
	}
}

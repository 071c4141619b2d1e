// Package messages types messages into agents' prompt boxes, and keeps those that
// must wait. A wrong key here answers a dialog or runs in a shell, so every rule
// errs toward waiting. It takes an agent's state from the monitor, and knows no
// particular agent, nor anything of tabs or the network.
//
// Each terminal has an inbox, in which a message is "parked" until it is typed. The inbox's worker
// takes the first one, waits until no rule objects (wait.go, holds.go, draft.go), types it
// (delivery.go), and follows the turn that it begins (turn.go).
//
// The locks, in order: inbox.filing, Service.mu, draftWatcher.mu. A key takes only the last.
package messages

import (
	"fmt"
	"slices"
	"sync"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
)

// Options connect a Service to the daemon. The functions must not block or call back.
type Options struct {
	// Folder holds the parked messages.
	Folder string
	// Publish hears of each new or changed message.
	Publish func(api.Message)
	// Report tells the user of a problem, or withdraws it when cause is nil.
	Report func(problem string, cause error)
}

// Recipient is a terminal as this package needs it.
type Recipient struct {
	ID       string
	Terminal *terminal.Terminal
	Status   func() monitor.Status
	Title    func() string
	// Wake returns once an agent in standby runs again.
	Wake func()
	// CountParked shows how many messages wait.
	CountParked func(int)
}

// Service keeps an inbox for each terminal. It is safe for concurrent use.
type Service struct {
	Options

	store   store
	workers sync.WaitGroup
	// inboxes maps a terminal's id to its *inbox. It changes under mu, but is read
	// without, so that keys and output wait for no other terminal.
	inboxes sync.Map

	// mu protects the rest, and the messages and lists of every inbox. It is never held across I/O.
	mu       sync.Mutex
	messages map[string]*message
	// unclaimed holds the stored messages of terminals that have yet to be restored.
	unclaimed map[string][]record
	// serial numbers the messages in the order of sending.
	serial  int
	stopped bool
}

// New returns a service with no inboxes.
func New(options Options) *Service {
	return &Service{
		Options:   options,
		store:     store{options.Folder},
		messages:  map[string]*message{},
		unclaimed: map[string][]record{},
	}
}

// Open gives a terminal its inbox, unless it has one.
func (s *Service) Open(recipient Recipient) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped || s.inbox(recipient.ID) != nil {
		return
	}
	in := newInbox(s, recipient)
	s.inboxes.Store(in.ID, in)
	for _, stored := range s.unclaimed[in.ID] {
		in.restore(stored)
	}
	delete(s.unclaimed, in.ID)
}

// Restore parks the stored messages again, now or when their terminal opens.
// Those of a terminal that is gone for good are removed.
func (s *Service) Restore(isGone func(terminalID string) bool) {
	records, err := s.store.list()
	if err != nil {
		s.Report("load-messages", fmt.Errorf("some parked messages could not be read: %w", err))
	}
	records = slices.DeleteFunc(records, func(stored record) bool {
		return isGone(stored.TerminalID) && s.store.remove(stored.ID) == nil
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stored := range records {
		s.serial = max(s.serial, stored.Serial)
		if in := s.inbox(stored.TerminalID); in != nil {
			in.restore(stored)
		} else {
			s.unclaimed[stored.TerminalID] = append(s.unclaimed[stored.TerminalID], stored)
		}
	}
}

// Changed takes each of a terminal's changes of status, in order. It may read the screen.
func (s *Service) Changed(terminalID string, status monitor.Status) {
	if in := s.inbox(terminalID); in != nil {
		in.changed(status)
	}
}

// Input takes what is about to be written to a terminal. It waits for nothing.
func (s *Service) Input(terminalID string, keys input.Keys) {
	in := s.inbox(terminalID)
	if in == nil {
		return
	}
	in.draft.note(keys)
	if keys.HasKey() {
		in.nudge()
	}
}

// Output says that a terminal has printed something. It waits for nothing.
func (s *Service) Output(terminalID string) {
	in := s.inbox(terminalID)
	if in == nil {
		return
	}
	in.draft.noteOutput()
	if in.watchesScreen.Load() {
		in.nudge()
	}
}

// Busy reports whether a message waits for a terminal's agent, or is with it.
func (s *Service) Busy(terminalID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.inbox(terminalID)
	return in != nil && in.hasWorker
}

// Closed fails the messages of a terminal that the user has closed.
func (s *Service) Closed(terminalID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.inbox(terminalID)
	if in == nil || s.stopped {
		return
	}
	s.inboxes.Delete(terminalID)
	in.end()
	s.Report(loopProblem(terminalID), nil)
	s.workers.Go(in.failAll)
}

// Stop ends all deliveries. Parked messages stay on disk.
func (s *Service) Stop() {
	s.mu.Lock()
	s.stopped = true
	for in := range s.eachInbox {
		in.end()
	}
	s.mu.Unlock()
	s.workers.Wait()
}

// inbox is nil for a terminal that is not open.
func (s *Service) inbox(terminalID string) *inbox {
	found, _ := s.inboxes.Load(terminalID)
	in, _ := found.(*inbox)
	return in
}

func (s *Service) eachInbox(yield func(*inbox) bool) {
	s.inboxes.Range(func(_, in any) bool { return yield(in.(*inbox)) })
}

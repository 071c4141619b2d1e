// Package messages types messages into agents' prompt boxes, and keeps those that
// must wait. A wrong key here answers a dialog or runs in a shell, so every rule
// errs toward waiting. It takes an agent's state from the monitor, and knows no
// particular agent, nor anything of tabs or the network.
//
// Each terminal has an inbox, in which a message is "parked" until it is typed. The inbox's worker
// takes the first one, waits until no rule objects (wait.go, holds.go, limit.go, draft.go), types it
// (delivery.go), and follows the turn that it begins (turn.go).
//
// A message is submitted at most once. Before the paste it is "claimed" on disk (store.go), and no later
// daemon pastes a claimed message unless a memo proves that the paste never began. Memos also carry
// receipts and unfinished work to the next daemon (memos.go, restore.go).
//
// The locks, in order: inbox.filing, Service.mu, draftWatcher.mu. A key takes only the last, and then may write a memo.
package messages

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
)

// stopPatience is how long a restart waits for a message that lacks only its Enter.
const stopPatience = 2 * time.Second

// errHandover ends an inbox whose terminal lives on.
var errHandover = errors.New("the next daemon takes over")

// Options connect a Service to the daemon. The functions must not block or call back.
type Options struct {
	// Folder holds the parked messages.
	Folder string
	Memos  *memo.Store
	// Publish hears of each new or changed message.
	Publish func(api.Message)
	// Report tells the user of a problem, or withdraws it when cause is nil.
	Report func(problem string, cause error)
}

// Recipient is a terminal as this package needs it.
type Recipient struct {
	ID string
	// PID is that of its first process, which tells a terminal that lived on from one that was opened anew.
	PID int
	// IsHandedOver is set if it lived on and lost nothing, as in a planned restart.
	IsHandedOver bool
	Terminal     *terminal.Terminal
	Status       func() monitor.Status
	Title        func() string
	// IsSettingUp reports whether a worktree's set-up command runs in it.
	IsSettingUp func() bool
	// Wake returns once an agent in standby runs again.
	Wake func()
	// ShowParked shows how many messages wait, whether one is to continue a turn that a limit ended, and whether something is in its way.
	ShowParked func(count int, willContinue, isObstructed bool)
}

// Service keeps an inbox for each terminal. It is safe for concurrent use.
type Service struct {
	Options

	store store
	guard *guard.Guard
	// redraws is filled at the start, by terminal, and then only read. A program may print before its inbox opens.
	redraws map[string]*redraw
	// running ends at Stop, after which no delivery begins.
	running     context.Context
	stopRunning context.CancelFunc
	workers     sync.WaitGroup
	// inboxes maps a terminal's id to its *inbox. It changes under mu, but is read
	// without, so that keys and output wait for no other terminal.
	inboxes sync.Map

	// mu protects the rest, and the messages and lists of every inbox. It is never held while a disk is waited for.
	mu       sync.Mutex
	messages map[string]*message
	// unopened holds the stored messages of terminals that have yet to be restored.
	unopened map[string][]record
	// serial numbers the messages in the order of sending, and again in the order of leaving the line.
	serial   int
	receipts receiptMemos
}

// New returns a service with no inboxes. It reads the stored messages, which wait for their terminals to open.
func New(options Options) *Service {
	s := &Service{
		Options:  options,
		store:    store{options.Folder},
		guard:    guard.New("messages", options.Report),
		redraws:  map[string]*redraw{},
		messages: map[string]*message{},
		unopened: map[string][]record{},
		receipts: receiptMemos{store: options.Memos},
	}
	s.running, s.stopRunning = context.WithCancel(context.Background())
	s.load()
	return s
}

// Open gives a terminal its inbox, with what the last daemon left in it, unless it has one.
func (s *Service) Open(recipient Recipient) {
	if s.inbox(recipient.ID) == nil {
		s.removeFiles(s.open(recipient)...)
	}
}

func (s *Service) open(recipient Recipient) (staleFiles []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inbox(recipient.ID) != nil {
		return nil
	}
	in := newInbox(s, recipient)
	staleFiles = in.restore(s.unopened[in.ID])
	delete(s.unopened, in.ID)
	s.inboxes.Store(in.ID, in)
	in.startWorker()
	return staleFiles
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
	in.lines.note(keys, in.Status)
	if keys.HasKey() {
		in.nudge()
	}
}

// Output says that a terminal has printed something. It waits for nothing.
func (s *Service) Output(terminalID string) {
	if awaited := s.redraws[terminalID]; awaited != nil {
		awaited.hasPrinted.Store(true)
	}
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
	if in == nil || s.isStopping() {
		return
	}
	s.inboxes.Delete(terminalID)
	in.end(nil)
	s.Report(loopProblem(terminalID), nil)
	s.workers.Go(func() { s.guard.Run(in.failAll) })
}

// Stop prepares for the next daemon, while the programs live on. No delivery begins after it, and it waits only
// for a message that is about to get its Enter. Requests are still served, and new messages are parked.
func (s *Service) Stop() {
	if !s.beginStop() {
		return
	}
	s.awaitWorkers()
	for in := range s.eachInbox {
		in.end(errHandover)
	}
	s.awaitWorkers()
}

// End is Stop for when the programs end too. It sends no more Enter, so a pasted message stays parked.
func (s *Service) End() {
	for in := range s.eachInbox {
		in.end(nil)
	}
	s.Stop()
	for in := range s.eachInbox {
		in.takeBackPaste()
	}
}

func (s *Service) beginStop() (isFirstCall bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	isFirstCall = !s.isStopping()
	s.stopRunning()
	return isFirstCall
}

func (s *Service) isStopping() bool { return s.running.Err() != nil }

// awaitWorkers gives up after stopPatience, since a disk may hang.
func (s *Service) awaitWorkers() {
	done := make(chan struct{})
	go func() {
		s.workers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(stopPatience):
	}
}

// Rewrite stores the parked messages again whose files have been deleted. One too long to be in memory fails when its turn comes.
func (s *Service) Rewrite() (err error) {
	for in := range s.eachInbox {
		err = cmp.Or(err, in.rewriteFiles())
	}
	return err
}

// removeFiles is called without the lock.
func (s *Service) removeFiles(ids ...string) {
	if len(ids) > 0 {
		s.Report("remove-message", s.store.remove(ids...))
	}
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

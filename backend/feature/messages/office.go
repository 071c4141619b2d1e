// Package messages types messages into agents' prompt boxes, and keeps those that
// must wait. A wrong key here answers a dialog or runs in a shell, so every rule
// errs toward waiting. It takes an agent's state from the monitor, and knows no
// particular agent, nor anything of tabs or the network.
package messages

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/terminal"
)

// Options connect an Service to the daemon. The functions must not block or call back.
type Options struct {
	// Folder holds the parked messages.
	Folder string
	// Publish hears of each new or changed message.
	Publish func(api.Message)
	// Report tells the user of a problem, or withdraws it when cause is nil.
	Report func(problem string, cause error)
}

// Recipient is a terminal as the mailbox needs it.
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

// Service holds one box for each terminal. It is safe for concurrent use.
type Service struct {
	Options

	shelf    shelf
	couriers sync.WaitGroup
	// watchers counts the couriers that wait for a screen, so that output costs nothing otherwise.
	watchers atomic.Int32

	// mu guards these, and the letters and lists of every box. It is never held across I/O.
	mu      sync.Mutex
	boxes   map[string]*box
	letters map[string]*letter
	// unclaimed holds the stored messages of terminals that have yet to be restored.
	unclaimed map[string][]record
	// serial numbers the letters in the order of sending.
	serial  int
	stopped bool
}

// New returns an office with no boxes.
func New(options Options) *Service {
	return &Service{
		Options: options, shelf: shelf{options.Folder},
		boxes: map[string]*box{}, letters: map[string]*letter{}, unclaimed: map[string][]record{},
	}
}

// Open gives a terminal its box, unless it has one.
func (o *Service) Open(recipient Recipient) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.boxes[recipient.ID] == nil && !o.stopped {
		b := newBox(o, recipient)
		o.boxes[b.ID] = b
		for _, stored := range o.unclaimed[b.ID] {
			b.restore(stored)
		}
		delete(o.unclaimed, b.ID)
	}
}

// Restore parks the stored messages again, now or when their terminal opens.
// Those of a terminal that is gone for good are removed.
func (o *Service) Restore(isGone func(terminalID string) bool) {
	records, err := o.shelf.list()
	if err != nil {
		o.Report("load-messages", fmt.Errorf("some parked messages could not be read: %w", err))
	}
	records = slices.DeleteFunc(records, func(stored record) bool {
		return isGone(stored.TerminalID) && o.shelf.remove(stored.ID) == nil
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, stored := range records {
		o.serial = max(o.serial, stored.Serial)
		if b := o.boxes[stored.TerminalID]; b != nil {
			b.restore(stored)
		} else {
			o.unclaimed[stored.TerminalID] = append(o.unclaimed[stored.TerminalID], stored)
		}
	}
}

// Changed takes each of a terminal's changes of status, in order.
func (o *Service) Changed(terminalID string, status monitor.Status) {
	if b := o.box(terminalID); b != nil {
		b.changed(status)
	}
}

// Input takes what is about to be written to a terminal.
func (o *Service) Input(terminalID string, keys []byte) {
	if b := o.box(terminalID); b != nil && b.typist.note(keys, b.Terminal) {
		b.nudge()
	}
}

// Output says that a terminal has printed something.
func (o *Service) Output(terminalID string) {
	if o.watchers.Load() == 0 {
		return
	}
	if b := o.box(terminalID); b != nil && b.watching.Load() {
		b.nudge()
	}
}

// Busy reports whether a message waits for a terminal's agent, or is with it.
func (o *Service) Busy(terminalID string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	b := o.boxes[terminalID]
	return b != nil && b.busy
}

// Closed fails the messages of a terminal that the user has closed.
func (o *Service) Closed(terminalID string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	b := o.boxes[terminalID]
	if b == nil || o.stopped {
		return
	}
	delete(o.boxes, terminalID)
	b.hangUp()
	o.Report(loopProblem(terminalID), nil)
	o.couriers.Go(b.empty)
}

// Stop ends all deliveries. Parked messages stay on disk.
func (o *Service) Stop() {
	o.mu.Lock()
	o.stopped = true
	for _, b := range o.boxes {
		b.hangUp()
	}
	o.mu.Unlock()
	o.couriers.Wait()
}

func (o *Service) box(terminalID string) *box {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.boxes[terminalID]
}

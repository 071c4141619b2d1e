package messages

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/monitor"
)

const (
	// receiptPatience is how long a sender is kept waiting to hear that a message was typed at once.
	receiptPatience = 5 * time.Second
	// A terminal that has just opened, or just been typed in, may be starting its agent.
	openingGrace, typingGrace, arrivalPoll = 3 * time.Second, 500 * time.Millisecond, 20 * time.Millisecond
	// idLength, in base 32, is short enough to type and too long to repeat.
	idLength = 10
)

// Sender says where a message comes from. The zero value is a person or a script outside Heed.
type Sender struct {
	// TerminalID is set only when it is certain.
	TerminalID string
	// Agent is set for an agent's tool, even one whose terminal is not known.
	Agent bool
}

// Send parks a message, and returns its receipt once it has been typed or is known to have to wait.
func (o *Service) Send(ctx context.Context, terminalID string, sender Sender, request api.NewMessage) (api.Message, error) {
	text, err := prepare(request)
	if err != nil {
		return api.Message{}, err
	}
	b := o.box(terminalID)
	if b == nil {
		return api.Message{}, apierr.NotFound("the terminal %s has been closed", terminalID)
	}
	status, err := b.awaitAgent()
	if err != nil {
		return api.Message{}, err
	}
	stored := record{Agent: status.Agent.ID, Folder: status.AgentCwd, Signature: o.signature(sender), Message: api.Message{
		ID: strings.ToLower(rand.Text()[:idLength]), TerminalID: terminalID, From: sender.TerminalID, SentAt: time.Now(),
	}}
	l, err := b.accept(stored.withText(text, request.Raw), sender, status)
	if err != nil {
		return api.Message{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, receiptPatience)
	defer cancel()
	return l.await(ctx, func() bool { return l.Receipt != api.ReceiptParked || l.Reason != "" }), nil
}

func (o *Service) signature(sender Sender) string {
	if from := o.box(sender.TerminalID); from != nil {
		return fmt.Sprintf("[From Heed terminal %s, %q]", from.ID, from.Title())
	}
	if sender.Agent {
		return "[From another agent, through Heed]"
	}
	return ""
}

// awaitAgent refuses a terminal that has no local agent in front.
func (b *box) awaitAgent() (monitor.Status, error) {
	deadline := b.typist.lastKey().Add(typingGrace)
	b.locked(func() {
		if opened := b.openedAt.Add(openingGrace); !b.hadAgent && opened.After(deadline) {
			deadline = opened
		}
	})
	status := b.Status()
	for ; status.Agent == nil && !status.Remote && time.Now().Before(deadline); status = b.Status() {
		time.Sleep(arrivalPoll)
	}
	switch {
	case status.Remote:
		return status, apierr.Conflict("%q runs %s, and Heed cannot see what would get the keys behind it", b.Title(), status.Program)
	case status.Headless:
		return status, apierr.Conflict("%q runs %s without a prompt box", b.Title(), status.Agent.Name)
	case status.Agent == nil:
		return status, apierr.Conflict("%q has no known agent in front, and a message is never typed into anything else", b.Title())
	}
	return status, nil
}

// accept stores a message and parks it. A failure in status is one that its sender could know of.
func (b *box) accept(stored record, sender Sender, status monitor.Status) (l *letter, err error) {
	b.filing.Lock()
	defer b.filing.Unlock()
	b.locked(func() {
		switch {
		case b.life.Err() != nil:
			err = apierr.Conflict("the terminal %s is closing", b.ID)
		case len(b.parked) >= api.MaxParkedMessages:
			err = apierr.Conflict("%d messages are parked for %q, which is the limit", api.MaxParkedMessages, b.Title())
		default:
			b.office.serial++
			stored.Serial = b.office.serial
			stored.Hops, err = b.office.admit(sender, b, stored.SentAt)
		}
	})
	if err != nil {
		return nil, err
	}
	if err := b.office.shelf.save(stored); err != nil {
		return nil, fmt.Errorf("the message was not sent, since it cannot be kept: %w", err)
	}
	b.locked(func() {
		l = b.park(stored.abridged())
		l.agentPID = status.AgentPID
		b.excuse(l, status)
		b.overtake(l)
	})
	return l, nil
}

// List returns a terminal's recent messages and then its parked ones.
func (o *Service) List(terminalID string) []api.Message {
	o.mu.Lock()
	defer o.mu.Unlock()
	list := []api.Message{}
	if b := o.boxes[terminalID]; b != nil {
		for _, l := range slices.Concat(b.recent, b.parked) {
			list = append(list, l.summary())
		}
	}
	return list
}

// Get returns a message with its reply, and with its whole text while it is parked.
func (o *Service) Get(id string) (message api.Message, err error) {
	l, err := o.find(id)
	if err != nil {
		return message, err
	}
	l.box.locked(func() { message = l.Message })
	if message.Truncated {
		if stored, err := o.shelf.load(id); err == nil {
			message.Text, message.Truncated = stored.Text, false
		}
	}
	return message, nil
}

// Await returns a message once its turn has ended or needs input, it has failed,
// or it is held because its agent has gone or it waits for the user.
func (o *Service) Await(ctx context.Context, id string) (api.Message, error) {
	l, err := o.find(id)
	if err != nil {
		return api.Message{}, err
	}
	message := l.await(ctx, func() bool { return l.isOver() || l.NeedsInput || l.held || l.AwaitsUser })
	return message, context.Cause(ctx)
}

// Edit replaces the text of a parked message, which keeps its place.
func (o *Service) Edit(id string, request api.NewMessage) (message api.Message, err error) {
	text, err := prepare(request)
	if err != nil {
		return message, err
	}
	l, err := o.find(id)
	if err != nil {
		return message, err
	}
	l.box.filing.Lock()
	defer l.box.filing.Unlock()
	var tooLate bool
	if l.box.locked(func() { tooLate = l.pasted || l.Receipt != api.ReceiptParked }); tooLate {
		return message, apierr.Conflict("the message %s has been typed or has failed, so it cannot be edited", id)
	}
	stored, err := o.shelf.load(id)
	if err != nil {
		return message, err
	}
	stored = stored.withText(text, request.Raw)
	stored.OnHold = false
	if err := o.shelf.save(stored); err != nil {
		return message, err
	}
	stored = stored.abridged()
	l.box.locked(func() {
		l.Text, l.Truncated, l.Size = stored.Text, stored.Truncated, stored.Size
		l.setHold(false)
		message = l.Message
	})
	return message, nil
}

// Cancel withdraws a parked message.
func (o *Service) Cancel(id string) error {
	l, err := o.find(id)
	if err == nil && !l.box.withdraw(l, cancelled) {
		return apierr.Conflict("the message %s is no longer parked, so it cannot be cancelled", id)
	}
	return err
}

// Dismiss notes that the user has seen a message's failure.
func (o *Service) Dismiss(id string) error {
	l, err := o.find(id)
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !l.hasFailed() {
		return apierr.Conflict("the message %s has not failed, so it cannot be dismissed", id)
	}
	l.Dismissed = true
	l.announce()
	return nil
}

func (o *Service) find(id string) (*letter, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if l := o.letters[id]; l != nil {
		return l, nil
	}
	return nil, apierr.NotFound("no parked or recent message has the id %q", id)
}

// await returns the message when it is ready, which is asked under the lock, or when ctx ends.
func (l *letter) await(ctx context.Context, isReady func() bool) (message api.Message) {
	for {
		var ready bool
		var changed <-chan struct{}
		l.box.locked(func() { message, ready, changed = l.Message, isReady(), l.changed })
		if ready {
			return message
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return message
		}
	}
}

package messages

import (
	"context"
	"time"

	"heed/backend/api"
)

// Reasons on a receipt that the code also tests for.
const (
	behindAnother = "an earlier message goes first"
	cancelled     = "cancelled"
	notNeeded     = "cancelled, since the agent or the user has gone on"
	inDoubt       = "Heed was cut off while it typed this, and cannot tell whether the agent got it. " +
		"Look at the agent's conversation and prompt box before you send it again"
)

// message is a parked or recent message. The service's lock protects it,
// and the caller of each method but await and look holds that lock.
type message struct {
	// Message holds only the start of a long text; the store has the rest.
	api.Message

	inbox *inbox
	// stored is what its file holds, abridged, while it is parked.
	stored record
	// serial is its place in the order of sending while it is parked, and then among the recent ones.
	serial int
	// agent is the kind of agent that it was sent to.
	agent string
	// agentPID is the process that it was sent to, or 0 if its terminal has been opened anew.
	agentPID int
	// folder is where that agent worked. It is empty once the user lets the message go to any folder.
	folder string
	// isFirstPrompt is Message.First, and like agent is read without the lock, since it never changes.
	isFirstPrompt bool
	// beforeEnter is its sender's. It never changes either, and is nil after a restart.
	beforeEnter func()
	// promptSince is how long the worker has seen the empty prompt box that a first message waits for.
	promptSince time.Time
	// hops is its place in a chain of messages between agents.
	hops int
	// knownFailure is the failed turn that its sender, or the user who released it, knew of.
	knownFailure failure

	// paste is set from the claim until it leaves the line, when it is too late to edit.
	paste *paste
	// agentGone is set while it waits for its agent to come back.
	agentGone bool
	// hasClosedMenu is set once Esc has been pressed on its behalf.
	hasClosedMenu bool
	// sawMenu is set on a continuation if the limit's menu was open at the worker's last look. Only the worker uses it.
	sawMenu bool
	// isObstructed is set on a continuation while the user has left something in its way.
	isObstructed bool
	// editing is set while a client has it open in an editor.
	editing bool
	// editorAway is set while that client has yet to come back after a restart.
	editorAway bool
	// changed is closed and replaced at each change.
	changed chan struct{}
}

func (m *message) isParked() bool { return m.Receipt == api.ReceiptParked }

func (m *message) isOver() bool { return m.Receipt == api.ReceiptFailed || m.Outcome != "" }

// hasFailed reports whether the message or its turn went wrong. To cancel one is no failure.
func (m *message) hasFailed() bool {
	if m.Outcome == api.OutcomeFailed {
		return true
	}
	return m.Receipt == api.ReceiptFailed && m.Reason != cancelled && m.Reason != notNeeded
}

// keepsFile reports whether a message that has left the line keeps its claim on disk, so that after a reboot its receipt is inDoubt.
func (m *message) keepsFile() bool {
	isUnconfirmed := m.Receipt == api.ReceiptDelivered && !m.isOver()
	return isUnconfirmed || m.Reason == inDoubt && !m.Dismissed
}

// withoutReply is the message as lists and events show it.
func (m *message) withoutReply() api.Message {
	shown := m.Message
	shown.Reply = ""
	return shown
}

// announce tells the next daemon, clients and waiters of a change.
func (m *message) announce() {
	m.remember()
	m.inbox.service.Publish(m.withoutReply())
	close(m.changed)
	m.changed = make(chan struct{})
}

// await returns the message when it is ready, which is asked under the lock, or when ctx ends.
func (m *message) await(ctx context.Context, isReady func() bool) api.Message {
	for {
		current, ready, changed := m.look(isReady)
		if ready {
			return current
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return current
		}
	}
}

func (m *message) look(isReady func() bool) (current api.Message, ready bool, changed <-chan struct{}) {
	m.inbox.mu.Lock()
	defer m.inbox.mu.Unlock()
	return m.Message, isReady(), m.changed
}

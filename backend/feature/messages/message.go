package messages

import (
	"context"

	"heed/backend/api"
)

// Reasons on a receipt that the code also tests for.
const (
	behindAnother = "an earlier message goes first"
	cancelled     = "cancelled"
)

// message is a parked or recent message. The service's lock protects it,
// and the caller of each method but await holds that lock.
type message struct {
	// Message holds only the start of a long text; the store has the rest.
	api.Message

	inbox *inbox
	// agent is the kind of agent that it was sent to.
	agent string
	// agentPID is the process that it was sent to, or 0 after a restart.
	agentPID int
	// folder is where that agent worked. It is empty once the user lets the message go to any folder.
	folder string
	// hops is its place in a chain of messages between agents.
	hops int
	// knownFailure is the failed turn that its sender, or the user who released it, knew of.
	knownFailure failure

	// pasted is set from the paste on, when it is too late to edit.
	pasted bool
	// agentGone is set while it waits for its agent to come back.
	agentGone bool
	// editing is set while a client has it open in an editor.
	editing bool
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
	return m.Receipt == api.ReceiptFailed && m.Reason != cancelled
}

// withoutReply is the message as lists and events show it.
func (m *message) withoutReply() api.Message {
	shown := m.Message
	shown.Reply = ""
	return shown
}

// announce tells clients and waiters of a change.
func (m *message) announce() {
	m.inbox.service.Publish(m.withoutReply())
	close(m.changed)
	m.changed = make(chan struct{})
}

// await returns the message when it is ready, which is asked under the lock, or when ctx ends.
func (m *message) await(ctx context.Context, isReady func() bool) api.Message {
	for {
		m.inbox.mu.Lock()
		current := m.Message
		ready := isReady()
		changed := m.changed
		m.inbox.mu.Unlock()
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

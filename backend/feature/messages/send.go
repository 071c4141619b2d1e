package messages

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/monitor"
)

const (
	// receiptPatience is how long a sender is kept waiting to hear that a message was typed at once.
	receiptPatience = 5 * time.Second
	// A terminal may be starting its agent for so long after it opened, or after a key.
	openingGrace = 3 * time.Second
	typingGrace  = 500 * time.Millisecond
	arrivalPoll  = 20 * time.Millisecond
	// idLength, in base 32, is short enough to type and too long to repeat.
	idLength = 10
)

// Sender says where a message comes from. The zero value is a person or a script outside Heed.
type Sender struct {
	// TerminalID is set only when it is certain.
	TerminalID string
	// Agent is set for an agent's tool, even one whose terminal is not known.
	Agent bool
	// BeforeEnter, if set, is called with no lock held when the message is about to be submitted. It may be called again.
	BeforeEnter func()
}

// Send parks a message, and returns its receipt once it has been typed or is known to have to wait.
func (s *Service) Send(ctx context.Context, terminalID string, sender Sender, request api.NewMessage) (api.Message, error) {
	prompt, err := prepare(request)
	if err != nil {
		return api.Message{}, err
	}
	in := s.inbox(terminalID)
	if in == nil {
		return api.Message{}, apierr.NotFound("the terminal %s has been closed", terminalID)
	}
	status, err := in.awaitAgent()
	if err != nil {
		return api.Message{}, err
	}
	m, err := in.accept(in.newRecord(sender).forAgent(status).withText(prompt, request.Raw), sender, status)
	if err != nil {
		return api.Message{}, err
	}
	return s.firstReceipt(ctx, m), nil
}

// newRecord is a message that has no agent and no text yet.
func (in *inbox) newRecord(sender Sender) record {
	return record{
		Message: api.Message{
			ID:         strings.ToLower(rand.Text()[:idLength]),
			TerminalID: in.ID,
			From:       sender.TerminalID,
			SentAt:     time.Now(),
		},
		Signature: in.service.signature(sender),
	}
}

// forAgent addresses a record to the agent in front.
func (r record) forAgent(status monitor.Status) record {
	r.Agent = status.Agent.ID
	r.AgentPID = status.AgentPID
	r.Folder = status.AgentCwd
	return r
}

func (s *Service) firstReceipt(ctx context.Context, m *message) api.Message {
	ctx, cancel := context.WithTimeout(ctx, receiptPatience)
	defer cancel()
	defer context.AfterFunc(s.running, cancel)()
	return m.await(ctx, func() bool { return !m.isParked() || m.Reason != "" })
}

func (s *Service) signature(sender Sender) string {
	if from := s.inbox(sender.TerminalID); from != nil {
		return fmt.Sprintf("[From Heed terminal %s, %q]", from.ID, from.Title())
	}
	if sender.Agent {
		return "[From another agent, through Heed]"
	}
	return ""
}

// awaitAgent refuses a terminal that has no local agent in front.
func (in *inbox) awaitAgent() (monitor.Status, error) {
	deadline := in.agentExpectedBy()
	status := in.Status()
	for status.Agent == nil && !status.Remote && time.Now().Before(deadline) && !in.service.isStopping() {
		time.Sleep(arrivalPoll)
		status = in.Status()
	}
	switch {
	case status.Remote:
		return status, apierr.Conflict("%q runs %s, and Heed cannot see what would get the keys behind it", in.Title(), cmp.Or(status.Within, status.Program))
	case status.Headless:
		return status, apierr.Conflict("%q runs %s without a prompt box", in.Title(), status.Agent.Name)
	case status.Agent == nil:
		return status, apierr.Conflict("%q has no known agent in front, and a message is never typed into anything else", in.Title())
	}
	return status, nil
}

func (in *inbox) agentExpectedBy() time.Time {
	in.mu.Lock()
	defer in.mu.Unlock()
	afterKey := in.draft.typed().lastAt.Add(typingGrace)
	afterOpening := in.openedAt.Add(openingGrace)
	if !in.hadAgent && afterOpening.After(afterKey) {
		return afterOpening
	}
	return afterKey
}

// accept stores a message and parks it. The status is the one that its sender could know of.
func (in *inbox) accept(stored record, sender Sender, status monitor.Status) (*message, error) {
	in.filing.Lock()
	defer in.filing.Unlock()
	var earlier *message
	if in.locked(func() { earlier = in.continuation() }); stored.Continues && earlier != nil {
		return earlier, nil
	}
	if err := in.number(&stored, sender); err != nil {
		return nil, err
	}
	if err := in.service.store.save(stored); err != nil {
		return nil, fmt.Errorf("the message was not sent, since it cannot be kept: %w", err)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	m := in.park(stored.abridged())
	m.beforeEnter = sender.BeforeEnter
	in.putAhead(m, status)
	in.startWorker()
	return m, nil
}

// number gives a new message its Serial and Hops, unless a limit refuses it.
func (in *inbox) number(stored *record, sender Sender) (err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.service.inbox(in.ID) != in {
		return apierr.Conflict("the terminal %s is closing", in.ID)
	}
	if len(in.parked) >= api.MaxParkedMessages {
		return apierr.Conflict("%d messages are parked for %q, which is the limit", api.MaxParkedMessages, in.Title())
	}
	in.service.serial++
	stored.Serial = in.service.serial
	stored.Hops, err = in.service.admit(sender, in, stored.SentAt)
	return err
}

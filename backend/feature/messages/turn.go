package messages

import (
	"cmp"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
)

const (
	// acceptPatience is how long an agent may take to begin a turn after Enter.
	acceptPatience = 30 * time.Second
	// commandPatience is the same for a command, which need not begin one, and for an Enter that may not have been sent.
	commandPatience = 2 * time.Second
	// paintTime is how long after the report of a turn's end its last words may be drawn.
	paintTime = 400 * time.Millisecond
)

// turn is the one that a delivered message begins. It goes by the turn's number,
// so neither an earlier turn nor a later one can be taken for it. It is part of a memo.
type turn struct {
	message *message
	// mayHaveMissed is set after a crash, which can swallow the report that the turn has begun.
	mayHaveMissed bool

	// After is the number of the turn before.
	After     int       `json:"after"`
	AgentPID  int       `json:"agentPid"`
	EnteredAt time.Time `json:"enteredAt"`
	// IsEntered is set once the Enter has been sent. The turn is noted before that.
	IsEntered bool `json:"isEntered,omitempty"`
	IsCommand bool `json:"isCommand,omitempty"`
	// Prompt is the start of what was pasted, by which the reply is found on the screen.
	Prompt string `json:"prompt"`

	// Last is from the latest status since the Enter that is not of a later turn.
	Last  turnStatus `json:"last"`
	Begun bool       `json:"begun,omitempty"`
	// Superseded is set once a later turn has begun, and AgentGone once the agent has left.
	Superseded bool `json:"superseded,omitempty"`
	AgentGone  bool `json:"agentGone,omitempty"`
}

// turnStatus is what a turn needs of a monitor.Status.
type turnStatus struct {
	State       api.State   `json:"state,omitempty"`
	Outcome     api.Outcome `json:"outcome,omitempty"`
	Detail      string      `json:"detail,omitempty"`
	LastMessage string      `json:"lastMessage,omitempty"`
	ChangedAt   time.Time   `json:"changedAt,omitzero"`
	StateSince  time.Time   `json:"stateSince,omitzero"`
}

func (t *turn) observe(status monitor.Status) {
	switch {
	case status.Turn > t.After+1:
		t.Begun = true
		t.Superseded = true
	case status.Turn > t.After, !t.Begun && status.ChangedAt.After(t.EnteredAt):
		words := status.LastMessage
		if words == "" && status.Outcome == api.OutcomeFinished && t.Last.Outcome == api.OutcomeFinished {
			words = t.Last.LastMessage // a status that outlived a daemon may lack them
		}
		t.Last = turnStatus{
			State: status.State, Outcome: status.Outcome, Detail: status.Detail, LastMessage: words,
			ChangedAt: status.ChangedAt, StateSince: status.StateSince,
		}
		t.Begun = status.Turn > t.After
	}
	if status.AgentPID != t.AgentPID {
		t.AgentGone = true
	}
}

// followTurn keeps a delivered message's receipt up to date until its turn is over, or Heed stops.
func (in *inbox) followTurn(m *message) {
	var t turn
	hasFile := true
	removeFileIfDue := func() {
		keepsFile := false
		in.locked(func() { keepsFile = m.keepsFile() })
		if hasFile && !keepsFile {
			hasFile = false
			in.service.Report("remove-message", in.service.store.dropClaim(m.ID))
		}
	}
	defer removeFileIfDue()
	ended := in.waitFor(m, func() *waitReason {
		in.locked(func() {
			t = *in.turn
			m.showProgress(t)
		})
		removeFileIfDue()
		return t.endWait()
	})
	reply := t.Last.LastMessage
	if ended && t.lacksWords() && !t.Superseded && !t.AgentGone {
		reply, ended = readReply(in.service.running, in.Terminal, t.Prompt)
	}
	in.locked(func() {
		if !ended && !m.isOver() {
			return // the next daemon follows it
		}
		in.turn = nil
		if ended && !m.isOver() {
			m.conclude(t, reply)
		}
	})
}

// endWait is nil once the turn is over, or will never begin.
func (t turn) endWait() *waitReason {
	isUnderWay := t.Last.State == api.StateWorking || t.Last.State == api.StateBlocked
	mayYetBegin := !t.Begun && !t.AgentGone
	var due time.Time
	switch {
	case t.Superseded:
		return nil
	case isUnderWay && !t.AgentGone:
		return &waitReason{}
	case mayYetBegin && (t.IsCommand || !t.IsEntered):
		due = t.EnteredAt.Add(commandPatience)
	case mayYetBegin:
		due = t.EnteredAt.Add(acceptPatience)
	case t.Last.Outcome != api.OutcomeFinished && t.Last.Outcome != api.OutcomeFailed:
		due = t.Last.ChangedAt.Add(settleTime) // the true outcome may follow
	case t.lacksWords():
		due = t.Last.StateSince.Add(paintTime)
	}
	if left := time.Until(due); left > 0 {
		return &waitReason{retry: left}
	}
	return nil
}

// lacksWords reports a finished turn whose last message only the screen has.
func (t turn) lacksWords() bool {
	return t.Begun && t.Last.Outcome == api.OutcomeFinished && t.Last.LastMessage == ""
}

// showProgress puts a turn's state on its message's receipt. The caller holds the lock.
func (m *message) showProgress(t turn) {
	if m.Receipt == api.ReceiptFailed {
		return
	}
	before := m.Message
	if t.Begun {
		m.Receipt = api.ReceiptAccepted
	}
	m.NeedsInput = t.Last.State == api.StateBlocked
	m.Reason = ""
	if m.NeedsInput {
		m.Reason = t.Last.Detail
	}
	if m.Message != before {
		m.announce()
	}
}

// conclude gives a message its last receipt. The caller holds the lock.
func (m *message) conclude(t turn, reply string) {
	m.NeedsInput = false
	m.Reason = ""
	switch outcome := t.Last.Outcome; {
	case !t.Begun && (!t.IsEntered || t.mayHaveMissed && !t.IsCommand):
		m.Receipt = api.ReceiptFailed
		m.Reason = inDoubt
	case t.IsCommand && (!t.Begun || outcome == api.OutcomeInterrupted): // which is how /clear and its like end
		m.Outcome = api.OutcomeNone
	case !t.Begun && t.AgentGone:
		m.Receipt = api.ReceiptFailed
		m.Reason = "the agent went before it began a turn"
	case !t.Begun:
		m.Receipt = api.ReceiptFailed
		m.Reason = "it was typed, but the agent began no turn"
	case outcome == api.OutcomeFinished:
		m.Outcome = outcome
		m.Reply = reply
		m.FinishedTurn = t.After + 1
	case outcome == api.OutcomeFailed:
		m.Outcome = outcome
		m.Reason = cmp.Or(t.Last.Detail, "the agent gave no reason")
	default:
		m.Outcome = api.OutcomeInterrupted
		m.Reason = "the turn was interrupted"
	}
	m.announce()
}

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
	// commandPatience is the same for a command, which need not begin one.
	commandPatience = 2 * time.Second
	// paintTime is how long after the report of a turn's end its last words may be drawn.
	paintTime = 400 * time.Millisecond
)

// turn is the one that a delivered message begins. It goes by the turn's number,
// so neither an earlier turn nor a later one can be taken for it.
type turn struct {
	// after is the number of the turn before.
	after     int
	agentPID  int
	enteredAt time.Time
	isCommand bool

	// last is the latest status since the Enter that is not of a later turn.
	last  monitor.Status
	begun bool
	// superseded is set once a later turn has begun, and agentGone once the agent has left.
	superseded, agentGone bool
}

func (t *turn) observe(status monitor.Status) {
	switch {
	case status.Turn > t.after+1:
		t.begun = true
		t.superseded = true
	case status.Turn > t.after || status.ChangedAt.After(t.enteredAt):
		t.last = status
		t.begun = status.Turn > t.after
	}
	if status.AgentPID != t.agentPID {
		t.agentGone = true
	}
}

// followTurn keeps a delivered message's receipt up to date until its turn is over.
func (in *inbox) followTurn(m *message, body string) {
	var t turn
	ended := in.waitFor(m, func() *waitReason {
		in.mu.Lock()
		defer in.mu.Unlock()
		t = *in.turn
		m.showProgress(t)
		return t.endWait()
	})
	reply := t.last.LastMessage
	if ended && t.lacksWords() && !t.superseded && !t.agentGone {
		reply = readReply(in.Terminal, body)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if ended {
		m.conclude(t, reply)
	}
	in.turn = nil
}

// endWait is nil once the turn is over, or will never begin.
func (t turn) endWait() *waitReason {
	isUnderWay := t.last.State == api.StateWorking || t.last.State == api.StateBlocked
	mayYetBegin := !t.begun && !t.agentGone
	var due time.Time
	switch {
	case t.superseded:
		return nil
	case isUnderWay && !t.agentGone:
		return &waitReason{}
	case mayYetBegin && t.isCommand:
		due = t.enteredAt.Add(commandPatience)
	case mayYetBegin:
		due = t.enteredAt.Add(acceptPatience)
	case t.last.Outcome != api.OutcomeFinished && t.last.Outcome != api.OutcomeFailed:
		due = t.last.ChangedAt.Add(settleTime) // the true outcome may follow
	case t.lacksWords():
		due = t.last.StateSince.Add(paintTime)
	}
	if left := time.Until(due); left > 0 {
		return &waitReason{retry: left}
	}
	return nil
}

// lacksWords reports a finished turn whose last message only the screen has.
func (t turn) lacksWords() bool {
	return t.begun && t.last.Outcome == api.OutcomeFinished && t.last.LastMessage == ""
}

// showProgress puts a turn's state on its message's receipt. The caller holds the lock.
func (m *message) showProgress(t turn) {
	if m.Receipt == api.ReceiptFailed {
		return
	}
	before := m.Message
	if t.begun {
		m.Receipt = api.ReceiptAccepted
	}
	m.NeedsInput = t.last.State == api.StateBlocked
	m.Reason = ""
	if m.NeedsInput {
		m.Reason = t.last.Detail
	}
	if m.Message != before {
		m.announce()
	}
}

// conclude gives a message its last receipt. The caller holds the lock.
func (m *message) conclude(t turn, reply string) {
	m.NeedsInput = false
	m.Reason = ""
	switch outcome := t.last.Outcome; {
	case t.isCommand && (!t.begun || outcome == api.OutcomeInterrupted): // which is how /clear and its like end
		m.Outcome = api.OutcomeNone
	case !t.begun && t.agentGone:
		m.Receipt = api.ReceiptFailed
		m.Reason = "the agent went before it began a turn"
	case !t.begun:
		m.Receipt = api.ReceiptFailed
		m.Reason = "it was typed, but the agent began no turn"
	case outcome == api.OutcomeFinished:
		m.Outcome = outcome
		m.Reply = reply
	case outcome == api.OutcomeFailed:
		m.Outcome = outcome
		m.Reason = cmp.Or(t.last.Detail, "the agent gave no reason")
	default:
		m.Outcome = api.OutcomeInterrupted
		m.Reason = "the turn was interrupted"
	}
	m.announce()
}

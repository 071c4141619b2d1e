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

// turn is the one that a delivered letter begins. It goes by the turn's number,
// so neither an earlier turn nor a later one can be taken for it.
type turn struct {
	// after is the number of the turn before.
	after     int
	agentPID  int
	enteredAt time.Time

	// last is the latest status since the Enter that is not of a later turn.
	last             monitor.Status
	begun            bool
	overtaken, alone bool
}

func (t *turn) observe(status monitor.Status) {
	switch {
	case status.Turn > t.after+1:
		t.begun, t.overtaken = true, true
	case status.Turn > t.after || status.ChangedAt.After(t.enteredAt):
		t.last, t.begun = status, status.Turn > t.after
	}
	t.alone = t.alone || status.AgentPID != t.agentPID
}

// follow keeps a delivered letter's receipt up to date until its turn is over.
func (b *box) follow(l *letter, body string, isCommand bool) {
	defer b.locked(func() { b.turn = nil })
	var t turn
	ended := b.until(l, func() *obstacle {
		b.locked(func() {
			t = *b.turn
			l.reflect(t)
		})
		return t.obstacle(isCommand)
	})
	if !ended {
		return
	}
	reply := t.last.LastMessage
	if t.lacksWords() && !t.overtaken && !t.alone {
		reply = readReply(b.Terminal, body)
	}
	b.locked(func() { l.conclude(t, reply, isCommand) })
}

// obstacle is nil once the turn is over, or will never begin.
func (t turn) obstacle(isCommand bool) *obstacle {
	var due time.Time
	switch {
	case t.overtaken:
	case !t.alone && (t.last.State == api.StateWorking || t.last.State == api.StateBlocked):
		return &obstacle{}
	case !t.begun && !t.alone && isCommand:
		due = t.enteredAt.Add(commandPatience)
	case !t.begun && !t.alone:
		due = t.enteredAt.Add(acceptPatience)
	case t.last.Outcome != api.OutcomeFinished && t.last.Outcome != api.OutcomeFailed:
		due = t.last.ChangedAt.Add(settleTime) // the true outcome may follow
	case t.lacksWords():
		due = t.last.StateSince.Add(paintTime)
	}
	if left := time.Until(due); left > 0 {
		return &obstacle{retry: left}
	}
	return nil
}

// lacksWords reports a finished turn whose last message only the screen has.
func (t turn) lacksWords() bool {
	return t.begun && t.last.Outcome == api.OutcomeFinished && t.last.LastMessage == ""
}

// reflect shows a turn's progress on its letter. The caller holds the lock.
func (l *letter) reflect(t turn) {
	before := l.Message
	if l.Receipt == api.ReceiptFailed {
		return
	}
	if t.begun {
		l.Receipt = api.ReceiptAccepted
	}
	if l.NeedsInput, l.Reason = t.last.State == api.StateBlocked, ""; l.NeedsInput {
		l.Reason = t.last.Detail
	}
	if l.Message != before {
		l.announce()
	}
}

// conclude gives a letter its last receipt. The caller holds the lock.
func (l *letter) conclude(t turn, reply string, isCommand bool) {
	l.NeedsInput, l.Reason = false, ""
	switch outcome := t.last.Outcome; {
	case isCommand && (!t.begun || outcome == api.OutcomeInterrupted): // which is how /clear and its like end
		l.Outcome = api.OutcomeNone
	case !t.begun && t.alone:
		l.Receipt, l.Reason = api.ReceiptFailed, "the agent went before it began a turn"
	case !t.begun:
		l.Receipt, l.Reason = api.ReceiptFailed, "it was typed, but the agent began no turn"
	case outcome == api.OutcomeFinished:
		l.Outcome, l.Reply = outcome, reply
	case outcome == api.OutcomeFailed:
		l.Outcome, l.Reason = outcome, cmp.Or(t.last.Detail, "the agent gave no reason")
	default:
		l.Outcome, l.Reason = api.OutcomeInterrupted, "the turn was interrupted"
	}
	l.announce()
}

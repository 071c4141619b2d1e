package tracker

import (
	"cmp"
	"time"

	"heed/backend/api"
)

// lateReason is how long after a silent end its true outcome may still arrive.
const lateReason = 5 * time.Second

// ledger turns verdicts into the status. It alone counts turns and calls the user.
type ledger struct {
	status  Status
	focused bool
	// speaker is the owner whose verdict stands, or nil.
	speaker *owner
	// epitaph stands in while nobody speaks, after a program that did has ended.
	epitaph verdict
	// closing is the detail of the last ending, which stays on show at rest.
	closing string
	// calledAt is when an ending last raised attention.
	calledAt time.Time
}

// enter records the verdict that now stands.
func (l *ledger) enter(o *owner, v verdict, m *moment) {
	if o != l.speaker {
		l.handOver(o)
	}
	l.status.Subagents = 0
	if o == nil {
		v = cmp.Or(l.epitaph, verdict{state: api.StateUnknown, source: api.SourceNone, rule: "nothing has reported"})
	} else {
		l.follow(o, v, m)
		l.status.Subagents = len(o.hooks.children)
	}
	if v.state != api.StateWorking && v.state != api.StateBlocked {
		v.detail = l.closing
	}
	l.status.State, l.status.Source, l.status.Detail, l.status.Rule = v.state, v.source, v.detail, v.rule
}

// handOver changes the speaker. A suspended one keeps its turn, to go on with later.
func (l *ledger) handOver(next *owner) {
	if last := l.speaker; last != nil {
		if last.turn.asked {
			l.withdrawRequest()
		}
		if last.turn.open {
			l.status.Outcome = api.OutcomeInterrupted
		}
		if last.isAgent || last.paused {
			l.epitaph = verdict{state: api.StateIdle, source: api.SourceProcess, rule: "the program no longer has the terminal"}
		} else if !last.hasReported() {
			last.turn = turn{}
		}
	}
	if l.speaker = next; next != nil {
		l.epitaph = verdict{}
	}
}

func (l *ledger) follow(o *owner, v verdict, m *moment) {
	l.rejoin(o)
	if o.turn.asked && v.state != api.StateBlocked {
		o.turn.asked, o.lastRequest, o.answeredAt = false, o.shown.detail, m.now
		l.withdrawRequest()
	}
	switch v.state {
	case api.StateWorking:
		if !o.turn.open {
			l.begin()
			o.turn = turn{number: l.status.Turn, open: true, openedAt: m.now}
		}
	case api.StateBlocked:
		if !o.turn.asked {
			o.turn.asked = true
			repainted := v.source == api.SourceGuess && v.detail == o.lastRequest && m.within(repaint, o.answeredAt)
			l.call(api.AttentionNeedsInput, repainted, m)
		} else if v.askedAt.After(o.turn.askedAt) && l.status.Attention == api.AttentionNone {
			// The user has seen only an earlier request. While that one is unseen, its mark stands for both.
			l.call(api.AttentionNeedsInput, false, m)
		}
		o.turn.askedAt = latest(o.turn.askedAt, v.askedAt)
	default:
		if o.turn.open || v.outcome != "" {
			l.end(o, v, m)
		}
	}
	v.outcome = ""
	o.shown = v
}

// rejoin goes on with an open turn. If others have come between, it counts as a new one.
func (l *ledger) rejoin(o *owner) {
	if !o.turn.open {
		return
	}
	if o.turn.number != l.status.Turn {
		l.begin()
	}
	o.turn.number, l.status.Outcome = l.status.Turn, api.OutcomeNone
}

func (l *ledger) begin() {
	l.status.Turn++
	l.status.Outcome, l.status.Attention = api.OutcomeNone, api.AttentionNone
	l.status.LastMessage, l.closing = "", ""
}

// end closes the owner's turn. An ending with no turn open is the late reason
// for the last one, or a turn whose start was not seen, or an echo.
func (l *ledger) end(o *owner, v verdict, m *moment) {
	defer o.settle()
	if v.outcome == "" || v.outcome == api.OutcomeFinished && o.keepsHouse() {
		v.outcome, v.detail = api.OutcomeInterrupted, ""
	}
	if !o.turn.open {
		if v.outcome == api.OutcomeInterrupted || o.turn.announced && v.source != api.SourceProgram {
			return
		}
		if o.turn.number != l.status.Turn || l.status.Outcome != api.OutcomeInterrupted || !m.within(lateReason, o.turn.closedAt) {
			l.begin()
		}
	}
	o.turn = turn{number: l.status.Turn, openedAt: o.turn.openedAt, closedAt: m.now, announced: v.outcome != api.OutcomeInterrupted}
	o.hasFinished = o.hasFinished || o.turn.announced
	l.status.LastMessage = cmp.Or(o.hooks.lastMessage, v.detail)
	l.conclude(v, m)
}

func (l *ledger) conclude(v verdict, m *moment) {
	l.status.Outcome, l.closing = v.outcome, v.detail
	switch v.outcome {
	case api.OutcomeInterrupted:
		return
	case api.OutcomeFailed:
		l.call(api.AttentionFailed, v.muted, m)
	default:
		l.call(api.AttentionFinished, v.muted, m)
	}
	l.calledAt = m.now
}

// depart records the last word on a process. Its exit clears no attention,
// except a request that the user closed by quitting.
func (l *ledger) depart(o *owner, last verdict, m *moment) {
	if o != l.speaker {
		return
	}
	if o.turn.asked && m.within(quitWindow, m.keyAt) {
		l.withdrawRequest()
	}
	if o.turn.open || last.outcome != "" {
		l.end(o, last, m)
	}
	l.speaker, l.epitaph = nil, verdict{state: api.StateIdle, source: api.SourceProcess, rule: last.rule}
}

// remark records an ending that no owner reports: a long command's.
func (l *ledger) remark(news ending, m *moment) {
	l.begin()
	l.conclude(news.verdict(api.SourceProcess), m)
	l.epitaph = verdict{state: api.StateIdle, source: api.SourceProcess, rule: news.rule}
}

// moveOn drops what is left of an earlier program, once the user has seen it.
func (l *ledger) moveOn() {
	if l.status.Attention == api.AttentionNone && l.speaker == nil {
		l.epitaph, l.closing = verdict{}, ""
	}
}

func (l *ledger) call(attention api.Attention, muted bool, m *moment) {
	if l.focused {
		l.status.Attention = api.AttentionNone
		return
	}
	l.status.Attention = attention
	if !muted {
		m.announce = attention
	}
}

func (l *ledger) withdrawRequest() {
	if l.status.Attention == api.AttentionNeedsInput {
		l.status.Attention = api.AttentionNone
	}
}

package tracker

import (
	"cmp"
	"time"

	"heed/backend/api"
)

// turns is the record of what the dot has shown. Only this file counts turns and calls the user.
type turns struct {
	status  Status
	focused bool
	// announce is the call that the current signal has led to, or empty.
	announce api.Attention
	// speaker is the process whose verdict the dot shows, or nil.
	speaker *process
	// lastVerdict stands in while nobody speaks, after a program that did has ended.
	lastVerdict Verdict
	// restDetail is the detail of the last ending, which stays on show at rest.
	restDetail string
}

// turn keeps one turn of one process to one chime, however many sources report it.
type turn struct {
	// number is the terminal's count of turns when this one was last shown.
	number             int
	open               bool
	openedAt, closedAt time.Time
	// queued is set by a prompt typed during the turn.
	queued bool
	// asked is set once the current request has been announced, and announced once the ending has.
	asked, announced bool
	// askedAt is when the newest request that the dot has shown was made.
	askedAt time.Time
}

// record turns a decision into the status.
func (t *Tracker) record(d decision) {
	if d.speaker != t.speaker {
		t.handOver(d.speaker)
	}
	v := cmp.Or(t.lastVerdict, Verdict{State: api.StateUnknown, Source: api.SourceNone, Rule: "nothing has reported"})
	t.status.Subagents, t.status.Request = 0, ""
	if p := d.speaker; p != nil {
		if v = d.verdict; p.leavesNothingToRead(v) {
			v.Rule = "housekeeping leaves nothing to read"
		}
		t.follow(p, v)
		t.status.Subagents, t.status.Request = len(p.hooks.children), p.wholeRequest(v)
	}
	if v.State != api.StateWorking && v.State != api.StateBlocked {
		v.Detail = t.restDetail
	}
	t.status.State, t.status.Source = v.State, v.Source
	t.status.Detail, t.status.Rule = v.Detail, v.Rule
}

// handOver changes the speaker. A suspended one keeps its turn, to go on with later.
func (t *Tracker) handOver(next *process) {
	if last := t.speaker; last != nil {
		if last.turn.asked {
			t.withdrawRequest()
		}
		if last.turn.open {
			t.status.Outcome = api.OutcomeInterrupted
		}
		if last.isAgent || last.paused {
			t.lastVerdict = idleByProcess("the program no longer has the terminal")
		} else if !last.hasReported() {
			last.turn = turn{}
		}
	}
	if t.speaker = next; next != nil {
		t.lastVerdict = Verdict{}
	}
}

func (t *Tracker) follow(p *process, v Verdict) {
	if p.turn.open {
		// If other turns have come between, this one counts as a new one.
		if p.turn.number != t.status.Turn {
			t.beginTurn()
		}
		p.turn.number, t.status.Outcome = t.status.Turn, api.OutcomeNone
	}
	if p.turn.asked && v.State != api.StateBlocked {
		t.closeRequest(p, v)
	}
	switch {
	case v.State == api.StateBlocked:
		t.followRequest(p, v)
	case v.State == api.StateWorking && !p.turn.open:
		t.beginTurn()
		p.turn = turn{number: t.status.Turn, open: true, openedAt: t.now}
	case v.State == api.StateWorking && p.shown.held && !v.held:
		p.turn.queued = false // the queued prompt has begun
	case v.State == api.StateIdle && (p.turn.open || v.Outcome != ""):
		t.endTurn(p, v)
	}
	if v.active() && v.Source != api.SourceGuess {
		t.command.exempt = true // it is not announced a second time as a long command
	}
	v.Outcome, v.Unexplained = "", false
	p.shown = v
}

func (t *Tracker) followRequest(p *process, v Verdict) {
	if v.isScreenRequest() { // it takes the finish's place: dismissing it leaves nothing to announce
		p.ending = Verdict{}
	}
	if !p.turn.asked {
		isRedrawn := v.isScreenRequest() && v.Detail == p.lastRequest && t.within(repaint, p.answeredAt)
		t.call(api.AttentionNeedsInput, isRedrawn)
	} else if v.At.After(p.turn.askedAt) && t.status.Attention == api.AttentionNone {
		// The user has seen only an earlier request. While that one is unseen, its mark stands for both.
		t.call(api.AttentionNeedsInput, false)
	}
	p.turn.asked, p.turn.askedAt = true, latest(p.turn.askedAt, v.At)
}

func (t *Tracker) closeRequest(p *process, next Verdict) {
	p.turn.asked = false
	p.lastRequest, p.answeredAt = p.shown.Detail, t.now
	if next.Source != api.SourceProgram {
		p.hooks.answerAll(t.now)
	}
	t.withdrawRequest()
}

func (t *Tracker) beginTurn() {
	t.status.Turn++
	t.status.StartedAt = t.now
	t.status.Outcome, t.status.Attention = api.OutcomeNone, api.AttentionNone
	t.status.LastMessage, t.restDetail, t.status.MayBeHousekeeping = "", "", false
	t.status.WasHousekeeping = false
}

// endTurn closes a process's turn. An ending with no turn open is an echo of the
// last one, or its true outcome that comes late, or a turn whose start was not seen.
func (t *Tracker) endTurn(p *process, v Verdict) {
	defer p.closeTurn(v)
	if v.Outcome == "" || p.leavesNothingToRead(v) {
		v = v.WithOutcome(api.OutcomeInterrupted)
	}
	if !p.turn.open {
		isEcho := p.turn.announced && v.Source != api.SourceProgram
		if isEcho || v.Outcome == api.OutcomeInterrupted {
			return
		}
		isLate := p.turn.number == t.status.Turn && t.status.Outcome == api.OutcomeInterrupted && t.within(lateOutcome, p.turn.closedAt)
		if !isLate {
			t.beginTurn()
		}
	}
	t.status.WasHousekeeping = p.keepsHouse()
	t.status.MayBeHousekeeping = v.Outcome == api.OutcomeFinished && p.keepsHouse()
	p.turn = turn{number: t.status.Turn, openedAt: p.turn.openedAt, closedAt: t.now, announced: v.Outcome != api.OutcomeInterrupted}
	p.hasFinished = p.hasFinished || p.turn.announced
	t.status.LastMessage = cmp.Or(p.hooks.lastMessage, v.Detail)
	t.conclude(v, v.Source == api.SourceGuess && p.guess.announced)
}

func (t *Tracker) conclude(v Verdict, silent bool) {
	t.status.Outcome, t.restDetail = v.Outcome, v.Detail
	switch v.Outcome {
	case api.OutcomeInterrupted:
		return
	case api.OutcomeFailed:
		t.call(api.AttentionFailed, silent)
	default:
		t.call(api.AttentionFinished, silent)
	}
	t.status.EndedAt = t.now
}

// recordExit takes the last verdict on the speaker. Its exit clears no attention, except a request that was closed by quitting.
func (t *Tracker) recordExit(last Verdict) {
	p := t.speaker
	if p.turn.asked && t.within(quitWindow, t.keyAt) {
		t.withdrawRequest()
	}
	if p.turn.open || last.Outcome != "" {
		t.endTurn(p, last)
	}
	t.speaker, t.lastVerdict = nil, idleByProcess(last.Rule)
}

// recordUnreported takes an ending that no process reports, such as a long command's.
func (t *Tracker) recordUnreported(v Verdict, silent bool) {
	t.beginTurn()
	t.conclude(v, silent)
	t.lastVerdict = idleByProcess(v.Rule)
}

// forgetLastProgram drops what is left of an earlier program, once the user has seen it.
func (t *Tracker) forgetLastProgram() {
	if t.status.Attention == api.AttentionNone && t.speaker == nil {
		t.lastVerdict, t.restDetail = Verdict{}, ""
	}
}

// call marks the tab, unless the user is looking at it. A silent call raises no notification.
func (t *Tracker) call(attention api.Attention, silent bool) {
	if t.focused {
		return
	}
	t.status.Attention = attention
	if !silent {
		t.announce = attention
	}
}

func (t *Tracker) withdrawRequest() {
	if t.status.Attention == api.AttentionNeedsInput {
		t.status.Attention = api.AttentionNone
	}
}

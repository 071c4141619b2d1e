package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// complaintWindow is how soon after a key a bell is the program's complaint about it.
const complaintWindow = time.Second

func (f Front) apply(t *Tracker, m *moment) string {
	o := t.admit(f.PID, m)
	if o != t.front {
		t.front.guess, m.question = guessWitness{}, ""
		// Time away from the terminal does not count as silence.
		o.title.frameAt, o.hooks.activeAt = m.now, m.now
		t.dropCancelledClaim(o, f.Kind, m)
	}
	switch {
	case f.Rules != nil:
		o.rules = f.Rules
	case o.isAgent:
		// The agent behind a relay has gone.
		o.witnesses, o.rules, o.hasFinished = witnesses{}, &Rules{}, false
	}
	o.name, o.kind, o.isAgent, o.paused = f.Name, f.Kind, f.Rules != nil, false
	t.front = o
	t.command.follow(f, m.now)
	return ""
}

// dropCancelledClaim ends what a shell reported for a line that Ctrl-C cut short,
// since the report of its end will never run.
func (t *Tracker) dropCancelledClaim(o *owner, kind Kind, m *moment) {
	if kind == Prompt && m.within(shutdownWindow, m.cancelAt) && t.front.kind == Command {
		o.witnesses = witnesses{}
	}
}

func (e Exit) apply(t *Tracker, m *moment) string {
	if o := t.find(e.PID); o != nil {
		o.goneAt = earliest(o.goneAt, m.now)
	}
	return ""
}

func (h Hangup) apply(t *Tracker, m *moment) string {
	t.bury(m, h.Code == 0, func(*owner) bool { return true })
	t.endCommand(outcomeOf(h.Code), h.Code, m)
	t.hungUp = true
	return ""
}

func (p Pause) apply(t *Tracker, _ *moment) string {
	if o := t.find(p.PID); o != nil {
		o.paused = p.Paused
	}
	return ""
}

func (p Program) apply(t *Tracker, m *moment) string {
	o, report := t.author(p.From, m), p.Report
	if o.rules.Correct != nil {
		report = o.rules.Correct(report)
		if report.State == ReportDone && p.Report.State != ReportDone && m.cancelled() {
			report.State = ReportIdle
		}
	}
	// A terminal has one set of records, so a shell's do not outlive another program's.
	for _, other := range t.owners {
		if other != o && other.kind == Prompt {
			other.program = programWitness{}
		}
	}
	hadRecords := o.program.current.known()
	dropped := o.program.take(report, m)
	if o.program.current.known() {
		o.signOffAt = time.Time{}
	} else if hadRecords {
		o.signOffAt = m.now
	}
	return dropped
}

func (p Plain) apply(t *Tracker, m *moment) string {
	if p.State != api.PlainBusy && p.State != api.PlainIdle && p.State != api.PlainAwaiting {
		return "no such state"
	}
	// Plain reports have one voice: the one that began a turn keeps it, whoever ends it.
	o := t.author(p.From, m)
	if at := slices.IndexFunc(t.owners, (*owner).holdsPlainTurn); at >= 0 && !o.isAgent {
		o = t.owners[at]
	}
	for _, other := range t.owners {
		if other != o && other.hooks.plain && !other.hooks.inTurn() {
			other.hooks = hookWitness{}
		}
	}
	// From a remote agent's hooks, an interrupt can only arrive as idle.
	o.hooks.takePlain(p.State, (o.isAgent || o.kind == Relay) && m.cancelled(), m)
	return o.outranked()
}

func (o *owner) holdsPlainTurn() bool {
	return o.hooks.plain && o.hooks.inTurn() && !o.paused && !o.gone() && !o.isAgent
}

// outranked says why a weaker source's word changes nothing, or "".
func (o *owner) outranked() string {
	if o.program.current.known() {
		return "the program reports its own status"
	}
	return ""
}

func (e Event) apply(t *Tracker, m *moment) string {
	o := t.front
	if !o.isAgent {
		return "no agent is in front"
	}
	switch {
	case e.Child != "":
	case e.Step == Submit:
		o.housekeepingAt, o.promptAt, o.title.stale = time.Time{}, m.now, false
	case e.Step == Tidy && !o.hooks.prompted:
		o.housekeepingAt = m.now
	case e.Step == Open && t.status.Attention == api.AttentionNone:
		t.closing = ""
	case e.Step == Finish && !o.turn.open && t.status.Outcome == api.OutcomeFinished && m.within(lateReason, o.turn.closedAt):
		// The program's own report has overtaken the hook that holds its last message.
		t.status.LastMessage, t.closing = cmp.Or(e.Text, t.status.LastMessage), cmp.Or(summary(e.Text), t.closing)
	}
	return o.hooks.take(e, o.rules, m)
}

func (s Title) apply(t *Tracker, m *moment) string {
	o := t.front
	if !o.isAgent {
		return "no agent is in front"
	}
	if s.State == api.StateUnknown {
		// A title that is emptied at rest, as for a restart, does not hand the terminal back to guesses.
		if !o.title.progress && o.title.state != api.StateIdle {
			o.title = titleWitness{}
		}
		return "the title shows no state"
	}
	o.title.progress = false
	o.title.take(s.State, o.rules, m)
	return o.outranked()
}

func (p Progress) apply(t *Tracker, m *moment) string {
	o := t.author(p.From, m)
	if o.kind == Viewer {
		return "editors and pagers show nothing"
	}
	if dropped := o.title.takeProgress(p.Code, o.rules, m); dropped != "" {
		return dropped
	}
	return o.outranked()
}

func (a Alert) apply(t *Tracker, m *moment) string {
	switch o := t.front; {
	case o.hasReported() || t.speaker != nil && t.speaker != o && t.speaker.turn.open:
		return "guesses are dropped once a program reports"
	case o.kind == Viewer:
		return "editors and pagers show nothing"
	case a.Text == "" && m.within(complaintWindow, m.keyAt) && (m.lastKey != input.Submit || !o.guess.armed):
		return "a bell right after a key"
	case a.Text == "" && o.kind == Agent && !o.guess.armed && !o.guess.working:
		return "a bell from an agent that was given nothing to do"
	case !o.guess.alert.exists():
		o.guess.alert = ending{api.OutcomeFinished, summary(a.Text), "the program called for attention", m.now}
	}
	return ""
}

func (c CommandEnd) apply(t *Tracker, m *moment) string {
	if t.front.kind != Prompt && t.front.kind != Command {
		return "the mark is not the shell's"
	}
	t.endCommand(outcomeOf(c.Code), c.Code, m)
	return ""
}

func (k Keys) apply(t *Tracker, m *moment) string {
	pressed := k.Class
	if pressed == input.Report {
		return "not a key"
	}
	if string(k.Bytes) == "\x1b" && m.menuOpen && t.status.State != api.StateBlocked {
		pressed, m.menuOpen = input.Move, false
	}
	line := m.press(pressed, k.Bytes, m.now)
	if t.status.State == api.StateBlocked {
		// An answer is no prompt, nor the start of one.
		line, m.typed, m.menuOpen = "", "", false
	}
	t.front.press(pressed, line, m)
	if pressed == input.Submit {
		t.moveOn()
	}
	return ""
}

func (Output) apply(_ *Tracker, m *moment) string {
	m.noteOutput(m.now)
	return ""
}

func (k Tick) apply(t *Tracker, m *moment) string {
	if k.Screen == nil {
		return ""
	}
	question, dialogs := findQuestion(k.Screen), t.front.dialogs
	dialogs.look(k.Screen, t.front.rules)
	vanished := m.question != "" && question == "" || len(dialogs.shown) < len(t.front.dialogs.shown)
	if m.mayBeRepainting(vanished && t.status.State == api.StateBlocked) {
		m.lookedAt, m.unseen = m.now, true
		return ""
	}
	if m.question == "" {
		m.questionAt = m.now
	} else if question != "" && question != m.question && m.answeredSince(latest(m.questionAt, m.nextQuestionAt)) {
		m.nextQuestionAt = m.now
	}
	m.hinted = offersInterrupt(k.Screen)
	t.front.guess.look(k.Screen, question, m)
	t.front.dialogs = dialogs
	m.question, m.lookedAt, m.unseen = question, m.now, false
	return ""
}

func (f Focus) apply(t *Tracker, _ *moment) string {
	if t.focused = bool(f); t.focused {
		t.status.Attention = api.AttentionNone
	}
	return ""
}

func (k Mark) apply(t *Tracker, _ *moment) string {
	t.status.Attention = api.Attention(k)
	return ""
}

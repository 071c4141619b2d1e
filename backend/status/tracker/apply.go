package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// Why a signal is dropped.
const (
	noAgent  = "no agent is in front"
	inViewer = "editors and pagers show nothing"
)

func (f Front) apply(t *Tracker) string {
	p := t.admit(f.PID)
	if p != t.front {
		// A line that Ctrl-C cut short will never report its end.
		if f.Kind == Shell && t.front.kind == Command && t.within(shutdownWindow, t.cancelAt) {
			p.forgetReports()
		}
		// Time away from the terminal does not count as silence.
		p.title.frameAt, p.hooks.activeAt = t.now, t.now
	}
	if p != t.front || p.kind != f.Kind {
		t.front.forgetGuess()
	}
	if p.isAgent && f.Rules == nil { // the agent behind a relay has gone
		p.forgetReports()
	}
	p.name, p.kind, p.paused = f.Name, f.Kind, false
	p.rules, p.isAgent = cmp.Or(f.Rules, &Rules{}), f.Rules != nil
	t.front = p
	t.command.follow(f, t.now)
	return ""
}

func (e Exit) apply(t *Tracker) string {
	if p := t.find(e.PID); p != nil {
		p.goneAt = earliest(p.goneAt, t.now)
	}
	return ""
}

func (h Hangup) apply(t *Tracker) string {
	for len(t.processes) > 0 {
		t.remove(t.processes[0], h.Code == 0)
	}
	t.endCommand(outcomeOf(h.Code), h.Code)
	t.hungUp = true
	return ""
}

func (s Pause) apply(t *Tracker) string {
	if p := t.find(s.PID); p != nil {
		p.paused = s.Paused
	}
	return ""
}

func (s Program) apply(t *Tracker) string {
	p, report := t.author(s.From), s.Report
	if p.rules.Correct != nil {
		report = p.rules.Correct(report, t.cancelledAround(t.now))
	}
	// A terminal has one set of records, so a shell's do not outlive another program's.
	for _, other := range t.processes {
		if other != p && other.kind == Shell && other.program.verdict.known() {
			other.program, other.ending = programSource{}, Verdict{}
		}
	}
	take := p.program.take
	if p.rules.OwnWork != nil {
		take = p.shared.take
	}
	isBack := p.followSignOff(report)
	dropped := take(report, t.facts(p))
	if isBack {
		p.ending = Verdict{}
	}
	if !p.program.clearedAt.IsZero() && p.kind != Agent {
		p.forgetReports()
	}
	return dropped
}

func (s Plain) apply(t *Tracker) string {
	if s.State != api.PlainBusy && s.State != api.PlainIdle && s.State != api.PlainAwaiting {
		return "no such state"
	}
	// Plain reports have one voice: the one that began a turn keeps it, whoever ends it.
	p := t.author(s.From)
	if at := slices.IndexFunc(t.processes, (*process).hasPlainTurn); at >= 0 && !p.isAgent {
		p = t.processes[at]
	}
	// From a remote agent's hooks, an interrupt can only arrive as idle.
	interrupted := (p.isAgent || p.kind == Relay) && t.cancelledAround(t.now)
	p.hooks.takePlain(s.State, interrupted, t.facts(p))
	return p.outranked()
}

func (p *process) hasPlainTurn() bool {
	return p.hooks.plain && p.hooksInTurn() && !p.paused && !p.gone() && !p.isAgent
}

// outranked says why a weaker source's word changes nothing now, or "". The word is noted all the same.
func (p *process) outranked() string {
	if p.program.verdict.known() {
		return "the program reports its own status"
	}
	return ""
}

func (e Event) apply(t *Tracker) string {
	p := t.front
	if p.rules.TurnsOverlap {
		e = p.hooks.sortOverlapping(e, p.turn)
	}
	switch {
	case !p.isAgent:
		return noAgent
	case e.Step == Unload:
		p.hooks = hookSource{}
		p.shared.takeOver(t.facts(p))
		return ""
	case e.Child != "":
	case e.Step == Submit:
		p.housekeepingAt, p.promptAt = time.Time{}, t.now
		p.title.stale = false
	case e.Step == Tidy && !p.hooks.prompted:
		p.housekeepingAt, p.isHousekeepingUnsure = t.now, false
	case e.Step == Open && t.status.Attention == api.AttentionNone:
		t.restDetail = ""
	case e.Step == Finish && !p.turn.open && t.status.Outcome == api.OutcomeFinished:
		// The program's own report has overtaken the hook that holds its last message.
		t.status.LastMessage = cmp.Or(e.Text, t.status.LastMessage)
		t.restDetail = cmp.Or(asDetail(e.Text), t.restDetail)
	}
	if p.rules.OwnWork != nil {
		p.program = programSource{}
	}
	return p.hooks.take(e, t.facts(p))
}

func (s Title) apply(t *Tracker) string {
	p := t.front
	if !p.isAgent {
		return noAgent
	}
	if s.State == api.StateUnknown {
		// A title with no state ends work or a request, but leaves rest in place:
		// one that is emptied for a restart must not hand the terminal back to guesses.
		if !p.title.progress && p.title.state != api.StateIdle {
			p.forgetTitle()
		}
		return "the title shows no state"
	}
	p.title.progress = false
	p.title.take(s.State, t.facts(p))
	return p.outranked()
}

func (s Progress) apply(t *Tracker) string {
	p := t.author(s.From)
	if p.kind == Viewer {
		return inViewer
	}
	return cmp.Or(p.title.takeProgress(s.Code, t.facts(p)), p.outranked())
}

func (a Alert) apply(t *Tracker) string {
	switch p := t.front; {
	case p.hasReported() || t.speaker != nil && t.speaker != p && t.speaker.turn.open:
		return "guesses are dropped once a program reports"
	case p.kind == Viewer:
		return inViewer
	case a.Text == "" && t.within(reactionWindow, t.keyAt) && (t.lastKey != input.Submit || !p.guess.armed):
		return "a bell right after a key"
	case a.Text == "" && p.kind == Agent && !p.guess.armed:
		return "a bell from an agent that was given nothing to do"
	case !p.ending.known():
		p.ending = ending(api.SourceGuess, api.OutcomeFinished, "the program called for attention", a.Text, t.now)
	}
	return ""
}

func (c CommandEnd) apply(t *Tracker) string {
	t.endCommand(outcomeOf(c.Code), c.Code)
	return ""
}

func (k Keys) apply(t *Tracker) string {
	isAsking := t.status.State == api.StateBlocked
	if k.Class == input.Report {
		return "not a key"
	}
	if string(k.Bytes) == "\x1b" && t.line.menuOpen && !isAsking { // it only closes the menu
		k.Class, t.line.menuOpen = input.Move, false
	}
	// Esc at a request may open a box for the reason. The Enter that closes it completes the refusal.
	endsRefusal := isAsking && t.status.Source == api.SourceGuess && t.lastKey == input.Cancel && k.Class == input.Submit
	submitted := t.press(k.Class, k.Bytes)
	if endsRefusal {
		t.cancelAt = t.now
	}
	if isAsking { // an answer is no prompt, nor the start of one
		submitted, t.line = typedLine{}, typedLine{}
	}
	t.front.press(k, submitted, t.facts(t.front))
	if k.Class == input.Submit {
		t.forgetLastProgram()
	}
	return ""
}

func (Output) apply(t *Tracker) string {
	t.noteOutput()
	// No look may follow, and a dialog from before must not count when it is next expected.
	if p := t.front; !t.facts(p).watchesScreen() {
		p.screen.dialogs, p.screen.failure = nil, ""
	}
	return ""
}

func (k Tick) apply(t *Tracker) string {
	if k.Screen != nil {
		t.look(*k.Screen)
	}
	return ""
}

func (f Focus) apply(t *Tracker) string {
	if t.focused = bool(f); t.focused {
		t.status.Attention = api.AttentionNone
	}
	return ""
}

func (a SetAttention) apply(t *Tracker) string {
	t.status.Attention = api.Attention(a)
	return ""
}

func (Consumed) apply(t *Tracker) string {
	if t.status.Attention == api.AttentionFinished {
		t.status.Attention = api.AttentionNone
	}
	return ""
}

func (c CutOff) apply(t *Tracker) string {
	t.recordUnreported(ending(api.SourceProcess, api.OutcomeFailed, "the work was cut off", c.Reason, t.now), c.Silent)
	return ""
}

func (c ClosedPane) apply(t *Tracker) string {
	t.recordUnreported(ending(api.SourceProcess, c.Outcome, "a tmux pane closed after this turn", c.Detail, t.now), true)
	return ""
}

func (Retry) apply(t *Tracker) string {
	if t.speaker != nil || t.status.Outcome != api.OutcomeFailed {
		return "nothing is marked as cut off"
	}
	t.status.Outcome, t.status.Attention = api.OutcomeNone, api.AttentionNone
	t.forgetLastProgram()
	return ""
}

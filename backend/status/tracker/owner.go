package tracker

import (
	"cmp"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

const (
	// signOffGrace is how long an agent that has cleared its status may take to exit.
	signOffGrace = time.Second
	// quitWindow is how long after the user's key an exit is the user's doing.
	quitWindow = 5 * time.Second
	// housekeepingWindow is how long after a slash command its work may start.
	housekeepingWindow = 5 * time.Second
	// falseStart outlasts the flicker of work when a conversation opens.
	falseStart = 600 * time.Millisecond
	// queueGrace is how long an agent may take to start on a queued prompt.
	queueGrace = 2500 * time.Millisecond
	// remoteStall is how long a remote agent can be silent at work. Its death cannot be seen.
	remoteStall = time.Minute
)

// owner is one process with all that it has said. Whatever the order of
// signals, all of it ends with the process.
type owner struct {
	pid  int
	name string
	kind Kind
	// rules is never nil; isAgent says whether it is a provider's.
	rules   *Rules
	isAgent bool
	paused  bool
	// goneAt is when the process ended. It lingers, since its last output may still be unread.
	goneAt time.Time

	witnesses
	// signOffAt is when the program cleared its status.
	signOffAt time.Time
	// housekeepingAt is when the user last asked for work that needs no announcement.
	housekeepingAt time.Time
	// promptAt is the last prompt, and stirredAt the start of work that none explains.
	promptAt, stirredAt time.Time
	// keyAt is the user's last key that could have made the program quit.
	keyAt time.Time

	turn        turn
	hasFinished bool
	// lastRequest is the detail of the request that closed last, at answeredAt.
	lastRequest string
	answeredAt  time.Time
	// shown is the owner's last verdict that the tracker took.
	shown verdict
}

// witnesses are the sources of a verdict, strongest first.
type witnesses struct {
	program programWitness
	hooks   hookWitness
	title   titleWitness
	dialogs dialogWitness
	guess   guessWitness
}

// turn is the account that keeps one turn to one chime, however many witnesses report it.
type turn struct {
	// number is the terminal's count of turns when this one last stood.
	number             int
	open               bool
	openedAt, closedAt time.Time
	// queued is set by a prompt typed during the turn, which has waited for it since restedAt.
	queued   bool
	restedAt time.Time
	// asked is set once the current request has been announced, and announced once the ending has.
	asked, announced bool
	// askedAt is when the newest request that has been accounted for was made.
	askedAt time.Time
}

func newOwner(pid int) *owner { return &owner{pid: pid, kind: Command, rules: &Rules{}} }

func (o *owner) gone() bool { return !o.goneAt.IsZero() }

// reported returns the word of the strongest source that is not a guess.
func (o *owner) reported(m *moment) verdict {
	if !o.signOffAt.IsZero() {
		if o.kind == Agent && !m.passed(o.signOffAt, signOffGrace) {
			held := o.shown
			held.outcome = ""
			return held
		}
		o.witnesses, o.signOffAt = witnesses{}, time.Time{}
	}
	if o.kind == Relay && o.isAgent && o.shown.state == api.StateWorking &&
		m.passed(latest(m.outputAt, o.turn.openedAt), remoteStall) {
		o.witnesses = witnesses{}
	}
	if o.program.current.known() {
		return o.program.verdict(&o.hooks, o.rules, m)
	}
	o.title.age(o.rules, o.kind, m)
	if o.hooks.inTurn() {
		return o.hooks.verdict(&o.title, o.rules, o.turn.open, m)
	}
	if v := o.title.verdict(m); v.active() || !o.hooks.heard {
		return v
	}
	return verdict{state: api.StateIdle, source: api.SourceHook, rule: "no turn is under way"}
}

// hasReported tells whether guesses are dropped.
func (o *owner) hasReported() bool {
	return o.program.current.known() || o.hooks.heard || o.title.state != ""
}

// believed returns the verdict on the program in front, guesses and screen rules included.
func (o *owner) believed(m *moment) verdict {
	v := o.reported(m)
	if !v.known() {
		v = o.guess.verdict(o.kind, m)
	}
	return o.dialogs.review(o.awaitQueue(o.awaitStart(v, m), m), o, m)
}

// awaitStart doubts work that no prompt explains, until it has lasted.
func (o *owner) awaitStart(v verdict, m *moment) verdict {
	if !o.rules.FalseStarts || v.state != api.StateWorking || o.turn.open || m.within(housekeepingWindow, o.promptAt) {
		o.stirredAt = time.Time{}
		return v
	}
	if o.stirredAt = earliest(o.stirredAt, m.now); m.passed(o.stirredAt, falseStart) {
		return v
	}
	return verdict{state: api.StateIdle, source: v.source, rule: "this may be a false start"}
}

// awaitQueue keeps a turn open across the gap before a prompt that the user typed during it.
func (o *owner) awaitQueue(v verdict, m *moment) verdict {
	if v.outcome != api.OutcomeFinished || v.source == api.SourceProgram || !o.turn.queued {
		o.turn.queued, o.turn.restedAt = o.turn.queued && o.turn.restedAt.IsZero(), time.Time{}
		return v
	}
	if o.turn.restedAt = earliest(o.turn.restedAt, m.now); m.passed(o.turn.restedAt, queueGrace) {
		return v
	}
	return verdict{state: api.StateWorking, source: v.source, rule: "a queued prompt may follow"}
}

func (o *owner) press(pressed input.Class, line string, m *moment) {
	// Neither the Enter that starts a turn nor an answer explains an exit.
	if pressed == input.Cancel || o.shown.state == api.StateWorking || pressed == input.Text && o.turn.open {
		o.keyAt = m.now
	}
	if pressed == input.Submit {
		o.housekeepingAt, o.turn.announced = time.Time{}, false
		if !o.turn.open && isHousekeeping(line) {
			o.housekeepingAt = m.now
		} else if line != "" {
			o.promptAt, o.turn.queued = m.now, o.shown.state == api.StateWorking && o.isAgent
		}
	}
	o.hooks.press(pressed, m.now)
	o.guess.press(pressed, o.kind, m)
}

func (o *owner) keepsHouse() bool {
	return !o.housekeepingAt.IsZero() && o.turn.openedAt.Sub(o.housekeepingAt) < housekeepingWindow
}

// settle tells every witness that the turn has been accounted for, so that none ends it again.
func (o *owner) settle() {
	o.program.ending, o.dialogs.lookAt = ending{}, time.Time{}
	o.housekeepingAt, o.promptAt = time.Time{}, time.Time{}
	o.hooks = hookWitness{heard: o.hooks.heard, plain: o.hooks.plain}
	o.title.settle()
	o.guess.settle()
}

// lastWord is the verdict on a process that has ended.
func (o *owner) lastWord(cleanExit bool) verdict {
	pending := o.program.ending
	if o.shown.source != api.SourceProgram {
		pending = cmp.Or(pending, o.hooks.ending, o.hooks.trouble, o.title.ending)
	}
	v := pending.verdict(api.SourceProcess)
	v.rule = "the program exited"
	byUser := o.keyAt.After(o.turn.openedAt) && o.goneAt.Sub(o.keyAt) < quitWindow
	switch {
	case o.paused:
		v.outcome, v.detail = "", ""
	case pending.exists() && len(o.hooks.children) == 0:
	case o.isAgent && o.turn.open && !cleanExit && !byUser && !o.keepsHouse():
		v.outcome, v.detail, v.rule = api.OutcomeFailed, o.name+" ended in the middle of a turn", "the agent died mid-turn"
	default:
		v.outcome, v.detail = "", ""
	}
	return v
}

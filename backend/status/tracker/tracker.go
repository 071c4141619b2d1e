// Package tracker decides what a terminal's dot shows. A Tracker's next state
// depends only on its state, one signal and the time: it does no I/O, reads no
// clock and knows no particular agent.
//
// Everything that a process has said is kept with that process, its owner, and
// ends with it. Each source is a witness of its owner. After every signal the
// strongest witness of the owner in front gives a verdict, and one account
// (ledger.go) turns the verdicts into turns, attention and notifications.
package tracker

import (
	"slices"
	"time"

	"heed/backend/api"
)

const (
	// linger is how long a process's last output may take to be read after its exit.
	linger = 200 * time.Millisecond
	// maxOwners bounds the processes that are remembered: suspended jobs, shells and scripts.
	maxOwners = 32
)

// Status is the tracker's view of a terminal.
type Status struct {
	api.Activity
	StateSince time.Time
	// Turn counts the turns begun, and Outcome tells how the latest ended.
	Turn    int
	Outcome api.Outcome
	// LastMessage is the whole of what the agent last said, where it tells.
	LastMessage string
	Subagents   int
	// Rule names what decided the state.
	Rule string
}

// Result is what came of one signal.
type Result struct {
	// Dropped says why the signal was not used, or is empty.
	Dropped string
	// Announce is set when the user, who is not watching, should be called.
	Announce api.Attention
}

// Tracker holds one terminal's status.
type Tracker struct {
	// LongCommand is how long an ordinary command must run to be announced; 0 is never.
	LongCommand time.Duration

	senses  senses
	command commandLine
	// owners holds the live processes that have been in front or have spoken, oldest first.
	owners []*owner
	front  *owner
	ledger
	hungUp         bool
	wakeAt, lookAt time.Time
}

// New returns a tracker that knows nothing yet.
func New(now time.Time) *Tracker {
	unknown := api.Activity{State: api.StateUnknown, Attention: api.AttentionNone, Source: api.SourceNone, ChangedAt: now}
	return &Tracker{
		front:  &owner{rules: &Rules{}},
		ledger: ledger{status: Status{Activity: unknown, StateSince: now, Outcome: api.OutcomeNone}},
	}
}

// Status returns the status after the last signal.
func (t *Tracker) Status() Status { return t.status }

// Deadline returns when the next Tick is due, or the zero time if none is.
func (t *Tracker) Deadline() time.Time { return earliest(t.wakeAt, t.lookAt) }

// WantsScreen reports whether a Tick at this time must carry the screen.
func (t *Tracker) WantsScreen(now time.Time) bool { return !t.lookAt.IsZero() && !now.Before(t.lookAt) }

// Apply takes one signal. Times must not go backwards.
func (t *Tracker) Apply(signal Signal, now time.Time) Result {
	m := &moment{senses: &t.senses, now: now}
	before := t.status.Activity
	dropped := "the terminal's program has exited"
	if !t.hungUp || isFromUser(signal) {
		dropped = signal.apply(t, m)
	}
	t.resolve(m)
	t.wakeAt, t.lookAt = m.wakeAt, m.lookAt
	if t.status.State != before.State {
		t.status.StateSince = now
	}
	if t.status.Activity != before {
		t.status.ChangedAt = now
	}
	// Another owner's new work may have cleared the attention in the same step.
	if m.announce != t.status.Attention {
		m.announce = ""
	}
	return Result{Dropped: dropped, Announce: m.announce}
}

func isFromUser(signal Signal) bool {
	switch signal.(type) {
	case Focus, Mark:
		return true
	}
	return false
}

func (t *Tracker) resolve(m *moment) {
	t.bury(m, false, func(o *owner) bool { return o.gone() && m.passed(o.goneAt, linger) })
	if !t.command.endedAt.IsZero() && m.passed(t.command.endedAt, promptGrace) {
		t.endCommand(api.OutcomeEnded, 0, m)
	}
	speaker, v := t.choose(m)
	t.enter(speaker, v, m)
	if speaker != nil && v.source != api.SourceGuess && v.active() {
		t.command.exempt = true
	}
}

// choose picks the one owner whose verdict stands, or none.
func (t *Tracker) choose(m *moment) (*owner, verdict) {
	if last := t.speaker; last != nil && last.gone() {
		if v := last.reported(m); v.known() {
			return last, v
		}
		return last, last.shown
	}
	front := t.front
	if front.reported(m).known() && !front.paused {
		return front, front.believed(m)
	}
	// A shell or a script keeps its word while others have the terminal. An agent does not.
	var resting *owner
	for _, o := range slices.Backward(t.owners) {
		if o == front || o.paused || o.isAgent {
			continue
		}
		if v := o.reported(m); v.active() || v.known() && o.turn.open {
			return o, v
		} else if v.known() && resting == nil {
			resting = o
		}
	}
	if v := front.believed(m); v.known() && !front.paused {
		return front, v
	}
	if resting != nil {
		return resting, resting.reported(m)
	}
	return nil, verdict{}
}

// bury gives the last word on the owners that are over, and forgets them.
func (t *Tracker) bury(m *moment, cleanExit bool, isOver func(*owner) bool) {
	t.owners = slices.DeleteFunc(t.owners, func(o *owner) bool {
		if !isOver(o) {
			return false
		}
		o.goneAt = earliest(o.goneAt, m.now)
		t.depart(o, o.lastWord(cleanExit), m)
		if o == t.front {
			t.front = &owner{rules: &Rules{}}
		}
		return true
	})
}

func (t *Tracker) endCommand(outcome api.Outcome, code int, m *moment) {
	if news := t.command.end(outcome, code, t.LongCommand, m); news.exists() && !m.within(shutdownWindow, t.calledAt) {
		t.remark(news, m)
	}
}

func (t *Tracker) find(pid int) *owner {
	if at := slices.IndexFunc(t.owners, func(o *owner) bool { return o.pid == pid }); at >= 0 {
		return t.owners[at]
	}
	return nil
}

// admit returns a process's owner, making room for a new one if need be.
func (t *Tracker) admit(pid int, m *moment) *owner {
	if o := t.find(pid); o != nil {
		return o
	}
	if len(t.owners) >= maxOwners {
		oldest := t.owners[slices.IndexFunc(t.owners, func(o *owner) bool { return o != t.front && o != t.speaker })]
		t.bury(m, true, func(o *owner) bool { return o == oldest })
	}
	o := newOwner(pid)
	t.owners = append(t.owners, o)
	return o
}

// author returns the owner of a report. What seems to come from a shell just
// after a speaker's exit is that speaker's last output.
func (t *Tracker) author(pid int, m *moment) *owner {
	o := t.admit(pid, m)
	if last := t.speaker; o.kind == Prompt && last != nil && last.gone() && (last.isAgent || last.hasReported()) {
		return last
	}
	return o
}

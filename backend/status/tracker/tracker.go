// Package tracker decides what a terminal's dot shows. It does no I/O, reads no
// clock and knows no particular agent: the same signals at the same times give the same status.
//
// What a process has said, through any source, is kept with that process and ends
// with it. Apply takes each signal through four steps:
//
//  1. The signal is noted (apply.go).
//  2. What is due by now is forgotten or carried out (advance.go).
//  3. The rules in table.go give a verdict, and change nothing (decide.go).
//  4. The verdict opens or closes a turn, and may call the user (turns.go).
//
// Start reading at table.go.
package tracker

import (
	"slices"
	"time"

	"heed/backend/api"
)

// maxProcesses bounds those that are remembered: suspended jobs, shells and scripts.
const maxProcesses = 32

// Status is what the tracker says of a terminal.
type Status struct {
	api.Activity
	StateSince time.Time
	// Turn counts the turns begun, and Outcome tells how the latest ended.
	Turn    int
	Outcome api.Outcome
	// StartedAt is when the latest turn began. Unlike Turn, it tells a terminal's turns apart across a reboot.
	StartedAt time.Time
	// EndedAt is when a turn last finished or failed.
	EndedAt time.Time
	// WasHousekeeping is set once the latest turn has ended, if it followed what looked like a housekeeping command.
	WasHousekeeping bool
	// MayBeHousekeeping is set if that turn counts as finished only because its slash command is not known for sure.
	MayBeHousekeeping bool
	// Request is the whole of what the agent asks, with its line breaks, while it is blocked and has told.
	Request string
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

	terminal
	turns
	command commandLine
	// processes holds the live ones that have been in front or have reported, oldest first. front is never nil.
	processes []*process
	front     *process
	hungUp    bool
	wakeAt    time.Time
}

// New returns a tracker that knows nothing yet.
func New(now time.Time) *Tracker {
	t := &Tracker{front: newProcess(0, Shell)}
	t.status = Status{StateSince: now, Outcome: api.OutcomeNone}
	t.status.Activity = api.Activity{State: api.StateUnknown, Attention: api.AttentionNone, Source: api.SourceNone, ChangedAt: now}
	return t
}

// Status returns the status after the last signal.
func (t *Tracker) Status() Status { return t.status }

// Deadline returns when the next Tick is due, or the zero time if none is.
func (t *Tracker) Deadline() time.Time { return t.wakeAt }

// WantsScreen reports whether a Tick at this time must carry the screen.
func (t *Tracker) WantsScreen(now time.Time) bool {
	return t.hasUnreadScreen() && !t.wakeAt.IsZero() && !now.Before(t.wakeAt)
}

// Apply takes one signal. Times must not go backwards.
func (t *Tracker) Apply(signal Signal, now time.Time) Result {
	before := t.status.Activity
	t.now, t.announce = now, ""
	if !t.hasUnreadScreen() {
		t.knownAt = now
	}

	result := Result{Dropped: t.note(signal)}
	t.advance()
	decided := t.decide()
	t.record(decided)

	if t.wakeAt = earliest(decided.wakeAt, earliest(t.nextTimeout(), t.nextLook())); !t.wakeAt.IsZero() {
		t.wakeAt = latest(t.wakeAt, now)
	}
	if t.status.State != before.State {
		t.status.StateSince = now
	}
	if t.status.Activity != before {
		t.status.ChangedAt = now
	}
	// Another process's new work may have cleared the attention in the same step.
	if t.announce == t.status.Attention {
		result.Announce = t.announce
	}
	return result
}

// note returns why the signal was dropped, or "".
func (t *Tracker) note(signal Signal) string {
	switch signal.(type) {
	case Focus, SetAttention, Consumed:
	default:
		if t.hungUp {
			return "the terminal's program has exited"
		}
	}
	return signal.apply(t)
}

// facts are those of a process as the dot last showed it.
func (t *Tracker) facts(p *process) Facts { return Facts{p.shown, p, &t.terminal} }

func (t *Tracker) find(pid int) *process {
	if at := slices.IndexFunc(t.processes, func(p *process) bool { return p.pid == pid }); at >= 0 {
		return t.processes[at]
	}
	return nil
}

// admit returns a process, making room for a new one if need be.
func (t *Tracker) admit(pid int) *process {
	if p := t.find(pid); p != nil {
		return p
	}
	if len(t.processes) >= maxProcesses {
		oldest := slices.IndexFunc(t.processes, func(p *process) bool { return p != t.front && p != t.speaker })
		t.remove(t.processes[oldest], true)
	}
	p := newProcess(pid, Command)
	t.processes = append(t.processes, p)
	return p
}

// author returns whose report this is. What seems to come from a shell just
// after the speaker's exit is that speaker's last output.
func (t *Tracker) author(pid int) *process {
	p := t.admit(pid)
	if last := t.speaker; p.kind == Shell && last != nil && last.gone() && (last.isAgent || last.hasReported()) {
		return last
	}
	return p
}

// remove closes the turn of a process that has ended, and forgets it.
func (t *Tracker) remove(p *process, cleanExit bool) {
	p.goneAt = earliest(p.goneAt, t.now)
	if p == t.speaker {
		t.recordExit(p.exitVerdict(cleanExit))
	}
	if p == t.front {
		t.front = newProcess(0, Shell)
	}
	t.processes = slices.DeleteFunc(t.processes, func(other *process) bool { return other == p })
}

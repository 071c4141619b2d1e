package resume

import (
	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/typing"
	"heed/backend/status/monitor"
	"heed/backend/status/tracker"
)

// Offers takes up or declines what one terminal has on offer. It takes the entry's lock itself,
// and calls the monitor only without that lock, since the monitor calls back with each change.
type Offers struct {
	state   *State
	lock    facts.Lock
	typer   *typing.Typer
	monitor *monitor.Monitor
}

// NewOffers acts on state, which lock covers.
func NewOffers(state *State, lock facts.Lock, typer *typing.Typer, monitor *monitor.Monitor) *Offers {
	return &Offers{state: state, lock: lock, typer: typer, monitor: monitor}
}

// DeclineResume drops the offer to resume, and the warning about a resumed agent.
func (o *Offers) DeclineResume() { o.lock.Update(o.state.conversations.decline) }

// DeclineRerun drops the line on offer, also one that still waits for the prompt.
func (o *Offers) DeclineRerun() { o.lock.Update(o.state.commands.decline) }

// Complete adds what a caller saw of an agent while it ran to an offer that an earlier Heed saved without it.
func (o *Offers) Complete(seen api.ResumeIfSure) {
	var cutOff string
	o.lock.Update(func() { cutOff = o.state.conversations.completeOffer(seen) })
	if cutOff != "" {
		o.monitor.Tell(tracker.CutOff{Reason: cutOff, Silent: true}, "restored as failed")
	}
}

// refusal says why no line can be typed, or is nil. It needs the entry's lock.
func (o *Offers) refusal() error { return o.state.slot.Refusal(o.typer.IsCanonical()) }

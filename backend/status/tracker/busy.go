package tracker

import (
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/screentext"
)

// Some agents end a subagent's turn with the same hook as their own, or work with no hook at all.
// Their Rules.Busy says what work looks like on the screen, and no turn ends while it shows.

// screenShowsWork names the rule that a Busy screen brings in.
const screenShowsWork = "the screen shows work"

// busyFacts is what Rules.Busy and Rules.Ready last matched.
type busyFacts struct {
	// state is working, idle, or empty if neither matched.
	state api.State
	// leftAt is when the screen stopped showing work.
	leftAt time.Time
}

func (b busyFacts) next(rules *Rules, shown screentext.Screen, now time.Time) busyFacts {
	if rules.Busy == nil {
		return busyFacts{}
	}
	next := busyFacts{leftAt: b.leftAt}
	switch lines := strings.Join(shown.Lines, "\n"); {
	case rules.Busy().MatchString(lines):
		return busyFacts{state: api.StateWorking}
	case rules.Ready != nil && rules.Ready().MatchString(lines):
		next.state = api.StateIdle
	}
	if b.state == api.StateWorking {
		next.leftAt = now
	}
	return next
}

// followBusy takes back two doubts that guesses have, once the screen plainly shows work.
func (t *Tracker) followBusy(last screenFacts) {
	p := t.front
	if p.screen.busy.state != api.StateWorking || len(p.screen.dialogs) > 0 {
		return
	}
	// An Esc that only closed a dialog has not stopped the turn.
	if leftAt := p.screen.dialogLeftAt; t.cancelAt.Before(leftAt) && !t.within(redrawDelay, leftAt) {
		t.cancelAt = time.Time{}
	}
	// A turn that the agent begins by itself is announced like any other.
	if last.busy.state != api.StateWorking && !p.turn.open {
		p.guess.announced = false
	}
}

// FinishAtRest is a rule for an agent with Rules.Ready whose turn can end with no hook. It
// guesses that the turn is over once the prompt box has stood still, with no sign of work, for delay.
func FinishAtRest(delay time.Duration) Rule {
	stillSince := func(f Facts) time.Time { return latest(f.outputAt, f.hooks.activeAt) }
	return Rule{
		Name: "the screen came to rest with no hook",
		Applies: func(f Facts) bool {
			return f.hooksSayWorking() && f.Subagents() == 0 && f.screen.busy.state == api.StateIdle
		},
		From:  func(f Facts) time.Time { return stillSince(f).Add(delay) },
		Gives: func(f Facts) Verdict { return ending(api.SourceGuess, api.OutcomeFinished, "", "", stillSince(f)) },
	}
}

var busyRules = []Rule{{
	Name:    screenShowsWork,
	Applies: func(f Facts) bool { return f.State == api.StateIdle && f.rules.Busy != nil },
	Until: func(f Facts) time.Time {
		if f.screen.busy.state == api.StateWorking {
			return f.outputAt.Add(childSilence)
		}
		return when(f.turn.open, f.screen.busy.leftAt, restGrace) // the next step's spinner may be about to show
	},
	Gives: func(f Facts) Verdict {
		if f.endedBy(api.SourceHook) {
			return Verdict{State: api.StateWorking, Source: api.SourceHook}
		}
		return Verdict{State: api.StateWorking, Source: api.SourceGuess}
	},
}, {
	Name: "the screen no longer shows work",
	Applies: func(f Facts) bool {
		isPrompted := !f.promptAt.IsZero() && !f.cancelledAround(f.screen.busy.leftAt)
		return f.State == api.StateIdle && f.Outcome == "" && f.shown.Rule == screenShowsWork && isPrompted
	},
	Gives: func(f Facts) Verdict {
		return ending(api.SourceGuess, api.OutcomeFinished, "", "", f.screen.busy.leftAt)
	},
}}

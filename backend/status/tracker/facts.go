package tracker

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

// Facts is what a rule may ask: the verdict so far, the process that it is about, and the terminal.
// Outside the table, the verdict is the one that the dot last showed.
// The exported methods are for the rules in an agent's own file.
type Facts struct {
	Verdict
	*process
	*terminal
}

// Shown is what the dot last showed for this process.
func (f Facts) Shown() api.State { return f.shown.State }

// TurnOpen reports whether the dot has shown work that has not ended.
func (f Facts) TurnOpen() bool { return f.turn.open }

// BeforeFirstTurn reports whether the agent is at rest, and has yet to finish or fail a turn.
func (f Facts) BeforeFirstTurn() bool {
	return f.State == api.StateIdle && !f.turn.open && !f.hasFinished
}

// PromptAt is when the user submitted the prompt whose turn has not ended, or zero.
func (f Facts) PromptAt() time.Time { return f.promptAt }

// Prompted reports whether a hook has said that the user's prompt began this turn.
func (f Facts) Prompted() bool { return f.hooks.prompted }

// LastKey returns the user's last key, and when it came.
func (f Facts) LastKey() (input.Class, time.Time) { return f.lastKey, f.keyAt }

// Cancelled reports whether the user pressed Esc or Ctrl-C just before the verdict, or since.
func (f Facts) Cancelled() bool { return f.cancelledAround(f.At) }

// JustAnswered reports whether a request is still on show, or was closed just before the verdict.
func (f Facts) JustAnswered() bool {
	return f.Shown() == api.StateBlocked || f.At.Sub(f.answeredAt) < redrawDelay
}

// Title is the state that the title shows, or "".
func (f Facts) Title() api.State { return f.title.says() }

// TitleSince is when the title began to show its state.
func (f Facts) TitleSince() time.Time { return f.title.since }

// Subagents counts those that the hooks say are at work.
func (f Facts) Subagents() int { return len(f.hooks.children) }

// HadSubagent reports whether one has ended during the turn that is open.
func (f Facts) HadSubagent() bool { return f.turn.open && f.hooks.childStopAt.After(f.turn.openedAt) }

// Request is the newest request that a hook has reported and nothing has answered, or the zero value.
func (f Facts) Request() Verdict { return f.hooks.openRequest() }

// ReportedFailure is the program's last error, unless it has said done or idle since. Otherwise it is the zero value.
func (f Facts) ReportedFailure() Verdict { return f.program.failure }

// WaitForSubagents keeps a turn open after its agent has finished.
func WaitForSubagents(Facts) Verdict {
	return Verdict{State: api.StateWorking, Source: api.SourceHook, Rule: "a subagent still works", Detail: "Waiting for a subagent"}
}

// hooksSayWorking reports whether the verdict so far is the hooks' work, and not a request or a status report.
func (f Facts) hooksSayWorking() bool { return f.known() && f.Verdict == f.hooks.work }

// wasStoppedByHook reports whether a hook has ended the turn with no finish, which leaves nothing to ask.
func (f Facts) wasStoppedByHook() bool {
	return f.endedBy(api.SourceHook) && f.ending.Outcome != api.OutcomeFinished && f.Subagents() == 0
}

// goesByOutput reports whether only keys and output can tell that the agent has stopped.
func (f Facts) goesByOutput() bool { return f.rules.SilentKeys && f.Title() == "" }

// keyMayHaveStopped reports whether a key may have ended the turn, and the output has not long outlived it.
func (f Facts) keyMayHaveStopped() bool {
	stopAt := f.hooks.keys.stopAt
	return !stopAt.IsZero() && f.outputAt.Sub(stopAt) <= survival
}

// quietAt is when the output will have stopped for a while. On a busy machine a
// working agent pauses too, but then its screen still says how to interrupt it.
func (f Facts) quietAt(since time.Time, pause time.Duration) time.Time {
	if f.screen.hinted && !f.lookedAt.Before(f.outputAt) {
		pause = stall
	}
	return latest(since, f.outputAt).Add(pause)
}

// afterglowEndsAt is how long output puts off a finish that a hook has reported.
func (f Facts) afterglowEndsAt() time.Time {
	quietAt := f.quietAt(time.Time{}, stillness)
	if f.screen.hinted {
		return quietAt
	}
	return earliest(quietAt, f.At.Add(maxAfterglow))
}

// mayHideError picks the endings that could be an error, or lack an error's reason.
func (f Facts) mayHideError() bool {
	switch {
	case f.State != api.StateIdle:
		return false
	case f.rules.FailureLine == nil: // what errors look like in general is too weak to overrule more than a guess
		return f.FinishedBy(api.SourceGuess)
	case f.Outcome == api.OutcomeFailed:
		return f.Detail == ""
	case f.Outcome == "": // a spinner that stood still has expired
		return f.turn.open && f.Source == api.SourceGuess
	}
	return f.FinishedBy(api.SourceTitle) || f.FinishedBy(api.SourceGuess) || f.Unexplained && f.Outcome == api.OutcomeFinished
}

// mayHideDialog picks the endings that a request could take the place of.
func (f Facts) mayHideDialog() bool {
	return (f.Outcome == api.OutcomeFinished || f.State == api.StateIdle && f.Source == api.SourceTitle) && f.expectsDialog()
}

func (f Facts) expectsDialog() bool { return slices.ContainsFunc(f.rules.Dialogs, f.expects) }

func (f Facts) expects(dialog Dialog) bool { return dialog.When(f) }

func (f Facts) openDialog() Verdict {
	at := slices.IndexFunc(f.screen.dialogs, f.expects)
	if at < 0 {
		return Verdict{}
	}
	v := blockedByScreen(f.screen.dialogs[at].Detail, time.Time{})
	v.Rule = "screen rule " + f.screen.dialogs[at].Name
	return v
}

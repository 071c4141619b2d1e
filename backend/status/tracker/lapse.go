package tracker

import (
	"strings"
	"time"

	"heed/backend/api"
)

// A newer release of an agent may rename its events, or change what its plugins are told, so that
// it reports its start and then nothing of use. This file notices that, and leaves the dot to guesses.

// hooksNeverEnded names the rule after which the hooks count as unheard.
const hooksNeverEnded = "the screen went still, and no hook has ever ended a turn"

// expectReport notes a submitted line. Commands, and lines for the agent's shell, need start no turn.
func (p *process) expectReport(submitted typedLine) {
	isPrompt := submitted.start != "" && !strings.ContainsAny(submitted.start[:1], "/!")
	p.expectsReport = isPrompt && p.isAgent && p.hasReported() && !p.turn.open
	if p.expectsReport {
		p.guess = guessSource{}
	}
}

// awaitsReport reports whether a recent prompt has yet to be reported as work. A title that shows the state needs no help.
func (f Facts) awaitsReport() bool {
	return f.expectsReport && !f.turn.open && f.Title() == "" && f.within(lapseWatch, f.promptAt)
}

// reportsLapseAt is when to give up on an agent that plainly works, or asks, and has not said so. It is zero if never.
func reportsLapseAt(f Facts) time.Time {
	lapseAt := f.promptAt.Add(lapseDelay)
	isPlain := f.screen.hinted || f.screen.question != "" || f.guess.wideAt.After(lapseAt)
	return when(f.awaitsReport() && f.guess.working && isPlain, lapseAt, 0)
}

// lapse keeps the guess, which has followed the turn from its start. The next report ends the guessing.
func (f Facts) lapse() {
	f.program, f.hooks = programSource{}, hookSource{}
	f.expectsReport = false
}

// mayNeverEnd reports whether hooks that have never ended a turn say working, of an agent whose animation may have stopped.
func (f Facts) mayNeverEnd() bool {
	return f.hooksSayWorking() && !f.hooks.endsTurns && f.isAgent && f.Title() == "" && f.animatedAt.After(f.At)
}

// unreportedEnding calls nobody if the user's key stopped the output, which may only have put the turn out of sight.
func unreportedEnding(f Facts) Verdict {
	outcome := api.OutcomeFinished
	if f.cancelledAround(f.outputAt) || f.outputAt.Sub(f.keyAt) < reactionWindow {
		outcome = api.OutcomeInterrupted
	}
	return ending(api.SourceGuess, outcome, "", "", f.now)
}

// noteMissingEnding takes the verdict with which a turn has closed.
func (h *hookSource) noteMissingEnding(v Verdict) {
	h.heard = h.heard && v.Rule != hooksNeverEnded
	h.owesEnding = !h.endsTurns && v.Unexplained && v.Outcome == api.OutcomeInterrupted
}

// restFinishesAt is when a rest counts as a finish after all, since neither a key nor a hook has explained it. It is zero if never.
func restFinishesAt(f Facts) time.Time {
	hasNoKey := f.keyAt.Before(f.turn.openedAt) || f.turn.closedAt.Sub(f.keyAt) > cancelWindow+reasonGrace
	return when(f.hooks.owesEnding && hasNoKey && !f.turn.open && !f.hooksInTurn(), f.turn.closedAt, lapseDelay)
}

// finishRest hands the dot to the title, or else to guesses.
func (f Facts) finishRest() {
	source := api.SourceGuess
	if f.Title() == api.StateIdle {
		source = api.SourceTitle
	}
	f.hooks = hookSource{}
	f.setEnding(source, ending(source, api.OutcomeFinished, "the agent came to rest, and no hook has ever ended a turn", "", f.now))
}

package tracker

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/screentext"
	"heed/backend/terminal/input"
)

// sustainedSteps changes of the screen, none more than stepGap after the last, count as work.
// A change counts twice while the screen says how to interrupt the program.
const sustainedSteps = 3

// guessSource follows the screen of a program that reports nothing.
type guessSource struct {
	// armed is set by a line submitted to the program, and cleared when the user types the next.
	armed, working bool
	// rested is set once a turn has ended, and announced once one has finished for the current line.
	rested, announced bool
	// The current run of changes has so many steps, the last at lastAt. At wideAt more than a spinner last changed.
	steps          int
	lastAt, wideAt time.Time
	motion         screentext.Motion
}

func (g *guessSource) press(class input.Class, f Facts) {
	switch {
	case g.working || f.screen.question != "":
	case class == input.Submit:
		g.armed = f.kind != Shell && f.kind != Viewer
		g.steps, g.announced = 0, false
	case !f.screen.hinted:
		g.armed = false
	}
}

func (g *guessSource) look(shown screentext.Screen, f Facts, wasAsking bool) {
	moved, wide := g.motion.Take(shown, f.screen.hinted)
	if f.screen.hinted && f.within(guessQuiet, f.promptAt) {
		g.armed = true // the user may have typed on before the work showed
	}
	switch {
	case wasAsking || f.screen.question != "":
		// What follows an answer has to prove itself anew: a denial is followed by nothing.
		g.beginRun(f.now)
		if f.screen.question == "" && f.screen.hinted {
			g.steps = 1 // an offer to interrupt in the question's place is a first sign
		}
		return
	case !moved || !g.armed || f.outputAt.Before(f.lookedAt):
		return
	case !g.working && (g.steps == 0 || !f.within(stepGap, g.lastAt)):
		g.beginRun(f.now)
	case wide:
		g.wideAt = f.now
	}
	g.steps++
	if f.screen.hinted {
		g.steps++
	}
	g.lastAt = f.now
	g.working = g.working || g.steps >= sustainedSteps
}

// hasMissedStep reports whether the last look added nothing to a run that is still too short to count as work.
func (g *guessSource) hasMissedStep(lookedAt time.Time) bool {
	sinceStep := lookedAt.Sub(g.lastAt)
	return g.armed && !g.working && g.steps > 0 && sinceStep > 0 && sinceStep < stepGap
}

func (g *guessSource) beginRun(now time.Time) {
	g.steps = 0
	g.lastAt, g.wideAt = now, now
}

func (g *guessSource) wasCancelled(f Facts) bool { return g.lastAt.Sub(f.cancelAt) < cancelWindow }

func (g *guessSource) isOrnament() bool { return g.lastAt.Sub(g.wideAt) >= maxSpinning }

// guessEndsAt is when a guessed turn is over, unless the screen changes again.
func guessEndsAt(f Facts) time.Time {
	switch g := &f.guess; {
	case g.isOrnament():
		return g.lastAt
	case g.wasCancelled(f):
		return latest(g.lastAt, f.cancelAt).Add(stepGap)
	case f.screen.hinted:
		return g.lastAt.Add(hintedQuiet)
	case f.keepsHouse() && !f.isHousekeepingUnsure: // its end calls nobody, so there is less to be sure of
		return g.lastAt.Add(stepGap)
	default:
		return g.lastAt.Add(guessQuiet)
	}
}

func guessedEnding(f Facts) Verdict {
	g, outcome := &f.guess, api.OutcomeInterrupted
	// Work that stops as soon as it has counted was a slow redraw.
	if g.steps > sustainedSteps && !g.isOrnament() && !g.wasCancelled(f) {
		outcome = api.OutcomeFinished
	}
	return ending(api.SourceGuess, outcome, "", "", guessEndsAt(f))
}

// closeTurn notes that the turn has ended with a verdict.
func (g *guessSource) closeTurn(v Verdict) {
	g.armed = g.armed && !g.isOrnament()
	g.rested = g.rested || v.Source == api.SourceGuess
	g.announced = g.announced || v.FinishedBy(api.SourceGuess)
	g.working, g.steps = false, 0
}

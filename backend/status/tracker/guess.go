package tracker

import (
	"hash/fnv"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

const (
	// sustainedSteps changes of the screen, none more than stepGap after the last, count as work.
	sustainedSteps = 3
	stepGap        = 1200 * time.Millisecond
	// guessQuiet without a change ends a guessed turn. After a key that cancels, stepGap does.
	guessQuiet = 2 * time.Second
	// hintedQuiet takes its place while the screen offers a way to interrupt: the program may only be slow.
	hintedQuiet = 10 * time.Second
	// minGuessedTurn tells a turn from a slow redraw.
	minGuessedTurn = 600 * time.Millisecond
	// maxSpinning ends a guess that only a spinner has kept up: it may be an ornament.
	maxSpinning = 10 * time.Minute
	// questionDelay tells a question from text that scrolls past.
	questionDelay = 350 * time.Millisecond
	// alertDelay lets the question that a bell calls to appear.
	alertDelay = 500 * time.Millisecond
	// ornamentRows is the most rows that a clock, a spinner or a blinking cursor changes.
	ornamentRows = 2
)

// guessWitness reads the screen of a program that reports nothing.
type guessWitness struct {
	// armed is set by a line submitted to the program, and cleared when the user types the next.
	armed, working bool
	// rested is set once a turn has ended. encore marks further work for the same line, which is not announced again.
	rested, encore bool
	// The current run of changes has steps of them, from firstAt to lastAt, with the last wide one at wideAt.
	steps                   int
	firstAt, lastAt, wideAt time.Time

	// rows holds a hash of each row at the last look.
	rows []uint64
	// frames and shapes hold the last two different screens, with and without their digits.
	frames, shapes [2]uint64

	alert  ending
	ending ending
}

func (g *guessWitness) press(pressed input.Class, kind Kind, m *moment) {
	switch {
	case g.working || m.question != "":
	case pressed == input.Submit:
		g.armed, g.rested = kind != Prompt && kind != Viewer, g.rested && kind != Prompt
		g.steps, g.encore = 0, false
	case !m.hinted:
		g.armed = false
	}
}

// look takes a new reading, while the moment still holds the last one.
func (g *guessWitness) look(screen *Screen, question string, m *moment) {
	moved, wide := g.compare(screen.Lines, m.hinted)
	switch {
	case question != "" || m.question != "":
		// What follows an answer has to prove itself anew: a denial is followed by nothing.
		g.steps, g.firstAt, g.lastAt, g.wideAt = 0, m.now, m.now, m.now
		return
	case !moved || !g.armed || m.outputAt.Before(m.lookedAt):
		return
	case !g.working && (g.steps == 0 || m.now.Sub(g.lastAt) > stepGap):
		g.steps, g.firstAt, g.wideAt = 0, m.now, m.now
	case wide:
		g.wideAt = m.now
	}
	g.steps, g.lastAt = g.steps+1, m.now
	if !g.working && g.steps >= sustainedSteps {
		g.working, g.ending = true, ending{}
	}
}

// compare reports whether the screen has moved on. Going back and forth between
// two pictures is a blink, and a change of digits in a row or two is a clock,
// unless it runs beside an offer to interrupt.
func (g *guessWitness) compare(lines []string, hinted bool) (moved, wide bool) {
	const prime = 1099511628211
	var frame, shape uint64
	rows, changed := make([]uint64, len(lines)), 0
	for i, line := range lines {
		text := []byte(line)
		rows[i] = hash(text)
		if i >= len(g.rows) || g.rows[i] != rows[i] {
			changed++
		}
		frame = frame*prime + rows[i]
		shape = shape*prime + hash(slices.DeleteFunc(text, func(b byte) bool { return b >= '0' && b <= '9' || b == ' ' }))
	}
	g.rows = rows
	newFrame, newShape := remember(&g.frames, frame), remember(&g.shapes, shape)
	wide = changed > ornamentRows
	return newShape || newFrame && (wide || hinted), wide
}

func hash(text []byte) uint64 {
	sum := fnv.New64a()
	sum.Write(text)
	return sum.Sum64()
}

// remember reports whether a value differs from the last two different ones.
func remember(recent *[2]uint64, value uint64) bool {
	isNew := value != recent[0] && value != recent[1]
	if value != recent[0] {
		*recent = [2]uint64{value, recent[0]}
	}
	return isNew
}

func (g *guessWitness) verdict(kind Kind, m *moment) verdict {
	if kind == Viewer {
		return verdict{}
	}
	g.watch(kind, m)
	g.age(m)
	v := verdict{source: api.SourceGuess}
	switch {
	case kind != Prompt && m.question != "" && m.passed(m.questionAt, questionDelay):
		v.state, v.rule, v.detail = api.StateBlocked, "the screen asks a question", m.question
		v.askedAt = m.nextQuestionAt
	case g.working:
		v.state, v.rule = api.StateWorking, "the screen keeps changing after a submitted line"
	case g.ending.exists():
		v = g.ending.verdict(api.SourceGuess)
		v.muted = g.encore
	case g.rested || kind == Agent:
		v.state, v.rule = api.StateIdle, "the screen is still"
	}
	return v
}

// watch spares a flood the cost of being read: a command that nobody talks to can only ask once it pauses.
func (g *guessWitness) watch(kind Kind, m *moment) {
	if kind != Prompt && m.unseen && (g.armed || kind == Agent || m.question != "" || m.passed(m.outputAt, lookInterval)) {
		m.watchScreen()
	}
}

func (g *guessWitness) age(m *moment) {
	cancelled := !m.cancelAt.IsZero() && g.lastAt.Sub(m.cancelAt) < cancelWindow
	over := ending{api.OutcomeInterrupted, "", "the screen went still", m.now}
	switch {
	case m.question != "":
		g.alert = ending{}
		return
	case g.alert.exists() && m.passed(g.alert.at, alertDelay):
		over = g.alert
	case !g.working:
		return
	case cancelled && m.passed(latest(g.lastAt, m.cancelAt), stepGap):
	case m.passed(g.wideAt, maxSpinning):
		g.armed = false
	case !m.passed(g.lastAt, guessQuiet) || m.hinted && !m.passed(g.lastAt, hintedQuiet):
		return
	case g.steps > sustainedSteps && g.lastAt.Sub(g.firstAt) >= minGuessedTurn:
		over.outcome = api.OutcomeFinished
	}
	g.working, g.rested, g.steps, g.alert, g.ending = false, true, 0, ending{}, over
}

// settle notes that the turn has been accounted for.
func (g *guessWitness) settle() {
	g.encore = g.encore || g.ending.outcome == api.OutcomeFinished
	g.working, g.ending, g.alert = false, ending{}, ending{}
}

package tracker

import "time"

// Every duration that the tracker uses is here, apart from those in an agent's own file.

// Processes.
const (
	// linger is how long a process's last output may take to be read after its exit.
	linger = 200 * time.Millisecond
	// signOffGrace is how long an agent that has cleared its status may take to exit.
	signOffGrace = time.Second
	// promptGrace tells a shell back at its prompt from one between two commands of a line.
	promptGrace = 250 * time.Millisecond
	// remoteStall is how long a remote agent can be silent at work. Its death cannot be seen.
	remoteStall = time.Minute
)

// How long after a key something still counts as the key's effect.
const (
	// echoDelay is for output that only echoes the key.
	echoDelay = 60 * time.Millisecond
	// redrawDelay is for a dialog to leave the screen.
	redrawDelay = 250 * time.Millisecond
	// reactionWindow is for a bell that complains of the key, or a command that ends on it.
	reactionWindow = time.Second
	// cancelWindow is for an agent to stop after Esc or Ctrl-C.
	cancelWindow = 3 * time.Second
	// claimWindow is for a prompt's turn to be reported, among those of other terminals.
	claimWindow = 3 * time.Second
	// quitWindow is for an agent to exit.
	quitWindow = 5 * time.Second
	// housekeepingWindow is for a slash command's work to start.
	housekeepingWindow = 5 * time.Second
	// shutdownWindow is for a command to stop after Ctrl-C, or after it has called the user.
	shutdownWindow = 10 * time.Second
)

// How long the end of a turn waits for something that would change it.
const (
	// paintDelay is for a dialog or an error to be drawn.
	paintDelay = 150 * time.Millisecond
	// restGrace is for a title at rest to show work again.
	restGrace = 400 * time.Millisecond
	// reasonGrace is for the hook that explains a stop.
	reasonGrace = 700 * time.Millisecond
	// followUpGrace is for an agent to pick up its subagent's result.
	followUpGrace = 1500 * time.Millisecond
	// queueGrace is for an agent to start on a queued prompt.
	queueGrace = 2500 * time.Millisecond
	// lateOutcome is for the hook that comes after all, when the turn has been taken for interrupted.
	lateOutcome = 5 * time.Second
	// maxAfterglow is for the output to stop, unless the screen says how to interrupt the agent.
	maxAfterglow = 10 * time.Second
)

// What silence means from an agent with hooks.
const (
	// stillness is longer than the gaps in a working agent's animation.
	stillness = 900 * time.Millisecond
	// tidyStillness takes its place in housekeeping, whose end calls nobody.
	tidyStillness = 600 * time.Millisecond
	// unexplainedStillness takes its place where no key was seen. It outlasts a clock that ticks each second.
	unexplainedStillness = 1300 * time.Millisecond
	// retryStillness allows for the pause before a retry.
	retryStillness = 3500 * time.Millisecond
	// survival is how long output must go on after a key to show that the key stopped nothing.
	survival = 5 * time.Second
	// stall is how long an agent that animates its work can be silent and still be believed.
	stall = 20 * time.Second
	// lapseDelay is how long an agent can work on a prompt without a report, and lapseWatch how long its screen is watched for that.
	lapseDelay = 3 * time.Second
	lapseWatch = 15 * time.Second
	// childSilence is how long a subagent may go without an event. One that dies of an error sends none.
	childSilence = 15 * time.Minute
	// childEnrolment is how long a new subagent may be missing from its parent's list.
	childEnrolment = 3 * time.Second
)

// Titles and progress reports.
const (
	// minTurn tells a turn from a flicker of the title.
	minTurn = 500 * time.Millisecond
	// spinnerLife is several times the slowest spinner's frame, which is a second.
	spinnerLife = 4 * time.Second
	// progressLife ends a progress report that a command left behind at a prompt.
	progressLife = 15 * time.Second
)

// The screen.
const (
	// lookInterval spaces the readings of a changing screen. It is no multiple of a common spinner's period.
	lookInterval = 230 * time.Millisecond
	// secondLook takes its place when work may have begun and no change was seen: a pulse shows each frame twice.
	secondLook = 70 * time.Millisecond
	// questionDelay tells a question from text that scrolls past.
	questionDelay = 350 * time.Millisecond
	// alertDelay gives the question that a bell calls to the time to appear.
	alertDelay = 500 * time.Millisecond
	// repaint is how long a program may take between clearing its screen and drawing it again.
	repaint = time.Second
	// stepGap is the longest pause between two changes of the screen that belong together.
	stepGap = 1200 * time.Millisecond
	// guessQuiet without a change ends a guessed turn.
	guessQuiet = 2 * time.Second
	// hintedQuiet takes its place while the screen says how to interrupt: the program may only be slow.
	hintedQuiet = 10 * time.Second
	// maxSpinning ends a guess that only a spinner has kept up: it may be an ornament.
	maxSpinning = 10 * time.Minute
)

// earliest ignores zero times.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

package tracker

import "time"

// A tmux pane also takes keys that Heed never sees: from a client in another terminal, or from a script.
// Where no hook tells what such a key did, the screen does, by showing work or the prompt box again.

// KeysMayBeUnseen is set for a terminal that others can type into.
func (t *Tracker) KeysMayBeUnseen(may bool) { t.keysMayBeUnseen = may }

// needsScreenForKeys reports whether only the screen could tell of a denial or an interrupt.
func (f Facts) needsScreenForKeys() bool {
	return f.keysMayBeUnseen && f.goesByOutput() && (f.hooks.work.known() || f.Request().known())
}

// unseenAnswerAt is when a request counts as answered, since its question has left the screen. It is zero if never.
func unseenAnswerAt(f Facts) time.Time {
	leftAt := f.screen.questionLeftAt
	// A repaint or another view hides the question too, but shows neither work nor the prompt box in its place.
	hasMovedOn := f.screen.question == "" && (f.screen.hinted || f.screen.isAtInputLine)
	return when(f.needsScreenForKeys() && f.Request().known() && hasMovedOn && leftAt.After(f.Request().At), leftAt, redrawDelay)
}

var unseenStop = Rule{
	Name: "the screen came to rest, as after a key from elsewhere",
	Applies: func(f Facts) bool {
		hasShownTurn := f.screen.turnShownAt.After(f.At)
		showsRest := f.screen.isAtInputLine && !f.screen.hinted && f.screen.question == ""
		return f.needsScreenForKeys() && f.hooksSayWorking() && hasShownTurn && showsRest && !f.hooks.trouble.known()
	},
	From:  func(f Facts) time.Time { return latest(lastSignOfWork(f), f.hooks.activeAt).Add(unexplainedStillness) },
	Gives: interrupted,
}

// lastSignOfWork is the last output. But where a question gave way straight to the prompt box, with no key
// seen, a denial is likely, and a lone repaint such as a notice that expires does not speak against it.
func lastSignOfWork(f Facts) time.Time {
	leftAt := f.screen.questionLeftAt
	if leftAt.After(f.screen.turnShownAt) && leftAt.Sub(f.keyAt) > cancelWindow {
		return latest(leftAt, f.animatedAt)
	}
	return f.outputAt
}

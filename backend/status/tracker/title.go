package tracker

import (
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
)

const (
	// spinnerLife is several times the slowest spinner's frame, which is a second.
	spinnerLife = 4 * time.Second
	// progressLife ends a progress report that a command left behind at a prompt.
	progressLife = 15 * time.Second
	// blinkPause outlasts the dark phase of a blinking title. With no key that
	// could have answered, it takes blinkDoubt.
	blinkPause = 700 * time.Millisecond
	blinkDoubt = 4 * time.Second
	// minTitleTurn tells a turn from the flicker at start-up or after a denial.
	minTitleTurn = 500 * time.Millisecond
)

// titleWitness follows the state that a title, or OSC 9;4, shows.
type titleWitness struct {
	// state is empty while the title says nothing. It has held since since, and was last repeated at frameAt.
	state          api.State
	since, frameAt time.Time
	// darkAt is when a blinking request last gave way to a working frame.
	darkAt time.Time
	// stale is set when a better source ended the turn that the title still shows.
	stale bool
	// progress is set when the state came by OSC 9;4.
	progress bool
	ending   ending
}

func (w *titleWitness) says() api.State {
	if w.stale {
		return ""
	}
	return w.state
}

func (w *titleWitness) take(state api.State, rules *Rules, m *moment) {
	w.frameAt = m.now
	if rules.TitleBlinks && w.state == api.StateBlocked && state == api.StateWorking {
		w.darkAt = earliest(w.darkAt, m.now)
		return
	}
	w.darkAt = time.Time{}
	if state == w.state {
		return
	}
	w.ending = ending{}
	if state == api.StateIdle && w.says() == api.StateWorking && m.now.Sub(w.since) >= minTitleTurn && !m.cancelled() {
		w.ending = ending{api.OutcomeFinished, "", "the title went from working to rest", m.now}
	}
	w.state, w.since, w.stale = state, m.now, w.stale && state != api.StateIdle
}

// takeProgress returns why a report was dropped, or "".
func (w *titleWitness) takeProgress(code int, rules *Rules, m *moment) string {
	const removed, failed = 0, 2
	switch {
	case w.state != "" && !w.progress:
		return "the title already shows the state"
	case code == removed && w.state == "":
		return "no progress was shown"
	case code == removed || code == failed:
		wasWorking := w.says() == api.StateWorking
		w.take(api.StateIdle, rules, m)
		if code == failed && wasWorking {
			w.ending = ending{api.OutcomeFailed, "", "the progress report shows an error", m.now}
		}
	default:
		w.take(api.StateWorking, rules, m)
	}
	w.progress = true
	return ""
}

// age applies what the passing of time means for a title.
func (w *titleWitness) age(rules *Rules, kind Kind, m *moment) {
	if !w.darkAt.IsZero() {
		answered := m.keyAt.After(w.darkAt.Add(-blinkPause)) && m.lastKey != input.Move
		if answered && m.passed(w.darkAt, blinkPause) || m.passed(w.darkAt, blinkDoubt) {
			w.state, w.since, w.darkAt = api.StateWorking, w.darkAt, time.Time{}
		}
	}
	if w.state != api.StateWorking {
		return
	}
	if !w.progress && rules.TitleSpins && m.passed(w.frameAt, spinnerLife) ||
		w.progress && kind == Prompt && m.passed(w.frameAt, progressLife) {
		*w = titleWitness{}
	}
}

func (w *titleWitness) verdict(m *moment) verdict {
	switch {
	case !w.ending.exists():
		return verdict{state: w.says(), source: api.SourceTitle, rule: "the title shows it"}
	case !m.passed(w.since, restGrace):
		return verdict{state: api.StateWorking, source: api.SourceTitle, rule: "the turn may go on"}
	}
	return w.ending.verdict(api.SourceTitle)
}

// settle notes that the turn has been accounted for.
func (w *titleWitness) settle() {
	w.ending, w.stale = ending{}, w.state == api.StateWorking || w.state == api.StateBlocked
}

package tracker

import (
	"slices"
	"strings"
	"time"

	"heed/backend/api"
)

// paintDelay is how long a dialog may be drawn after the report of the turn's end.
const paintDelay = 150 * time.Millisecond

// dialogWitness applies a provider's screen rules, the one use of the screen
// that outlasts the first report.
type dialogWitness struct {
	// shown holds the rules that matched at the last look, and failure the last error line.
	shown   []Dialog
	failure string
	// lookAt is the look that the end of the turn waits for.
	lookAt time.Time
}

func (d *dialogWitness) look(screen *Screen, rules *Rules) {
	d.shown, d.failure = nil, ""
	if len(rules.Dialogs) == 0 && rules.FailureLine == nil {
		return
	}
	text := strings.Join(screen.Lines, "\n")
	for _, dialog := range rules.Dialogs {
		if dialog.Pattern.MatchString(text) {
			d.shown = append(d.shown, dialog)
		}
	}
	if rules.FailureLine != nil {
		for _, match := range rules.FailureLine.FindAllStringSubmatch(text, -1) {
			d.failure = summary(unbox(match[1]))
		}
	}
}

// review corrects a verdict by the screen. A turn's end waits for one look at
// it, so that a dialog or an error is not announced as a finish first.
func (d *dialogWitness) review(v verdict, o *owner, m *moment) verdict {
	mayHaveFailed := o.rules.FailureLine != nil && o.mayHaveFailed(v)
	if !mayHaveFailed && !slices.ContainsFunc(o.rules.Dialogs, func(dialog Dialog) bool { return o.expects(dialog, v) }) {
		*d = dialogWitness{}
		return v
	}
	m.watchScreen()
	if v.state == api.StateWorking {
		d.lookAt = time.Time{}
		// A dialog that a hook has just closed may still be on the screen.
		if !m.lookedSince(o.hooks.activeAt.Add(redrawDelay)) {
			return v
		}
	} else if o.turn.open && (v.outcome == api.OutcomeFinished || mayHaveFailed || v.source == api.SourceTitle) {
		due := m.now.Add(paintDelay)
		if v.source == api.SourceGuess {
			due = m.now // the screen has long been still
		}
		if d.lookAt = earliest(d.lookAt, due); !m.lookedSince(d.lookAt) {
			return o.shown
		}
	}
	if mayHaveFailed && d.failure != "" {
		v.outcome, v.detail, v.rule = api.OutcomeFailed, d.failure, "screen rule for errors"
		return v
	}
	if at := slices.IndexFunc(d.shown, func(dialog Dialog) bool { return o.expects(dialog, v) }); at >= 0 {
		// The dialog takes the finish's place: dismissing it leaves nothing to announce.
		o.program.ending, o.hooks.ending, o.title.ending = ending{}, ending{}, ending{}
		return verdict{state: api.StateBlocked, source: api.SourceGuess, rule: "screen rule " + d.shown[at].Name, detail: d.shown[at].Detail}
	}
	return v
}

// mayHaveFailed picks the endings that leave an error, or its reason, untold.
func (o *owner) mayHaveFailed(v verdict) bool {
	switch v.outcome {
	case api.OutcomeFailed:
		return v.detail == ""
	case api.OutcomeFinished:
		return v.source == api.SourceTitle || v.source == api.SourceGuess
	case "":
		// The source of the turn has expired, as a spinner that stands does.
		return o.turn.open && v.state == api.StateIdle && v.source == api.SourceGuess && o.shown.source == api.SourceTitle
	}
	return false
}

// expects reports whether this is an occasion for a dialog.
func (o *owner) expects(dialog Dialog, v verdict) bool {
	switch {
	case dialog.When == DuringTurn:
		return v.state == api.StateWorking && v.source != api.SourceProgram
	case v.state == api.StateWorking || v.state == api.StateBlocked:
		return false
	case dialog.When == BeforeFirstTurn:
		return !o.hasFinished && !o.turn.open
	case dialog.When == WhenTitleRests:
		return v.source == api.SourceTitle && o.turn.open
	}
	return o.hasFinished || v.outcome == api.OutcomeFinished || o.turn.asked
}

package activity

import (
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
	shown   []*Dialog
	failure string
	// endedAt is when the turn was first said to be over.
	endedAt time.Time
}

func (d *dialogWitness) look(screen *Screen, rules *Rules) {
	d.shown, d.failure = nil, ""
	if len(rules.Dialogs) == 0 && rules.FailureLine == nil {
		return
	}
	text := strings.Join(screen.Lines, "\n")
	for i := range rules.Dialogs {
		if dialog := &rules.Dialogs[i]; dialog.Pattern.MatchString(text) {
			d.shown = append(d.shown, dialog)
		}
	}
	if rules.FailureLine != nil {
		for _, match := range rules.FailureLine.FindAllStringSubmatch(text, -1) {
			d.failure = summary(match[1])
		}
	}
}

// review corrects a verdict of rest. A turn's end waits for one look at the
// screen, so that a dialog is not announced as a finish first.
func (d *dialogWitness) review(v verdict, o *owner, m *moment) verdict {
	if v.state == api.StateWorking || v.state == api.StateBlocked {
		*d = dialogWitness{}
		return v
	}
	wantsReason := v.outcome == api.OutcomeFailed && v.detail == "" && o.rules.FailureLine != nil
	if !wantsReason && !o.expectsDialog(v) {
		return v
	}
	m.watchScreen()
	if o.turn.open {
		d.endedAt = earliest(d.endedAt, m.now)
		if !m.lookedSince(d.endedAt.Add(paintDelay)) {
			return o.shown
		}
	}
	if wantsReason {
		v.detail = d.failure
		return v
	}
	for _, dialog := range d.shown {
		if o.expects(dialog, v) {
			// The dialog takes the finish's place: dismissing it leaves nothing to announce.
			o.program.ending, o.hooks.ending, o.title.ending = ending{}, ending{}, ending{}
			return verdict{state: api.StateBlocked, source: api.SourceGuess, rule: "screen rule " + dialog.Name, detail: dialog.Detail}
		}
	}
	return v
}

func (o *owner) expectsDialog(v verdict) bool {
	for i := range o.rules.Dialogs {
		if o.expects(&o.rules.Dialogs[i], v) {
			return true
		}
	}
	return false
}

func (o *owner) expects(dialog *Dialog, v verdict) bool {
	switch dialog.When {
	case BeforeFirstTurn:
		return !o.hasFinished && !o.turn.open
	case WhenTitleRests:
		return v.source == api.SourceTitle && o.turn.open
	}
	return o.hasFinished || v.outcome == api.OutcomeFinished || o.turn.asked
}

package tracker

import (
	"cmp"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/screentext"
	"heed/backend/sys/text"
	"heed/backend/terminal/input"
)

// screenFacts is what the last look at the screen showed of the process in front.
type screenFacts struct {
	// question is what the screen has asked since questionAt, in a form that many programs use: a password prompt,
	// [y/n] at the cursor, numbered choices of which one is selected, or a hint such as "enter to confirm".
	question   string
	questionAt time.Time
	// nextQuestionAt is when an answer last led to another question.
	nextQuestionAt time.Time
	// questionLeftAt is when a question last went, and turnShownAt when the screen last showed one, or how to interrupt.
	questionLeftAt, turnShownAt time.Time
	isAtInputLine               bool
	// hinted is set if the screen says how to interrupt the program.
	hinted bool
	busy   busyFacts
	// dialogs and failure are what the screen rules matched.
	dialogs []Dialog
	failure string
	// dialogLeftAt is when the last dialog left the screen.
	dialogLeftAt time.Time
	// repaintUntil is set when a question or a dialog vanishes with no key to answer it.
	repaintUntil time.Time
}

func (t *Tracker) hasUnreadScreen() bool {
	return t.unread && t.front.kind != Shell && t.front.kind != Viewer
}

// nextLook is when to read the screen though no wait ends, or zero.
func (t *Tracker) nextLook() time.Time {
	p := t.front
	switch {
	case !t.hasUnreadScreen():
		return time.Time{}
	case t.facts(p).watchesScreen():
		interval := lookInterval
		if p.guess.hasMissedStep(t.lookedAt) {
			interval = secondLook
		}
		// A dialog that has just been answered may still be on the screen.
		return latest(t.lookedAt.Add(interval), p.answeredAt.Add(lookInterval))
	case !p.hasReported():
		// This spares a flood the cost of being read: a command that nobody talks to can only ask once it pauses.
		return latest(t.outputAt, t.lookedAt).Add(lookInterval)
	}
	return time.Time{}
}

// watchesScreen reports whether the dot depends on each change of the screen.
func (f Facts) watchesScreen() bool {
	guesses := !f.hasReported() && (f.guess.armed || f.kind == Agent || f.screen.question != "")
	sortsRecords := len(f.shared.all) > 0 && !f.hasOwnHooks()
	awaitsSign := f.expectsDialog() || f.awaitsRedraw() || f.awaitsReport() || f.needsScreenForKeys()
	return guesses || f.rules.Busy != nil || sortsRecords || awaitsSign || f.held && f.screen.hinted || f.isScreenRequest()
}

// awaitsRedraw reports whether a key may have answered a request, which only the screen can confirm.
func (f Facts) awaitsRedraw() bool {
	return f.rules.SilentKeys && !f.hooks.keys.answerAt.IsZero() && f.Request().known()
}

func (t *Tracker) look(shown screentext.Screen) {
	p := t.front
	last := p.screen
	next := last
	next.question, next.hinted = shown.Question(), shown.OffersInterrupt()
	if next.question == "" && p.hooks.openRequest().known() && shown.ShowsPartOfDialog() {
		next.question = screentext.UnnamedQuestion
	}
	next.isAtInputLine = shown.IsAtInputLine()
	next.busy = last.busy.next(p.rules, shown, t.now)
	next.hinted = next.hinted || next.busy.state == api.StateWorking
	next.dialogs, next.failure = p.rules.match(shown)
	if next.failure == "" && (p.rules.FailureLine == nil || !p.hasReported()) {
		next.failure = shown.Failure()
	}

	if last.question == "" {
		next.questionAt = t.now
	} else if next.question != "" && next.question != last.question && t.answeredSince(latest(last.questionAt, last.nextQuestionAt)) {
		next.nextQuestionAt = t.now
	}
	if last.question != "" && next.question == "" {
		next.questionLeftAt = t.now
	}
	if next.hinted || next.question != "" {
		next.turnShownAt = t.now
	}
	vanished := last.question != "" && next.question == "" || len(next.dialogs) < len(last.dialogs)
	if len(last.dialogs) > 0 && len(next.dialogs) == 0 {
		next.dialogLeftAt = t.now
	}
	wasAnswered := t.lastKey != input.Move && t.within(cancelWindow, t.keyAt) && t.keyAt.After(t.status.StateSince)
	if vanished && !wasAnswered {
		next.repaintUntil = t.now.Add(repaint)
	}

	p.screen = next
	t.followBusy(last)
	if p.rules.OwnWork != nil {
		p.shared.look(p.rules.OwnWork().MatchString(strings.Join(shown.Lines, "\n")), t.facts(p))
	}
	p.guess.look(shown, t.facts(p), last.question != "")
	t.unread, t.lookedAt, t.knownAt = false, t.now, t.now
}

func (r *Rules) match(shown screentext.Screen) (dialogs []Dialog, failure string) {
	lines := strings.Join(shown.Lines, "\n")
	for _, dialog := range r.Dialogs {
		if match := dialog.Pattern().FindStringSubmatch(lines); match != nil {
			if at := dialog.Pattern().SubexpIndex("detail"); at >= 0 {
				dialog.Detail = cmp.Or(joinRows(match[at]), dialog.Detail)
			}
			dialogs = append(dialogs, dialog)
		}
	}
	if r.FailureLine == nil {
		return dialogs, ""
	}
	for _, match := range r.FailureLine().FindAllStringSubmatch(lines, -1) {
		failure = text.Unbox(strings.Join(match[1:], ""))
	}
	return dialogs, failure
}

// joinRows makes one line of a part of the screen.
func joinRows(rows string) string {
	var words []string
	for row := range strings.SplitSeq(rows, "\n") {
		words = append(words, strings.Fields(text.Unbox(row))...)
	}
	return strings.Join(words, " ")
}

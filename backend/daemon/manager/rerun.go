package manager

import (
	"errors"
	"time"

	"heed/backend/activity"
	"heed/backend/refusal"
)

// waitNotice is how long a line waits for the prompt before the user is shown that it does.
const waitNotice = 2 * time.Second

// rerunOffer is a command line that the user can have the shell run. Its fields are as in api.Terminal.
type rerunOffer struct{ line, doubt, unsent string }

// runLine carries out an errand. If that fails, the terminal is marked and makes the offer.
func (e *Entry) runLine(task *errand, offer rerunOffer) {
	if task.sent { // the shell got it as an argument
		return
	}
	notice := time.AfterFunc(waitNotice, func() {
		e.update(Change{}, func() {
			if e.errand == task && !task.sent {
				e.rerun = rerunOffer{line: offer.line, unsent: errNoPrompt.Error()}
			}
		})
	})
	defer notice.Stop()
	task.prepare = func(*errand) error { e.rerun = rerunOffer{}; return nil }
	err := e.carryOut(task)
	isLost := err != nil && !errors.Is(err, errWithdrawn)
	if isLost {
		// First, or for a moment the terminal would seem at rest and well.
		e.Monitor.Tell(activity.CutOff{Reason: "Not run, because " + err.Error()}, "a line was not run")
	}
	status := e.Monitor.Status()
	e.update(Change{}, func() {
		if isLost {
			e.status.Activity, e.status.Outcome = status.Activity, status.Outcome
			e.rerun, e.rerun.unsent = offer, err.Error()
		}
		if err != nil || task.hold {
			e.finish(task)
		}
	})
}

// Rerun has the shell run the line on offer. One in doubt is only put at the prompt.
func (e *Entry) Rerun() (err error) {
	var offer rerunOffer
	var task *errand
	e.update(Change{}, func() {
		offer = e.rerun
		if offer.line == "" {
			err = refusal.Conflict("%q has no command to run again", e.view.Title)
		} else if obstacle := e.obstacle(); obstacle != nil {
			err = refusal.Conflict("the command was not run in %q, because %w", e.view.Title, obstacle)
		} else {
			task, e.rerun = &errand{line: offer.line, hold: offer.doubt != ""}, rerunOffer{}
			e.begin(task)
		}
	})
	if err != nil {
		return err
	}
	e.Monitor.Tell(activity.Retry{}, "")
	go e.runLine(task, offer)
	return nil
}

// DeclineRerun drops the line on offer, also one that still waits for the prompt.
func (e *Entry) DeclineRerun() {
	e.update(Change{}, func() {
		if e.rerun.unsent != "" && e.errand != nil && !e.errand.sent {
			e.errand = nil
		}
		e.rerun = rerunOffer{}
	})
}

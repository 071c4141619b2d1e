package resume

import (
	"errors"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/session/typing"
	"heed/backend/status/tracker"
)

// waitNotice is how long a line waits for the prompt before the user is shown that it does.
const waitNotice = 2 * time.Second

// Rerun has the shell run the line on offer. One in doubt is only put at the prompt.
func (o *Offers) Rerun() error {
	var attempt *Attempt
	var err error
	o.lock.Update(func() { attempt, err = o.beginRerun() })
	if err != nil {
		return err
	}
	o.monitor.Tell(tracker.Retry{}, "")
	go o.Run(attempt)
	return nil
}

// beginRerun needs the entry's lock.
func (o *Offers) beginRerun() (*Attempt, error) {
	commands, title := &o.state.commands, o.state.terminal.Published.Title
	if commands.offer.Line == "" {
		return nil, apierr.Conflict("%q has no command to run again", title)
	}
	if err := o.refusal(); err != nil {
		return nil, apierr.Conflict("the command was not run in %q, because %w", title, err)
	}
	return commands.begin(commands.offer), nil
}

// Run carries out an attempt, and may take long. If it fails, the terminal is marked as failed and offers the command.
func (o *Offers) Run(attempt *Attempt) {
	notice := time.AfterFunc(waitNotice, func() { o.showWaiting(attempt) })
	defer notice.Stop()
	line, err := o.typer.Type(attempt.request)
	if err == nil && !line.Hold {
		err = o.typer.AwaitStart(attempt.request)
	}
	if err != nil && !errors.Is(err, typing.ErrWithdrawn) {
		o.showFailure(attempt, err)
	} else if err != nil || line.Hold {
		o.lock.Update(func() { o.state.slot.Drop(attempt.request) })
	}
}

func (o *Offers) showWaiting(attempt *Attempt) {
	o.lock.Update(func() {
		if o.state.slot.Holds(attempt.request) && o.state.slot.IsWaiting() {
			o.state.commands.offerUnsent(attempt.command, typing.ErrNoPrompt)
		}
	})
}

// showFailure publishes the failed mark no later than the end of the attempt. Otherwise
// the terminal would seem at rest and well for a moment, and `heed wait` would succeed.
func (o *Offers) showFailure(attempt *Attempt, cause error) {
	o.monitor.Tell(tracker.CutOff{Reason: "Not run, because " + cause.Error()}, "a line was not run")
	marked := o.monitor.Status() // the monitor's own call with this status may still be on its way
	o.lock.Update(func() {
		status := &o.state.terminal.Status
		status.Activity, status.Outcome = marked.Activity, marked.Outcome
		o.state.commands.offerUnsent(attempt.command, cause)
		o.state.slot.Drop(attempt.request)
	})
}

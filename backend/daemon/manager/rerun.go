package manager

import (
	"errors"
	"time"

	"heed/backend/activity"
	"heed/backend/origin"
	"heed/backend/prompt"
	"heed/backend/refusal"
	"heed/backend/shellword"
)

// waitNotice is how long a line waits for the prompt before the user is shown that it does.
const waitNotice = 2 * time.Second

// Command is a line that the user can have the shell run. It is part of a stored format.
type Command struct {
	Line string `json:"line"`
	// Cwd is where it must run, or empty for anywhere.
	Cwd string `json:"cwd,omitempty"`
	// Doubt and Unsent are as RerunDoubt and Unsent in api.Terminal.
	Doubt  string `json:"doubt,omitempty"`
	Unsent string `json:"unsent,omitempty"`
}

// command is the one to offer if the terminal's programs end now, or nil. The caller holds the lock.
func (e *Entry) command() *Command {
	running := Command{Line: e.runningLine(), Cwd: e.lineFolder}
	if !e.launch.isShell {
		running = Command{Line: shellword.Join(e.launch.argv...), Cwd: e.launch.folder}
	}
	switch {
	case e.errand != nil && !e.errand.sent && e.errand.offer.Line != "":
		waiting := e.errand.offer
		waiting.Unsent = errNoPrompt.Error()
		return &waiting
	case running.Line == "" || e.exitCode != nil || origin.IsJobControl(running.Line):
		if offered := e.rerun; offered.Line != "" {
			return &offered
		}
		return nil
	case prompt.IsSetUp(running.Line):
		running.Doubt = "the worktree's set-up command was cut off, and this line starts it anew: " + origin.Cite(e.launch.env[prompt.SetUpVariable])
	case e.resuming != nil || e.run != nil && e.run.leftAt.IsZero() && e.run.conversation() != nil:
		return nil // Resume is for that
	case e.status.Agent != nil && !e.status.ConversationEmpty:
		running.Doubt = "it may give " + e.status.Agent.Name + " its first prompt again"
	case e.changes.latest != "":
		running.Doubt = "it ran after " + e.changes.latest + ", which has not run in this shell"
	}
	return &running
}

func (e *Entry) errandFor(offer Command) *errand {
	return &errand{offer: offer, line: offer.Line, hold: offer.Doubt != "", prepare: func(task *errand) error {
		if e.rerun = (Command{}); offer.Cwd != "" && offer.Cwd != e.view.Cwd {
			task.line = origin.InFolder(offer.Cwd, offer.Line)
		}
		return nil
	}}
}

// runLine carries out an errand. If that fails, the terminal is marked and makes the offer.
func (e *Entry) runLine(task *errand) {
	offer := task.offer
	if task.sent { // the shell got it as an argument
		return
	}
	notice := time.AfterFunc(waitNotice, func() {
		e.update(Change{}, func() {
			if e.errand == task && !task.sent {
				e.rerun = offer
				e.rerun.Unsent = errNoPrompt.Error()
			}
		})
	})
	defer notice.Stop()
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
			e.rerun, e.rerun.Unsent = offer, err.Error()
		}
		if err != nil || task.hold {
			e.finish(task)
		}
	})
}

// Rerun has the shell run the line on offer. One in doubt is only put at the prompt.
func (e *Entry) Rerun() (err error) {
	var task *errand
	e.update(Change{}, func() {
		offer := e.rerun
		if offer.Line == "" {
			err = refusal.Conflict("%q has no command to run again", e.view.Title)
		} else if obstacle := e.obstacle(); obstacle != nil {
			err = refusal.Conflict("the command was not run in %q, because %w", e.view.Title, obstacle)
		} else {
			task, e.rerun = e.errandFor(offer), Command{}
			e.begin(task)
		}
	})
	if err != nil {
		return err
	}
	e.Monitor.Tell(activity.Retry{}, "")
	go e.runLine(task)
	return nil
}

// DeclineRerun drops the line on offer, also one that still waits for the prompt.
func (e *Entry) DeclineRerun() {
	e.update(Change{}, func() {
		if e.rerun.Unsent != "" && e.errand != nil && !e.errand.sent {
			e.errand = nil
		}
		e.rerun = Command{}
	})
}

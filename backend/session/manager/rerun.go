package manager

import (
	"cmp"
	"errors"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/status/tracker"
	"heed/backend/sys/shellword"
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
	// Environment is what the shell was when the line began. It is nil for one that has not run.
	Environment *invocation.Environment `json:"environment,omitempty"`
}

// command is the one to offer if the terminal's programs end now, or nil. The caller holds the lock.
func (e *Entry) command() *Command {
	running := Command{Line: e.runningLine(), Cwd: e.lineFolder}
	running.Environment = e.shell.Line.Environment.For(running.Line, e.changes.first)
	if !e.launch.isShell {
		running = Command{Line: shellword.Join(e.launch.argv...), Cwd: e.launch.folder, Environment: e.launch.environment}
	}
	switch {
	case e.hasPendingLine() && e.errand.offer.Line != "":
		waiting := e.errand.offer
		waiting.Unsent = errNoPrompt.Error()
		return &waiting
	case running.Line == "" || e.exitCode != nil || invocation.IsJobControl(running.Line):
		if offered := e.rerun; offered.Line != "" {
			return &offered
		}
		return nil
	case prompt.IsSetUp(running.Line):
		running.Doubt = "the worktree's set-up command was cut off, and this line starts it anew: " + invocation.Cite(e.launch.env[prompt.SetUpVariable])
	case e.resuming != nil || e.run != nil && e.run.leftAt.IsZero() && e.run.conversation() != nil:
		return nil // Resume is for that
	case e.status.Agent != nil && !e.status.ConversationEmpty:
		running.Doubt = "it may give " + e.status.Agent.Name + " its first prompt again"
	case e.changes.setting != "" && (running.Environment == nil || !running.Environment.HasState || isOutdated(e.shell.Line)):
		running.Doubt = "it ran after " + e.changes.setting + ", which may have changed its shell"
	}
	return &running
}

// prepareRerun returns what must come before a command in the shell as it is, and any doubt. The caller holds the lock.
func (e *Entry) prepareRerun(offer Command) (exports, doubt string) {
	if offer.Environment == nil {
		return "", offer.Doubt
	}
	exports, difference := offer.Environment.RestoreIn(e.shell.Environment, offer.Line, "")
	return exports, cmp.Or(offer.Doubt, difference, e.untold())
}

// describeRerun returns the line on offer as it would run, and any doubt. The caller holds the lock.
func (e *Entry) describeRerun() (line, doubt string) {
	exports, doubt := e.prepareRerun(e.rerun)
	return exports + e.rerun.Line, doubt
}

// rerunTitle tells a tab whose command has ended from the other shells, or is "". The caller holds the lock.
func (e *Entry) rerunTitle() string {
	if e.rerun.Line == "" || e.rerun.Unsent != "" || e.status.Running {
		return ""
	}
	return invocation.Shorten(e.rerun.Line)
}

func (e *Entry) errandFor(offer Command) *errand {
	return &errand{offer: offer, line: offer.Line, prepare: func(task *errand) error {
		if e.rerun = (Command{}); offer.Cwd != "" && offer.Cwd != e.view.Cwd {
			task.line = invocation.InFolder(offer.Cwd, offer.Line)
		}
		exports, doubt := e.prepareRerun(offer)
		task.line, task.hold = exports+task.line, doubt != ""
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
		e.Monitor.Tell(tracker.CutOff{Reason: "Not run, because " + err.Error()}, "a line was not run")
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
			err = apierr.Conflict("%q has no command to run again", e.view.Title)
		} else if obstacle := e.obstacle(); obstacle != nil {
			err = apierr.Conflict("the command was not run in %q, because %w", e.view.Title, obstacle)
		} else {
			task, e.rerun = e.errandFor(offer), Command{}
			e.begin(task)
		}
	})
	if err != nil {
		return err
	}
	e.Monitor.Tell(tracker.Retry{}, "")
	go e.runLine(task)
	return nil
}

// DeclineRerun drops the line on offer, also one that still waits for the prompt.
func (e *Entry) DeclineRerun() {
	e.update(Change{}, func() {
		if e.rerun.Unsent != "" && e.hasPendingLine() {
			e.errand = nil
		}
		e.rerun = Command{}
	})
}

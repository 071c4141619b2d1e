package manager

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// observer passes what happens in a terminal to its monitor, to the entry's parts and to the subscribers.
// It never takes the manager's lock, so no terminal's keys or output wait for another terminal.
type observer struct{ *Entry }

// Output waits until the entry is listed, so that nothing a program reports goes unpublished.
func (o observer) Output(bytes int, events []vt.Event) {
	<-o.listed
	o.followPasteMode()
	o.followHeir(events)
	o.followPWD(events) // before the monitor, or a folder would be shown by its real path for a moment
	o.Monitor.Output(bytes, events)
	o.followMarks(events)
	o.followReports(events)
	o.followScreen()
	o.manager.subscribers.output(o.Entry)
}

func (o observer) Input(keys input.Keys) {
	o.followKeys(keys)
	o.followScreen()
	if keys.Origin == input.FromHeed {
		o.memos.entry.Now() // or after a crash the line would be typed again
	} else {
		o.memos.entry.Soon()
	}
	o.manager.subscribers.input(o.Entry, keys)
	o.Monitor.Input(keys)
}

func (o observer) Resizing() {
	o.memos.screen.Soon()
	o.manager.subscribers.resizing(o.Entry)
}

func (o observer) Exited(code int) {
	<-o.listed
	if o.opening.adoption != nil {
		<-o.manager.caughtUp
	}
	o.followExit(code)
}

func isMark(event vt.Event) bool { return event.Kind == vt.KeyedMark }

func (e *Entry) followMarks(events []vt.Event) {
	if !slices.ContainsFunc(events, isMark) {
		return
	}
	hasMoved := false
	e.update(func() {
		for _, event := range events {
			if isMark(event) {
				step := e.facts.Shell.Mark(event.Text)
				hasMoved = hasMoved || step.Began || step.Returned
				e.followShell(step)
			}
		}
	})
	if hasMoved {
		e.memos.entry.Now() // the shell will not say it again
	}
}

func (e *Entry) followKeys(keys input.Keys) {
	if keys.HasKey() {
		e.typer.LookForInnerPrompt(e.followShell)
	}
	canonical := e.typer.IsCanonical()
	now := time.Now()
	e.mu.Lock()
	defer e.mu.Unlock()
	if keys.Origin == input.FromHeed {
		e.slot.FollowOwnKeys()
	}
	if keys.Interrupt && e.facts.Shell.Phase == prompt.Entered {
		go e.typer.RepeatLostInterrupt(e.facts.Shell.Prompts, e.followShell)
	}
	e.resumable.FollowKeys(keys, now)
	// Keys change nothing that clients see, unless they start a line in a shell that does not mark that.
	if step := e.facts.FollowKeys(keys, canonical, now); step.Began || len(step.InnerLines) > 0 {
		e.followShell(step)
		e.publish(Change{})
	}
}

// followShell needs the entry's lock.
func (e *Entry) followShell(step prompt.Step) { e.resumable.FollowShell(step, e.ForegroundGroup) }

func (e *Entry) followStatus(change monitor.Change) {
	if change.Announce == api.AttentionNone {
		change.Announce = ""
	}
	processes := e.inspectNewAgent(change)
	e.folder.mu.Lock()
	defer e.folder.mu.Unlock()
	e.folder.follow(&change.Status, e.jobInFront(change.Status))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.followPrintedIn(e.facts.Status, change.Status)
	e.facts.Status = change.Status
	e.followShell(e.facts.Shell.FollowOtherShell(change.Status.OtherShell))
	e.resumable.FollowRealFolder(e.folder.actual)
	e.warnOfDifference(e.resumable.FollowStatus(processes, time.Now()))
	e.publish(Change{
		Announce: change.Announce, PaneCalls: e.describePanes(change.PaneCalls),
		Prompt: change.Prompt, FreshConversation: change.FreshConversation,
	})
}

// describePanes gives the terminal as it would be if it showed each of some tmux panes. It needs the entry's lock.
func (e *Entry) describePanes(panes []monitor.Status) (described []api.Terminal) {
	for _, pane := range panes {
		info := e.describe(e.info())
		info.Activity, info.Outcome, info.LimitedUntil, info.TmuxWindow = pane.Activity, pane.Outcome, pane.LimitedUntil, pane.TmuxWindow
		info.Agent, info.AgentName, info.Brief = "", "", pane.Brief()
		if pane.Agent != nil {
			info.Agent, info.AgentName = pane.Agent.ID, pane.Agent.Name
		}
		info.Title = cmp.Or(info.Name, pane.ProgramTitle, pane.TmuxWindow, info.Title)
		described = append(described, info)
	}
	return described
}

// jobInFront is the group that has the terminal, or 0 if that is a shell: its environment shows only where it started.
func (e *Entry) jobInFront(status monitor.Status) int {
	if !status.Running {
		return 0
	}
	return e.Terminal.ForegroundGroup()
}

// inspectNewAgent reads the processes of an agent that has just come to the front. That is too slow to do under the lock.
func (e *Entry) inspectNewAgent(change monitor.Change) invocation.Processes {
	if pane := change.Status.InPane; pane.PID != 0 && pane.PID != change.Previous.InPane.PID {
		e.watchExit(pane.PID)
		return invocation.InspectInPane(pane.PID, pane.Root)
	}
	pid := change.Status.AgentPID
	if pid == 0 || pid == change.Previous.AgentPID {
		return invocation.Processes{}
	}
	return invocation.Inspect(pid, e.Terminal.PID(), e.ownShell())
}

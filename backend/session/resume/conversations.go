package resume

import (
	"cmp"
	"time"

	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
	"heed/backend/sys/shellword"
)

// killGrace keeps the conversation of an agent that ended with no key from the user:
// at shutdown, the system may end it a moment before the daemon.
const killGrace = 10 * time.Second

// conversations follows the agents of one terminal. A conversation goes round from offer to resuming
// when its line is typed, to run when its agent comes to the front, and back to offer if that crashes.
type conversations struct {
	terminal *facts.Terminal
	history  *lineHistory

	offer    conversationOffer
	resuming *Conversation
	// run is the agent that was last in front, or nil.
	run *agentRun
	// reports are those of the live processes.
	reports reports
}

// inFront is the agent that is in front now, or nil.
func (c *conversations) inFront() *agentRun {
	if c.run == nil || !c.run.isInFront() {
		return nil
	}
	return c.run
}

// isRunningOne reports whether the shell's running line is an agent with a conversation, or is about to be.
func (c *conversations) isRunningOne() bool {
	if c.resuming != nil {
		return true
	}
	run := c.inFront()
	return run != nil && run.observed.InPane == nil && run.conversation() != nil
}

func (c *conversations) followStatus(processes invocation.Processes, now time.Time) (warning string) {
	status := c.terminal.Status
	if pane := status.InPane; pane.PID != 0 {
		status.AgentPID, status.AgentArgv, status.AgentCwd = pane.PID, pane.Argv, pane.Cwd
	}
	if status.Agent != nil && status.Agent.Untested { // Heed knows no way to resume it, but it may report one
		status.AgentPID = 0
	}
	report := c.reports.inFront(status)
	if report != nil && status.AgentPID == 0 {
		status, processes = report.asAgent(status), report.Sender.Processes
	}
	if status.AgentPID == 0 || len(status.AgentArgv) == 0 {
		if run := c.inFront(); run != nil {
			run.leftAt = now
		}
		c.offerAfterCrash()
		return ""
	}
	if c.run == nil || c.run.status.AgentPID != status.AgentPID {
		if status.Headless && c.run != nil && !c.run.isGone() {
			c.run.leftAt = now // the suspended agent is the one to keep
			return ""
		}
		warning = c.beginRun(status, processes)
	}
	if report != nil && report != c.run.report {
		c.run.report = report
		c.run.planReported()
	}
	if c.run.revealsNewConversation(status) {
		warning = cmp.Or(c.run.noteDifference(inNewConversation), warning)
	}
	c.run.follow(status, c.terminal.Shell.Lines)
	return warning
}

// beginRun starts to follow the agent that has just come to the front.
func (c *conversations) beginRun(status monitor.Status, processes invocation.Processes) (warning string) {
	run := &agentRun{
		observed: invocation.Observation{Processes: processes, Provider: status.Agent, Argv: status.AgentArgv},
		resumed:  c.resuming,
	}
	c.run, c.resuming = run, nil
	c.plan()
	if status.Headless {
		return ""
	}
	run.displaced = c.offer
	c.propose(nil)
	if run.resumed == nil {
		return ""
	}
	run.displaced = conversationOffer{conversation: run.resumed, lines: c.terminal.Shell.Lines}
	return run.noteDifference(run.differenceAtStart())
}

// plan works out how to start the agent again, taking it that the terminal's running line started it.
func (c *conversations) plan() {
	launch, shell := c.terminal.Launch, &c.terminal.Shell
	observed := &c.run.observed
	observed.After = c.history.setUnknown
	observed.FirstShell = shell.FirstEnvironment
	switch {
	case !launch.IsShell:
		// No alias applied to it, so none may in the shell that resumes it.
		observed.Line = "command " + shellword.Join(launch.Argv...)
		observed.Shell = launch.Environment
		observed.ShellFolder = launch.Folder
	case shell.Phase == prompt.Starting && observed.Wrapper != nil && shell.Inner.Look != "":
		observed.Line, observed.InnerPrompt = shell.Inner.Line, shell.Inner.Look
		observed.After = c.history.setAccount
	case shell.Phase == prompt.Running:
		observed.Line = shell.Line.Remaining()
		if shell.Line.SetUpChangedVariables() {
			observed.Line = shell.Line.Text // so that the plan allows for the set-up command
		}
		observed.Shell = shell.Line.Environment
		observed.LineFolder = c.history.folder
	}
	c.run.plan = invocation.NewPlan(*observed)
	c.run.planReported()
	c.run.lines = shell.Lines
}

// planAgain follows news of the running line, since an agent can be seen before the mark of its line is read.
func (c *conversations) planAgain(foregroundGroup func() int) {
	run := c.inFront()
	if run == nil || invocation.IsJobControl(c.terminal.Shell.Line.Text) {
		return
	}
	if run.isInGroup(foregroundGroup()) {
		c.plan()
	}
}

// offerAfterCrash offers the conversation of an agent that has ended badly. The status, the shell's
// exit code and the terminal's own end come in any order, so it is called after each.
func (c *conversations) offerAfterCrash() {
	run := c.run
	if run == nil || run.isInFront() {
		return
	}
	if !c.terminal.Exited && !run.isGone() {
		return // it is suspended
	}
	if run.yieldsToDisplaced() {
		c.run, c.offer = nil, run.displaced
		return
	}
	conversation := run.conversation()
	switch {
	case conversation == nil:
		return
	case run.diedAtWork(c.terminal.Status):
		conversation.CutOff = run.status.Agent.Name + " ended in the middle of a turn"
	case !run.isCrash(c.exitCodeOf(run)):
		return
	}
	c.run = nil
	c.propose(conversation)
	c.offer.sameShell = !c.terminal.Exited
	c.offer.afterExit = c.terminal.Exited
}

func (c *conversations) exitCodeOf(run *agentRun) int {
	switch {
	case run.observed.InPane != nil && time.Since(run.leftAt) > killGrace: // tmux's own end tells only of an agent that went with it
	case c.terminal.Exited:
		return c.terminal.ExitCode
	case run.observed.InOtherShell && run.leftAt.Sub(c.terminal.LastKey) > killGrace: // that shell tells no code, but nobody quit the agent
		return killedExit
	case c.terminal.Shell.Lines == run.lines:
		return c.terminal.Shell.Code
	}
	return prompt.UnknownCode
}

// waiting is the conversation that is on offer or on its way back, or nil.
func (c *conversations) waiting() *Conversation { return cmp.Or(c.offer.conversation, c.resuming) }

// waitingTitle is that conversation's title, unless some other program runs. Otherwise it is "".
func (c *conversations) waitingTitle() string {
	waiting := c.waiting()
	otherProgramRuns := c.terminal.Status.Running && c.resuming == nil
	if waiting == nil || otherProgramRuns {
		return ""
	}
	return cmp.Or(waiting.AutoTitle, waiting.Title, waiting.provider().Command)
}

// toSave prefers the conversation of an agent that is in front or suspended to one that waits.
func (c *conversations) toSave(now time.Time) *Conversation {
	run, waiting := c.run, c.waiting()
	switch {
	case run == nil:
		return waiting
	case run.yieldsToDisplaced():
		return run.displaced.conversation
	case run.isInFront(), !run.isGone():
		return cmp.Or(run.conversation(), waiting)
	case waiting != nil:
		return waiting
	}
	wasJustKilled := now.Sub(run.leftAt) < killGrace && run.leftAt.Sub(c.terminal.LastKey) > killGrace
	if wasJustKilled {
		return run.conversation()
	}
	return nil
}

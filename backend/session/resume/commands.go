package resume

import (
	"cmp"
	"strings"

	"heed/backend/session/facts"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/session/typing"
	"heed/backend/sys/shellword"
)

const stopLine = "heed daemon stop"

// Attempt is one try at having the shell run a command.
type Attempt struct {
	command Command
	request *typing.Request
}

// commands follows the command lines of one terminal that could be run again.
type commands struct {
	terminal *facts.Terminal
	history  *lineHistory
	slot     *typing.Slot

	// offer has no Line if nothing is on offer.
	offer Command
	// latest is the last attempt, which may be long over.
	latest Attempt
}

// begin takes away any offer, and asks for a command to be typed.
func (c *commands) begin(command Command) *Attempt {
	c.offer = Command{}
	request := c.slot.Begin(func() (typing.Line, error) {
		c.offer = Command{} // a long wait has put the command on offer
		return c.lineToType(command), nil
	})
	c.latest = Attempt{command: command, request: request}
	return &Attempt{command: command, request: request}
}

// isWaiting reports whether the latest attempt still waits for the prompt.
func (c *commands) isWaiting() bool { return c.slot.Holds(c.latest.request) && c.slot.IsWaiting() }

// offerUnsent offers a command with the reason why it has not been run.
func (c *commands) offerUnsent(command Command, reason error) {
	c.offer = command
	c.offer.Unsent = reason.Error()
}

// followLine ends the offer if the user has run its line themselves.
func (c *commands) followLine(text string) {
	if text == c.offer.Line || text == c.terminal.Published.Rerun {
		c.offer = Command{}
	}
}

// decline drops the offer, also one that still waits for the prompt.
func (c *commands) decline() {
	if c.offer.Unsent != "" {
		c.slot.DropWaiting()
	}
	c.offer = Command{}
}

// exportsFor returns what must come before a command in the shell as it is now, and any doubt.
func (c *commands) exportsFor(command Command) (exports, doubt string) {
	if command.Environment == nil {
		return "", command.Doubt
	}
	exports, difference := command.Environment.RestoreIn(c.terminal.Shell.Environment, command.Line, "")
	return exports, cmp.Or(command.Doubt, difference, c.history.doubtAboutReport())
}

func (c *commands) lineToType(command Command) typing.Line {
	line := command.Line
	if folder := c.history.wayTo(command.Cwd); folder != "" {
		line = invocation.InFolder(folder, line)
	}
	exports, doubt := c.exportsFor(command)
	return typing.Line{Text: exports + line, Hold: doubt != ""}
}

func (c *commands) describeOffer() (line, doubt string) {
	exports, doubt := c.exportsFor(c.offer)
	return exports + c.offer.Line, doubt
}

// title tells a tab whose command has ended from the other shells, or is "".
func (c *commands) title() string {
	if c.offer.Line == "" || c.offer.Unsent != "" || c.terminal.Status.Running {
		return ""
	}
	return invocation.Shorten(c.offer.Line)
}

// toSave prefers a command that waits to be typed, then the running one, and then the one on offer.
// RunsConversation says that the running line is saved as a conversation instead.
func (c *commands) toSave(runsConversation bool) *Command {
	if c.isWaiting() {
		waiting := c.latest.command
		waiting.Unsent = typing.ErrNoPrompt.Error()
		return &waiting
	}
	running := c.running()
	status := &c.terminal.Status
	switch {
	case running.Line == "", c.terminal.Exited, invocation.IsJobControl(running.Line):
		if offer := c.offer; offer.Line != "" {
			return &offer
		}
		return nil
	case running.Line == stopLine: // it has done its work
		return nil
	case prompt.IsSetUp(running.Line):
		running.Doubt = "the worktree's set-up command was cut off, and this line starts it anew: " + invocation.Cite(c.terminal.Launch.SetUpCommand())
	case runsConversation:
		return nil
	case strings.Contains(running.Line, stopLine):
		running.Doubt = "it may stop Heed, and with it every program"
	case status.Agent != nil && !status.ConversationEmpty:
		running.Doubt = "it may give " + status.Agent.Name + " its first prompt again"
	case c.history.setAccount != "" && !c.describesShell(running.Environment):
		running.Doubt = "it ran after " + c.history.setAccount + ", which may have changed its shell"
	}
	return &running
}

// running has no Line if nothing is known to run.
func (c *commands) running() Command {
	launch, shell := c.terminal.Launch, &c.terminal.Shell
	if !launch.IsShell {
		return Command{Line: shellword.Join(launch.Argv...), Cwd: launch.Folder, Environment: launch.Environment}
	}
	line := c.terminal.RunningLine()
	return Command{Line: line, Cwd: c.history.folder, Environment: shell.Line.Environment.For(line, shell.FirstEnvironment)}
}

// describesShell reports whether the running line's environment holds all that earlier commands may have changed.
func (c *commands) describesShell(environment *invocation.Environment) bool {
	return environment != nil && environment.HasState && !c.terminal.Shell.Line.SetUpChangedVariables()
}

package resume

import (
	"cmp"
	"fmt"
	"strings"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/session/typing"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
)

// The doubts about a conversation that was saved without its Start.
const (
	noStartDoubt  = "an earlier version of Heed saved it, without its launcher, account and server"
	launcherDoubt = "it may have run in a sandbox or behind another launcher, which an earlier version of Heed did not save"
)

// conversationOffer is a conversation that waits to be taken up. The zero value offers none.
type conversationOffer struct {
	conversation *Conversation
	// sameShell is set if the agent ran in the terminal's present shell.
	sameShell bool
	// lines is how many that shell had started when the offer was made.
	lines int
	// afterExit is set if the agent's crash was the end of the terminal's own program.
	afterExit bool
}

// propose makes a conversation the one on offer, or with nil, none.
func (c *conversations) propose(conversation *Conversation) {
	c.offer = conversationOffer{}
	if conversation != nil && conversation.provider() != nil {
		c.offer = conversationOffer{conversation: conversation, lines: c.terminal.Shell.Lines}
	}
}

// offeredLine returns the offer's line, the exports that must come before it in the shell as it is now, and any doubt.
func (c *conversations) offeredLine() (exports, line, doubt string) {
	conversation := c.offer.conversation
	start := conversation.Start
	switch {
	case start == nil:
		return "", shellword.Join(conversation.Argv...), noStartDoubt
	case c.offeredWrapper() != nil:
		_, doubt = start.InNewShell(nil, "")
		return "", start.InWrapper(), cmp.Or(doubt, c.history.doubtAboutInner())
	case start.Wrapper != nil:
		return "", start.InWrapper(), "it ran in " + start.Wrapper.Name() + ", which the start-up files no longer run"
	case c.offer.sameShell && start.InPane == nil:
		return "", start.Line, cmp.Or(start.InSameShell(), c.history.doubtSince(c.offer.lines))
	}
	exports, doubt = start.InNewShell(c.terminal.Shell.Environment, conversation.provider().Command)
	return exports, start.Line, cmp.Or(doubt, c.history.doubtAboutReport())
}

// offeredWrapper is the one that the offer's line needs, while the terminal may have it. Otherwise it is nil.
func (c *conversations) offeredWrapper() *invocation.Wrapper {
	if start := c.offer.conversation.Start; start != nil && c.terminal.Shell.Phase == prompt.Starting {
		return start.Wrapper
	}
	return nil
}

// isElsewhere reports whether the offer's line belongs in a shell that Heed cannot type into.
func (c *conversations) isElsewhere() bool {
	start := c.offer.conversation.Start
	return start != nil && start.Elsewhere && c.offeredWrapper() == nil
}

// inItsFolder has the offer's line change to the conversation's folder first, unless the terminal is there.
func (c *conversations) inItsFolder(line string) string {
	if folder := c.history.wayTo(c.offer.conversation.Cwd); folder != "" {
		return shellword.Join("cd", folder) + " && " + line
	}
	return line
}

func (c *conversations) describeOffer() (offer *api.ResumeOffer, doubt string) {
	conversation := c.offer.conversation
	if conversation == nil {
		return nil, ""
	}
	exports, line, doubt := c.offeredLine()
	if start := conversation.Start; c.isElsewhere() || start != nil && start.InPane != nil { // the user may copy it
		line = c.inItsFolder(line)
	}
	provider := conversation.provider()
	described := api.ResumeOffer{
		Agent:     cmp.Or(provider.ID, provider.Command),
		AgentName: provider.Name,
		Command:   exports + line,
		Exact:     conversation.isExact(),
		CutOff:    conversation.CutOff,
		Elsewhere: c.isElsewhere(),
	}
	// Descriptions are compared with ==, so an unchanged offer must keep its pointer.
	if published := c.terminal.Published.Resume; published != nil && *published == described {
		return published, doubt
	}
	return &described, doubt
}

// lineToType is what resumes the offer in the shell as it is now. With onlyIfSure, any doubt is an error.
func (c *conversations) lineToType(onlyIfSure bool) (typing.Line, error) {
	conversation := c.offer.conversation
	exports, line, doubt := c.offeredLine()
	switch {
	case doubt != "" && onlyIfSure:
		return typing.Line{}, fmt.Errorf("%s; check its line, and resume it by hand", doubt)
	case c.isElsewhere():
		return typing.Line{}, fmt.Errorf("%s; start that shell again, and run this in it", doubt)
	}
	hold := doubt != ""
	if conversation.Start == nil {
		// Such an offer is always in doubt. It shows its whole line, so a request for just that offer runs it.
		hold = strings.Contains(line, secret.Placeholder)
	}
	return typing.Line{Text: exports + c.inItsFolder(line), Hold: hold}, nil
}

// completeOffer gives a Start to an offer that was saved without one. It returns why the agent's turn was cut off, or "".
func (c *conversations) completeOffer(seen api.ResumeIfSure) (cutOff string) {
	saved := c.offer.conversation
	hasLooked := seen.Witnessed || seen.Looked
	if saved == nil || saved.Start != nil || !hasLooked {
		return ""
	}
	start := &invocation.Start{Line: secret.Hide(shellword.Join(saved.Argv...), seen.Environ)}
	if seen.Witnessed {
		start.Environment = &invocation.Environment{Variables: invocation.Variables(seen.Environ)}
	} else {
		start.Doubt = launcherDoubt
	}
	wasDoing := api.Terminal{Agent: saved.Agent, AgentName: saved.provider().Name, Activity: api.Activity{State: seen.State}}
	completed := *saved
	completed.Argv, completed.Start = nil, start
	completed.CutOff = CutOffReason(wasDoing)
	c.offer.conversation = &completed
	return completed.CutOff
}

// decline drops the offer, and the warning about a resumed agent.
func (c *conversations) decline() {
	c.propose(nil)
	if c.run != nil {
		c.run.difference = ""
	}
}

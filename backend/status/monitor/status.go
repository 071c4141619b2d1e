package monitor

import (
	"cmp"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
)

// Status is all that is known of a terminal's program.
type Status struct {
	// Status is the tracker's part. Its Rule is left empty, since a change of rule alone is no news: see Monitor.Rule.
	tracker.Status

	// Agent is the agent in front, or nil. Its PID, Argv and Cwd are known only if it runs on this machine.
	Agent     *agent.Provider
	AgentPID  int
	AgentArgv []string
	AgentCwd  string
	// OwnFolder is where the agent says that it works, if its process does not tell. AgentCwd and Cwd then follow it.
	OwnFolder string
	// ServerPID is the shared server that the agent's hooks came from, or 0.
	ServerPID int
	// Headless is set for an agent with no interface, which takes no messages.
	Headless bool
	// Remote is set where Heed cannot be sure what gets the keys: behind ssh, tmux and the like, and for an agent in an inner terminal.
	Remote bool
	// Within names the program, such as script or vim, in whose inner terminal the program in front runs, or is empty.
	Within string
	// Relay describes what the user works through, such as "ssh prod". Without Remote, a script in front has started it.
	Relay string
	// TmuxWindow names the window of the tmux pane that the status stands for, as in "2:api", or is empty.
	TmuxWindow string
	// InPane is the agent's process in that pane, which AgentPID and the like leave out.
	InPane PaneAgent

	// LimitedUntil is the minute in which the usage limit resets that ended the latest turn, or zero.
	LimitedUntil time.Time

	ConversationID string
	// ConversationEmpty is set until a new conversation's first prompt. Agents save none before it.
	ConversationEmpty bool

	// Program names what is in front, and ProgramTitle is its title without status glyphs.
	Program, ProgramTitle string
	Cwd                   string
	// Running is false at a shell's prompt, and after the end.
	Running bool
	// OtherShell is set while a shell other than the terminal's own is in front: one that it started, or that took its place.
	OtherShell bool
}

// PaneAgent is an agent's process in a tmux pane whose first process is Root. The zero value stands for none.
type PaneAgent struct {
	PID, Root int
	Argv      []string
	Cwd       string
}

// Change is a step from one Status to the next.
type Change struct {
	Status, Previous Status
	// Announce is set once for each turn end or request that the user is not watching.
	Announce api.Attention
	// PaneCalls holds the status of each tmux pane that calls the user and is not shown, since it has closed or another is more urgent.
	PaneCalls []Status
	// Prompt is what the user just submitted. FreshConversation says that its conversation began here.
	Prompt            string
	FreshConversation bool
	// Reply is the last message that a hook has just brought. Unlike LastMessage, it is told even if a queued prompt keeps the turn open.
	Reply string
}

func (m *Monitor) currentStatus() Status {
	front := m.front
	isLive := m.term != nil && !m.exited
	atPrompt := front.kind == tracker.Shell
	status := Status{
		Status:            m.tracked,
		Agent:             front.agent,
		Remote:            front.trackedKind() == tracker.Relay || front.showsPane,
		Relay:             front.relay,
		Within:            front.within,
		ConversationID:    front.conversation.id,
		ConversationEmpty: front.conversation.fresh && front.conversation.promptAt.IsZero(),
		Program:           front.name,
		ProgramTitle:      front.title,
		Cwd:               cmp.Or(front.ownFolder, m.cwd),
		Running:           isLive && (!atPrompt || !m.rootIsShell),
		OtherShell:        isLive && atPrompt && !front.isOwnShell,
	}
	status.Rule = ""
	switch parent := m.programs[front.parent]; {
	case status.Remote:
		status.Relay = cmp.Or(front.relay, front.name)
	case !front.isLocalAgent() && parent != nil:
		status.ProgramTitle = cmp.Or(front.title, parent.title)
	}
	if front.isLocalAgent() {
		status.AgentPID = front.pid
		status.AgentArgv = front.argv
		status.AgentCwd = cmp.Or(front.ownFolder, front.cwd)
		status.OwnFolder = front.ownFolder
		status.ServerPID = front.server
		status.Headless = front.launch.Headless
		status.Remote = front.within != ""
	}
	status.LimitedUntil = m.limit.after(status).shownWith(status)
	return m.withPane(status)
}

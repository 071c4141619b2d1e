package api

import "time"

// Terminal is one pty with its status.
type Terminal struct {
	Activity

	ID    string `json:"id"`
	Title string `json:"title"`
	// Name is the user's own name for the terminal, or empty.
	Name        string `json:"name"`
	Cwd         string `json:"cwd"`
	WorkspaceID string `json:"workspaceId"`
	TabID       string `json:"tabId"`
	PID         int    `json:"pid"`
	Cols        int    `json:"cols"`
	Rows        int    `json:"rows"`
	Exited      bool   `json:"exited"`
	// ExitCode counts once Exited is set; death by a signal gives 128 plus its number.
	ExitCode int `json:"exitCode"`

	// Brief is set where Heed shows other words than Detail: the same without the agent's labels, and with a file's path relative to Cwd.
	Brief string `json:"brief,omitempty"`
	// Repository names the git repository that Cwd is in, which is the same for all its worktrees.
	Repository string `json:"repository,omitempty"`
	// Ports lists the TCP ports on which the terminal's programs listen, if any. It is a pointer so that terminals can be compared.
	Ports *[]Port `json:"ports,omitempty"`

	// Host names the terminal's host in what this machine's daemon tells of it, and is empty for this machine.
	Host string `json:"host,omitempty"`
	// ParentID is the terminal whose agent opened this one, or empty. That terminal may have been closed since.
	ParentID string `json:"parentId,omitempty"`

	// Agent is the id of the agent in front, such as "claude", or empty.
	Agent     string `json:"agent"`
	AgentName string `json:"agentName"`
	// Program is the name of the foreground program.
	Program string `json:"program"`
	// Relay names the program, such as ssh, behind which the terminal works somewhere else. Cwd is then only where that was started.
	Relay string `json:"relay,omitempty"`
	// Within names the program, such as vim or script, in whose own terminal the program in front runs.
	Within string `json:"within,omitempty"`
	// TmuxWindow, such as "2:api", is the window of the local tmux pane whose status this terminal shows.
	TmuxWindow string `json:"tmuxWindow,omitempty"`
	// Headless is set for an agent with no interface, such as `claude -p`.
	Headless bool `json:"headless,omitempty"`
	// Died names a program that the user was typing to, and that a signal or a dropped link ended. It lasts until the shell's next line.
	Died string `json:"died,omitempty"`
	// Pending is set while a line that Heed is to type waits for the shell's prompt.
	Pending bool `json:"pending,omitempty"`
	// Running is set when closing would end something other than a shell at its prompt.
	Running bool `json:"running"`

	// StateSince is when State last changed; ChangedAt also moves with the other fields.
	StateSince time.Time `json:"stateSince"`
	// Turn counts the turns begun in this terminal, and Outcome tells how the latest ended.
	Turn           int     `json:"turn"`
	Outcome        Outcome `json:"outcome"`
	ConversationID string  `json:"conversationId"`
	// Call is absent until the terminal has called the user.
	Call Call `json:"call,omitzero"`
	// LimitedUntil is set if a usage limit ended the latest turn. It is the minute in which that resets, and may have passed.
	LimitedUntil time.Time `json:"limitedUntil,omitzero"`
	// WillContinue is set while Heed is to tell the agent to go on once the limit has reset.
	WillContinue bool `json:"willContinue,omitempty"`
	// CannotContinue is set beside WillContinue while a draft or a dialog is in the way, which Heed leaves alone.
	CannotContinue bool `json:"cannotContinue,omitempty"`

	Muted   bool `json:"muted"`
	Standby bool `json:"standby"`
	// Parked counts the messages that wait for this terminal's agent.
	Parked int `json:"parked"`
	// Changes sums up what the latest turn changed, once it has ended. It is absent if that changed nothing.
	Changes DiffStat `json:"changes,omitzero"`
	// Checkout is the top folder of the git checkout that the latest turn worked in. An agent may have left Cwd for it.
	Checkout string `json:"checkout,omitempty"`
	// Comments counts the review comments that have not been sent.
	Comments int `json:"comments,omitempty"`
	// Resume is set while an agent that crashed, or ran before the terminal was restored, has not been resumed.
	Resume *ResumeOffer `json:"resume,omitempty"`
	// ResumeDoubt says why Heed is not sure that the agent would start as it did before. Such an offer is never taken up automatically.
	ResumeDoubt string `json:"resumeDoubt,omitempty"`
	// ResumeWarning says how the resumed agent in front runs otherwise than it did before. It lasts until the agent ends, or resuming is declined.
	ResumeWarning string `json:"resumeWarning,omitempty"`
	// Rerun is a command line on offer, until it is run or declined: the one that was running when a restored terminal's programs ended.
	Rerun string `json:"rerun,omitempty"`
	// RerunDoubt says why running Rerun only puts it at the prompt, for the user to check.
	RerunDoubt string `json:"rerunDoubt,omitempty"`
	// Unsent is set if Rerun is a line that Heed was asked to run and has not, and says why.
	Unsent string `json:"unsent,omitempty"`
}

// Port is a TCP port on which a program listens.
type Port struct {
	Port int `json:"port"`
	// Address is the IP address, if localhost does not lead there.
	Address string `json:"address,omitempty"`
}

// ResumeOffer describes the conversation that a restored terminal held.
type ResumeOffer struct {
	Agent     string `json:"agent"`
	AgentName string `json:"agentName"`
	// Command is what resuming runs, as a shell would show it.
	Command string `json:"command"`
	// Exact is false when the conversation's id is unknown and the agent's picker opens.
	Exact bool `json:"exact"`
	// CutOff describes the turn or the request that ended with the agent, if there was one.
	CutOff string `json:"cutOff,omitempty"`
	// Elsewhere is set if the agent ran in a shell inside the terminal's own. Command is then for the user to run there, and resuming is refused.
	Elsewhere bool `json:"elsewhere,omitempty"`
}

// ResumeIfSure asks to take up an offer, unless Heed is in doubt about it.
type ResumeIfSure struct {
	// Witnessed says that the caller saw the agent run with no launcher, and with the NAME=value pairs
	// in Environ. It counts only for an offer that an earlier Heed saved without those facts.
	Witnessed bool     `json:"witnessed,omitempty"`
	Environ   []string `json:"environ,omitempty"`
	// Looked says that the caller looked at that agent, and found it in State. Without Witnessed, the offer's line is from then on only put at the prompt.
	Looked bool  `json:"looked,omitempty"`
	State  State `json:"state,omitempty"`
}

// NewTerminal asks for a terminal. Every field is optional.
type NewTerminal struct {
	Cwd  string `json:"cwd,omitempty"`
	Name string `json:"name,omitempty"`
	// Workspace is a workspace's id or name.
	Workspace string            `json:"workspace,omitempty"`
	Cols      int               `json:"cols,omitempty"`
	Rows      int               `json:"rows,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	// Command runs in place of the shell.
	Command []string `json:"command,omitempty"`
	// Run is a command line that the shell runs at its first prompt.
	Run string `json:"run,omitempty"`
	// Beside is a terminal whose current folder and workspace are the defaults.
	Beside string `json:"beside,omitempty"`
	// Split puts the terminal in a new pane of Beside's tab.
	Split Direction `json:"split,omitempty"`
	// Parent is the terminal to list it under. Without Beside, its workspace is the default. An agent's request has its own terminal by default.
	Parent string `json:"parent,omitempty"`
	// Conversation is as in NewMessage.
	Conversation string `json:"conversation,omitempty"`
	// DesktopEnv holds the caller's DISPLAY and the like.
	DesktopEnv map[string]string `json:"desktopEnv,omitempty"`
}

// TerminalChange changes the fields that it holds.
type TerminalChange struct {
	// Name renames the terminal; empty gives the title back to the program.
	Name  *string `json:"name,omitempty"`
	Muted *bool   `json:"muted,omitempty"`
	// Unread marks the terminal as not yet seen, or clears the mark.
	Unread *bool `json:"unread,omitempty"`
}

// Text is what a terminal shows, without colours.
type Text struct {
	Lines []string `json:"lines"`
}

// Appearance lets the daemon answer colour and size queries for the window.
type Appearance struct {
	// Colours are #rrggbb; Palette holds the first 16, or up to 256, of which an empty one is the standard one.
	Foreground string   `json:"foreground"`
	Background string   `json:"background"`
	Cursor     string   `json:"cursor"`
	Palette    []string `json:"palette"`
	// CellWidth and CellHeight are in pixels.
	CellWidth  int `json:"cellWidth"`
	CellHeight int `json:"cellHeight"`
	// Renderer is what the window draws with: webgl or dom.
	Renderer string `json:"renderer,omitempty"`
}

// FileList holds paths as a terminal printed them.
type FileList struct {
	Paths []string `json:"paths"`
}

// FileLocation is a place to open in the user's editor.
type FileLocation struct {
	// Path is absolute, starts with ~, or is relative to the terminal's folder.
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

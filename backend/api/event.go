package api

// EventType says which fields of an Event are set.
type EventType string

// The events. Clients ignore types that they do not know.
const (
	EventSnapshot   EventType = "snapshot"   // Snapshot; always first
	EventTerminal   EventType = "terminal"   // Terminal, new or changed
	EventClosed     EventType = "closed"     // TerminalID
	EventActivity   EventType = "activity"   // TerminalID, Name, Cwd, Activity, Previous
	EventLayout     EventType = "layout"     // Layout
	EventWorkspaces EventType = "workspaces" // Workspaces; absent when there are none
	EventSettings   EventType = "settings"   // Settings
	EventHooks      EventType = "hooks"      // Hooks
	EventProblems   EventType = "problems"   // Problems; absent when there are none
	EventMessage    EventType = "message"    // Message, new or changed
	EventHistory    EventType = "history"    // nothing; the history was cleared
	EventHosts      EventType = "hosts"      // Hosts; absent when there are none
	EventSelect     EventType = "select"     // TerminalID to show, or none to only raise the window
	EventNotify     EventType = "notify"     // Notification
	EventBanner     EventType = "banner"     // Notification, for the window to show
	EventWithdraw   EventType = "withdraw"   // TerminalID, whose banner goes
)

// Event is one message of the event stream.
type Event struct {
	Type         EventType     `json:"type"`
	TerminalID   string        `json:"terminalId,omitempty"`
	Name         string        `json:"name,omitempty"`
	Cwd          string        `json:"cwd,omitempty"`
	Activity     *Activity     `json:"activity,omitempty"`
	Previous     *Activity     `json:"previous,omitempty"`
	Snapshot     *Snapshot     `json:"snapshot,omitempty"`
	Terminal     *Terminal     `json:"terminal,omitempty"`
	Layout       *Layout       `json:"layout,omitempty"`
	Workspaces   []Workspace   `json:"workspaces,omitempty"`
	Settings     *Settings     `json:"settings,omitempty"`
	Hooks        []HookStatus  `json:"hooks,omitempty"`
	Problems     []Problem     `json:"problems,omitempty"`
	Hosts        []Host        `json:"hosts,omitempty"`
	Message      *Message      `json:"message,omitempty"`
	Notification *Notification `json:"notification,omitempty"`
}

// Snapshot is the daemon's whole state.
type Snapshot struct {
	Daemon     DaemonInfo   `json:"daemon"`
	Terminals  []Terminal   `json:"terminals"`
	Layout     Layout       `json:"layout"`
	Workspaces []Workspace  `json:"workspaces"`
	Settings   Settings     `json:"settings"`
	Hooks      []HookStatus `json:"hooks"`
	Problems   []Problem    `json:"problems"`
	Hosts      []Host       `json:"hosts,omitempty"`
	// Capabilities lists what this daemon can do as a host.
	Capabilities []Capability `json:"capabilities,omitempty"`
}

// Presence is what a client sends on the event stream: whenever it changes,
// and again on user input, at most every few seconds. Focus lapses two minutes
// after the last one, and everything lapses on disconnect.
type Presence struct {
	// Focused is the terminal that the user is looking at, with the keyboard in a visible, focused window, or empty.
	Focused string `json:"focused"`
	// Visible lists the terminals on screen.
	Visible []string `json:"visible,omitempty"`
	// Editing is a parked message that is open in an editor. It is not typed meanwhile.
	Editing string `json:"editing,omitempty"`
}

// Notification is one call for the user. Its text is plain, never markup.
type Notification struct {
	TerminalID string    `json:"terminalId"`
	Kind       Attention `json:"kind"`
	Title      string    `json:"title"`
	Body       string    `json:"body"`
	Agent      string    `json:"agent"`
	// Cwd is empty when Relay names a program, such as ssh, behind which the folder is not known.
	Cwd   string `json:"cwd"`
	Relay string `json:"relay,omitempty"`
	// Host names the terminal's host, and is empty for this machine.
	Host string `json:"host,omitempty"`
	// Repository is as in Terminal.
	Repository string `json:"repository,omitempty"`
	// Reminder marks the one repeat for an agent that was left blocked.
	Reminder bool `json:"reminder"`
}

// Check is the result of trying something out.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Note marks a check that is OK, though something that the user may not want does not work.
	Note bool `json:"note,omitempty"`
	// Detail says what worked, or what is missing and how to get it.
	Detail string `json:"detail"`
}

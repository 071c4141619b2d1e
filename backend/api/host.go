package api

import "time"

// Limits of hosts.
const (
	MaxHosts  = 100
	MaxUpload = 268435456 // 256 MiB, for a file that is pasted or dropped on a remote terminal
)

// HostState is how the link to a host stands.
type HostState string

// The states of a host.
const (
	HostConnected HostState = "connected"
	// HostConnecting lasts for as long as Heed keeps trying by itself.
	HostConnecting HostState = "connecting"
	// HostNeedsLogin means that only the user can answer what logging in asks.
	HostNeedsLogin HostState = "needs_login"
	// HostError means that trying again would not help until the user has acted.
	HostError HostState = "error"
)

// Host is another machine with a Heed of its own. The routes of its daemon are served under /api/hosts/{name}.
type Host struct {
	Name  string    `json:"name"`
	State HostState `json:"state"`
	// Version is that of its daemon, or empty if that has not been reached yet.
	Version string `json:"version"`
	// Error names why the host is not connected, and the fix. It may have several lines.
	Error string `json:"error"`

	// Destination is what ssh is given. It is empty if Via carries the link.
	Destination string `json:"destination,omitempty"`
	Via         string `json:"via,omitempty"`
	// DownSince is when the link was lost. It is absent while there is one, and before the first.
	DownSince time.Time `json:"downSince,omitzero"`
	// Lacks lists what the host's Heed is too old for. An update brings it.
	Lacks []Capability `json:"lacks,omitempty"`
	// ClockAheadMs is how far the host's clock is ahead of this one. The times of a Terminal in
	// the host's events allow for it already. No other time does, since some serve as ids.
	ClockAheadMs int64 `json:"clockAheadMs,omitempty"`
	// Forwards lists the host's ports that can be reached from this machine.
	Forwards []Forward `json:"forwards,omitempty"`
}

// Capability is something that not every version of Heed can do as a host.
type Capability string

// The capabilities.
const (
	// CapabilityCalls is a daemon that sets Terminal.Call, and leaves banners and chimes to the viewer.
	CapabilityCalls Capability = "calls"
	// CapabilityPositions is a daemon whose views can begin with the screen, and go on from where they were.
	CapabilityPositions Capability = "positions"
	// The rest are the far end's of a link.
	CapabilityFolders Capability = "folders"
	CapabilityFiles   Capability = "files"
	CapabilityPorts   Capability = "ports"
	CapabilityVerbs   Capability = "verbs"
)

// Forward joins a port of this machine's loopback to one of a host's, until its terminal's tab closes.
type Forward struct {
	TerminalID string `json:"terminalId"`
	Port       int    `json:"port"`
	LocalPort  int    `json:"localPort"`
}

// Call is the latest time that a terminal called the user. A viewer on another machine announces each one once.
type Call struct {
	At   time.Time `json:"at"`
	Kind Attention `json:"kind"`
	// TmuxWindow and the fields after it are set if the call came from a tmux pane that the terminal does not show.
	TmuxWindow string `json:"tmuxWindow,omitempty"`
	AgentName  string `json:"agentName,omitempty"`
	Detail     string `json:"detail,omitempty"`
}

// SetupAction is what a HostSetup asks for.
type SetupAction string

// The actions.
const (
	// SetupAdd keeps the host if it connects, or if it needs a login that nobody could be asked for.
	SetupAdd     SetupAction = "add"
	SetupConnect SetupAction = "connect"
	// SetupUpdate puts this Heed on the host, and has it take over there. That ends no program, unless the user agrees to it.
	SetupUpdate SetupAction = "update"
)

// HostSetup is the first message on the WebSocket GET /api/host-setup. The daemon then sends steps, and
// the client a SetupAnswer for each that asks, until one is done or failed. Hanging up cancels it.
type HostSetup struct {
	Action SetupAction `json:"action"`
	Name   string      `json:"name"`
	// Destination and Via are for adding. Destination is Name by default.
	Destination string `json:"destination,omitempty"`
	Via         string `json:"via,omitempty"`
	// Yes agrees in advance to putting heed on the host, and to nothing else.
	Yes bool `json:"yes,omitempty"`
	// CanAsk says that a user is there to answer.
	CanAsk bool `json:"canAsk,omitempty"`
	// DesktopEnv holds the caller's SSH_AUTH_SOCK and the like, for ssh.
	DesktopEnv map[string]string `json:"desktopEnv,omitempty"`
}

// StepKind says what a client does with a SetupStep.
type StepKind string

// The kinds of step.
const (
	StepSay      StepKind = "say"      // show Text, which ssh or the host printed
	StepAsk      StepKind = "ask"      // ssh asks Text; answer with Text
	StepSecret   StepKind = "secret"   // the same, but what is typed must not show
	StepConfirm  StepKind = "confirm"  // Heed asks Text; answer with Yes
	StepProgress StepKind = "progress" // Heed is doing Text; Done of Total bytes, if Total is set
	StepDone     StepKind = "done"     // Text is a note, or empty
	StepFailed   StepKind = "failed"   // Text names the cause and the fix
)

// Asks reports whether a step of this kind waits for a SetupAnswer.
func (k StepKind) Asks() bool { return k == StepAsk || k == StepSecret || k == StepConfirm }

// SetupStep is one message from the daemon. Its text is plain, and may have several lines.
type SetupStep struct {
	Kind  StepKind `json:"kind"`
	Text  string   `json:"text"`
	Done  int64    `json:"done,omitempty"`
	Total int64    `json:"total,omitempty"`
}

// SetupAnswer answers the step before it.
type SetupAnswer struct {
	Text string `json:"text,omitempty"`
	Yes  bool   `json:"yes,omitempty"`
}

// Folder is a folder on a host, for choosing one.
type Folder struct {
	// Path is absolute.
	Path string `json:"path"`
	// Folders holds the names of those inside it, in order.
	Folders []string `json:"folders"`
	// More is set if there were too many to list.
	More bool `json:"more,omitempty"`
}

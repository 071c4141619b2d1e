package api

// AncestorsHeader lists the processes above a hook's sender, as base64 of JSON, for a daemon that hears it after it has gone.
const AncestorsHeader = "Heed-Ancestors"

// HookState is how an agent's hooks stand.
type HookState string

// The hook states.
const (
	HookNotInstalled HookState = "not_installed"
	HookInstalled    HookState = "installed"
	HookOutdated     HookState = "outdated"
	HookNeedsTrust   HookState = "needs_trust"
	HookError        HookState = "error"
	HookAgentAbsent  HookState = "agent_absent"
)

// HookStatus describes Heed's hooks for one agent.
type HookStatus struct {
	Agent  string    `json:"agent"`
	Name   string    `json:"name"`
	Status HookState `json:"status"`
	Path   string    `json:"path"`
	Error  string    `json:"error"`
	// Note is a cost or a step that the user should know of.
	Note string `json:"note"`
	// Change is the exact text that installing adds.
	Change string `json:"change"`
	// FoundIn is a file that holds Heed's hooks for this agent, whatever the settings say, or empty.
	FoundIn string `json:"foundIn,omitempty"`
}

// Launcher is an installed agent or a command that the user saved.
type Launcher struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	// Agent is empty for a saved command.
	Agent string `json:"agent"`
}

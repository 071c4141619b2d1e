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
	// Folder is the agent's usual config folder, which the fields above are about.
	Folder string `json:"folder,omitempty"`
	// Skill is absent for an agent that takes none.
	Skill InstallStatus `json:"skill,omitzero"`
	// Further lists the agent's other config folders. It is a pointer so that a HookStatus stays comparable.
	Further *[]HookFolder `json:"further,omitempty"`
}

// FurtherFolders is Further as a list.
func (s HookStatus) FurtherFolders() []HookFolder {
	if s.Further == nil {
		return nil
	}
	return *s.Further
}

// InstallStatus is how Heed's hooks, or its skill, stand in one folder. The fields are as in HookStatus.
type InstallStatus struct {
	Status  HookState `json:"status"`
	Path    string    `json:"path"`
	Error   string    `json:"error,omitempty"`
	FoundIn string    `json:"foundIn,omitempty"`
}

// HookFolder is a further config folder, such as a second account's: one that
// the setting hookFolders lists, or that an agent in a terminal was seen to use.
type HookFolder struct {
	Folder string `json:"folder"`
	// Item is the item of hookFolders that lists it. Without one, Heed installs nothing there.
	Item  string        `json:"item,omitempty"`
	Hooks InstallStatus `json:"hooks"`
	Note  string        `json:"note,omitempty"`
	Skill InstallStatus `json:"skill,omitzero"`
}

// HookFolderItem is how the setting hookFolders names an agent's folder.
func HookFolderItem(agent, folder string) string { return agent + ":" + folder }

// HookFolderHint is in the setting dismissedHints once the user has declined hooks for a folder.
func HookFolderHint(agent, folder string) string { return "hooks:" + HookFolderItem(agent, folder) }

// Launcher is an installed agent or a command that the user saved.
type Launcher struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	// Agent is empty for a saved command.
	Agent string `json:"agent"`
}

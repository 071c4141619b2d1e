// Package hooks installs Heed's hooks and skill in agents' configuration, and removes
// them again. Whatever in those files is not Heed's keeps its bytes. It knows no
// particular agent; each is described to it by a Target.
package hooks

import "fmt"

// Marker proves ownership. It ends each installed command, as a shell comment,
// and appears somewhere in each file of Heed's own.
const Marker = "heed-managed-hook"

// Agent is what the manager needs to know of an agent.
type Agent struct {
	ID   string
	Name string
	// Command is the program's name on PATH.
	Command string
	Target  Target
}

// Target says where and how an agent takes hooks. It has Shared or Files.
type Target struct {
	// Folders lists the places for the agent's configuration. The first whose variable is set is used.
	Folders []Folder
	Shared  *SharedFile
	// Files are written in order. The last is the one that a status names.
	Files []OwnFile
	// Trusted, if set, reports whether the agent has accepted the installed entries of Shared.
	Trusted func(Installation) bool
	// TrustNote tells the user what to do while Trusted says no.
	TrustNote string
	// Note is a cost or a step that the user should know of.
	Note string
	// Skills, if set, is where the agent reads skills, relative to its folder. It must be the agent's
	// own, since some agents list a skill twice, or warn, when it is also in a folder that several share.
	Skills string

	isSkill bool
}

// Folder is a path below the one in an environment variable, such as HOME and .claude.
type Folder struct {
	Variable string
	Below    string
	// Adds is set where the agent still reads the next folder, so that this one needs no hooks of its own.
	Adds bool
}

// SharedFile is a file of the user's. One named *.toml has a [[hooks]] table for each hook, with the keys
// event, matcher, command and timeout. Any other is JSON, with hooks in the shape
// {"hooks": {EVENT: [{"matcher": …, "hooks": [{"type": "command", …}]}]}}.
type SharedFile struct {
	// Path is relative to the agent's folder.
	Path    string
	Entries []Entry
	// AllowsBOM says that the agent's parser accepts a byte order mark. The fields after it are for JSON alone.
	AllowsBOM bool
	// AllowsComments says that the agent's parser accepts comments. None takes a trailing comma.
	AllowsComments bool
	// OnlyKeys, if set, lists the top-level keys beyond which the agent ignores the file.
	OnlyKeys []string
	// OffSwitch, if set, is a top-level key that stops all hooks when it is true.
	OffSwitch string
}

// Entry is one hook. Empty fields are left out.
type Entry struct {
	Event   string
	Matcher string
	Name    string
	// Command and CommandWindows come from the functions Command and WindowsCommand.
	Command        string
	CommandWindows string
	// Timeout is in the agent's own unit.
	Timeout int
}

// OwnFile is a whole file of Heed's: a plugin, an extension or a hooks file.
type OwnFile struct {
	// Path is relative to the agent's folder.
	Path string
	// Content must hold Marker. A file at Path without it is the user's, and is left alone.
	Content string
	// Executable is for a file that the agent runs as a program, such as a Script.
	Executable bool
}

// Installation tells a trust check where Heed's entries stand.
type Installation struct {
	// Folder is the agent's folder, and Path the shared file, with no links resolved.
	Folder  string
	Path    string
	Entries []PlacedEntry
}

// PlacedEntry is an entry with its zero-based position among its event's groups, and within its group.
type PlacedEntry struct {
	Entry
	Group   int
	Handler int
}

// Command is the POSIX shell command for an event. It is inert outside Heed,
// prints nothing, always exits 0, and does not depend on where Heed is installed.
func Command(agentID, event string) string {
	return fmt.Sprintf(`[ -z "${HEED_TERMINAL_ID:-}" ] || "${HEED_HOOK_CLI:-heed}" hook %s %s >/dev/null 2>&1; exit 0 # %s`,
		agentID, event, Marker)
}

// Script is Command as an executable file at path.
func Script(path, agentID, event string) OwnFile {
	return OwnFile{Path: path, Content: "#!/bin/sh\n" + Command(agentID, event) + "\n", Executable: true}
}

// WindowsCommand is Command for PowerShell.
func WindowsCommand(agentID, event string) string {
	return fmt.Sprintf(`if ($env:HEED_TERMINAL_ID) { try { & $env:HEED_HOOK_CLI hook %s %s *> $null } catch {} }; exit 0 # %s`,
		agentID, event, Marker)
}

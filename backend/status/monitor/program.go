package monitor

import (
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
)

// program is a process that has been in front, or has reported.
type program struct {
	pid, parent, group int
	birth              int64
	name               string
	kind               tracker.Kind
	paused             bool
	// isOwnShell is set for the shell that the terminal was started with.
	isOwnShell bool
	// relay describes the ssh or the like in its job, or is empty.
	relay string
	// within names the program in whose inner terminal it runs, or is empty.
	within string
	// showsPane is set while a tmux pane speaks for the terminal, whose own screen then says nothing.
	showsPane bool
	// writes is set once the program's job is known to have written something.
	writes bool
	// submitAt is the user's last Enter to it.
	submitAt time.Time

	title      string
	titleState api.State

	// agent is set for an agent on this machine, which also has a launch, and for one that is known only by its output.
	agent  *agent.Provider
	launch agent.Launch
	argv   []string
	cwd    string
	// ownFolder is where the agent says that it works, if its process does not tell.
	ownFolder string
	// server is the shared server that its hooks come from, or 0.
	server int
	// knownByTitle is set while nothing but its title names the agent.
	knownByTitle bool
	// ownHooks is set once the agent's own hooks have been heard, and hasReported once a status report has.
	ownHooks     bool
	hasReported  bool
	conversation conversation

	// stopWatching is nil for the terminal's first process, and for one that has just been recalled.
	stopWatching func()
}

type conversation struct {
	id string
	// fresh is set for one that began in this process.
	fresh    bool
	promptAt time.Time
	latest   latestEvent
}

func (p *program) isLocalAgent() bool { return p.launch.Provider != nil }

// hasSpoken tells an agent from a launcher with its name. The program may be nil.
func (p *program) hasSpoken() bool { return p != nil && (p.ownHooks || p.hasReported) }

// trackedKind counts any program that shows an agent without being one as a relay.
func (p *program) trackedKind() tracker.Kind {
	if p.showsPane {
		return tracker.Viewer
	}
	if p.agent != nil && !p.isLocalAgent() {
		return tracker.Relay
	}
	return p.kind
}

func (p *program) asFront() tracker.Front {
	front := tracker.Front{PID: p.pid, Name: p.name, Kind: p.trackedKind()}
	if p.agent != nil {
		front.Name, front.Rules = p.agent.Name, &p.agent.Rules
	}
	return front
}

func programName(info process.Info) string {
	if at := agent.ProgramIndex(info.Argv); at >= 0 {
		// A program that has renamed itself may hold a whole line there.
		if first, _, _ := strings.Cut(info.Argv[at], " "); at == 0 && !strings.Contains(first, "/") {
			return strings.TrimSuffix(agent.ProgramName(first), ":")
		}
		return agent.ProgramName(info.Argv[at])
	}
	return ""
}

func isOneOf(names string, info process.Info) bool {
	return slices.Contains(strings.Fields(names), programName(info))
}

func isViewer(info process.Info) bool { return isViewerName(programName(info)) }

func isViewerName(name string) bool {
	return slices.Contains(strings.Fields(`vi vim vim.basic view vimdiff nvim nano pico emacs emacsclient micro hx helix kak joe mcedit
		less more most man info pager top htop btop atop iotop glances watch tig lazygit k9s ranger yazi mc nnn ncdu fzf`), name)
}

package invocation

import (
	"os"
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/sys/scope"
)

// Processes is what the system shows of an agent's start.
type Processes struct {
	// Environ is the agent's.
	Environ []string `json:"environ,omitempty"`
	// Described is Environ in the form in which shells report theirs.
	Described *Environment `json:"described,omitempty"`
	// Launchers holds the arguments of the processes between the agent and its shell, outermost first.
	Launchers [][]string `json:"launchers,omitempty"`
	// InOtherShell is set if the agent's shell is not the one that the terminal was started with.
	InOtherShell bool   `json:"inOtherShell,omitempty"`
	ShellFolder  string `json:"shellFolder,omitempty"`
	// Wrapper describes that other shell, if there is just one.
	Wrapper *Wrapper `json:"wrapper,omitempty"`
	// InPane is the agent's process if it runs in tmux, and so can outlive the terminal.
	InPane *Process `json:"inPane,omitempty"`
	// IsConfined and IsUnconfined compare the agent with this process. Neither is set where the system does not tell.
	IsConfined   bool `json:"isConfined,omitempty"`
	IsUnconfined bool `json:"isUnconfined,omitempty"`
}

// Process tells a process from a later one with its id. It is part of a stored format.
type Process struct {
	PID   int   `json:"pid"`
	Birth int64 `json:"birth"`
}

// IsAlive is false for nil.
func (p *Process) IsAlive() bool {
	if p == nil {
		return false
	}
	info, err := process.Inspect(p.PID)
	return err == nil && info.Birth == p.Birth
}

// Inspect looks at a live agent below a terminal's first process. Shell is the
// command line that this was started with, or nil if that was not the user's shell.
func Inspect(pid, root int, shell []string) Processes {
	lineage := process.Lineage(pid)
	found := traceUp(lineage[min(1, len(lineage)):], root, shell)
	found.Environ = process.Environ(pid)
	found.Described = Describe(found.Environ)
	if found.ShellFolder == "" {
		found.ShellFolder, _ = process.Cwd(root)
	}
	found.IsConfined, found.IsUnconfined = confinementOf(pid)
	return found
}

// InspectInPane is Inspect for an agent in a tmux pane, whose first process is root.
func InspectInPane(pid, root int) Processes {
	var shell []string
	if first, _ := process.Inspect(root); agent.IsInteractiveShell(first.Argv) {
		shell = first.Argv
	}
	found := Inspect(pid, root, shell)
	info, _ := process.Inspect(pid)
	found.InPane, found.Wrapper = &Process{PID: pid, Birth: info.Birth}, nil
	found.InOtherShell = found.InOtherShell || found.IsConfined // tmux itself may be in a sandbox
	return found
}

// traceUp finds the shells and the launchers among a process and its ancestors, as far as root.
func traceUp(lineage []process.Info, root int, shell []string) (found Processes) {
	rootAt := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == root })
	for at := rootAt; at >= 0; at-- {
		argv := lineage[at].Argv
		isSubshell := at < rootAt && slices.Equal(argv, lineage[at+1].Argv)
		switch {
		case isSubshell, at == rootAt && slices.Equal(argv, shell):
		case agent.IsInteractiveShell(argv):
			found.Wrapper = nil
			if !found.InOtherShell {
				found.Wrapper = wrapperOf(lineage[at], found.Launchers)
			}
			found.InOtherShell, found.Launchers = true, nil
			found.ShellFolder, _ = process.Cwd(lineage[at].PID)
		default:
			found.Launchers = append(found.Launchers, argv)
		}
	}
	return found
}

// confinementOf compares a process with this one. Both results are false where the system does not tell.
func confinementOf(pid int) (isConfined, isUnconfined bool) {
	its, own := process.Confinement(pid), process.Confinement(os.Getpid())
	if its == "" || own == "" {
		return false, false
	}
	isUnconfined = its == own && scope.IsWhereHeedPutIt(pid)
	return !isUnconfined, isUnconfined
}

// InspectDirectStart serves a daemon that is too old to record how its agents were started. It returns the
// agent's account variables, but only if nothing stood between the agent and its shell: the terminal's
// first process, root, is that agent or its parent, and the agent is confined just as the daemon is.
func InspectDirectStart(daemon, root int, agentID string) (environ []string, ok bool) {
	family := process.Descendants(root)
	first, err := process.Inspect(root)
	if err != nil {
		return nil, false
	}
	agents := slices.DeleteFunc(append(family, first), func(info process.Info) bool {
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		isJobOfRoot := info.Parent == root && info.Group == info.PID
		isDirect := info.PID == root || isJobOfRoot
		return !isAgent || launch.Provider.ID != agentID || !isDirect
	})
	if len(agents) != 1 {
		return nil, false
	}
	confinement := process.Confinement(agents[0].PID)
	if confinement == "" || confinement != process.Confinement(daemon) {
		return nil, false
	}
	if process.ControlGroups(agents[0].PID) != process.ControlGroups(daemon) { // a daemon that old makes no scopes
		return nil, false
	}
	environ = process.Environ(agents[0].PID)
	if len(environ) == 0 || loginenv.Get(environ, "LD_PRELOAD") != "" {
		return nil, false
	}
	return slices.DeleteFunc(environ, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !isAccountVariable(name)
	}), true
}

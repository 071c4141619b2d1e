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
	// IsConfined and IsUnconfined compare the agent with this process. Neither is set where the system does not tell.
	IsConfined   bool `json:"isConfined,omitempty"`
	IsUnconfined bool `json:"isUnconfined,omitempty"`
}

// Inspect looks at a live agent below a terminal's first process. Shell is the
// command line that this was started with, or nil if that was not the user's shell.
func Inspect(pid, root int, shell []string) Processes {
	found := Processes{Environ: process.Environ(pid)}
	found.Described = Describe(found.Environ)
	found.ShellFolder, _ = process.Cwd(root)
	if its, own := process.Confinement(pid), process.Confinement(os.Getpid()); its != "" && own != "" {
		found.IsUnconfined = its == own && scope.IsWhereHeedPutIt(pid)
		found.IsConfined = !found.IsUnconfined
	}
	lineage := process.Lineage(pid)
	rootAt := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == root })
	for at := rootAt; at > 0; at-- {
		argv := lineage[at].Argv
		isSubshell := at < rootAt && slices.Equal(argv, lineage[at+1].Argv)
		switch {
		case isSubshell, at == rootAt && slices.Equal(argv, shell):
		case agent.IsInteractiveShell(argv):
			found.InOtherShell, found.Launchers = true, nil
		default:
			found.Launchers = append(found.Launchers, argv)
		}
	}
	return found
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

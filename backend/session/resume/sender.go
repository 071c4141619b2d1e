package resume

import (
	"errors"
	"fmt"
	"slices"

	"heed/backend/session/invocation"
	"heed/backend/session/resume/osc7577"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
)

// A terminal cannot tell which process wrote its output. So a report counts only if the process
// that it names could be writing now: one that lives in the terminal, and is in front there.

// Sender is the process that a report names. It is part of a Memo.
type Sender struct {
	// Lineage has the process, and then its ancestors within the terminal.
	Lineage   []process.Info       `json:"lineage"`
	Processes invocation.Processes `json:"processes"`
	IsOnPath  bool                 `json:"isOnPath,omitempty"`
}

// FindSender looks below a terminal's first process, root, for the one that a report names. Shell is as for
// invocation.Inspect. The error says why the report does not count. It is too slow to call under the entry's lock.
func FindSender(report osc7577.Report, root int, shell []string) (Sender, error) {
	lineage := lineageOf(report.PID, root)
	switch {
	case len(lineage) == 0:
		return Sender{}, fmt.Errorf("no process %d runs in this terminal", report.PID)
	case !isInFront(lineage):
		return Sender{}, fmt.Errorf("process %d is not in front, so something else printed this", report.PID)
	case len(lineage[0].Argv) == 0:
		return Sender{}, fmt.Errorf("process %d is ending, or the system hides it", report.PID)
	case agent.IsInteractiveShell(lineage[0].Argv):
		return Sender{}, fmt.Errorf("process %d is a shell at its prompt", report.PID)
	case slices.ContainsFunc(process.Job(lineage[0].PID, lineage[0].Group), monitor.IsRelay):
		return Sender{}, ErrRelayed
	}
	if user := agentUsing(lineage); user != nil {
		return Sender{}, fmt.Errorf("%s runs process %d as a tool", user.Name, report.PID)
	}
	processes := invocation.Inspect(lineage[0].PID, root, shell)
	return Sender{Lineage: lineage, Processes: processes, IsOnPath: invocation.IsOnPath(lineage[0], processes.Environ)}, nil
}

// ErrRelayed is why a report does not count while ssh or the like shows another terminal.
var ErrRelayed = errors.New("it may come from another machine or terminal")

// lineageOf finds the process that knows itself by an id. Several sandboxes may each have one, so one in front is preferred.
func lineageOf(ownPID, root int) (lineage []process.Info) {
	if found := lineageWithin(ownPID, root); len(found) > 0 && process.OwnPID(ownPID) == ownPID {
		return found
	}
	for _, info := range process.Descendants(root) {
		if (len(lineage) == 0 || !isInFront(lineage)) && process.OwnPID(info.PID) == ownPID {
			lineage = lineageWithin(info.PID, root)
		}
	}
	return lineage
}

func lineageWithin(pid, root int) []process.Info {
	lineage := process.Lineage(pid)
	return lineage[:1+slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == root })]
}

// isInFront reports whether a process has the keyboard of its own pty, and each program around that pty has its own in turn.
func isInFront(lineage []process.Info) bool {
	for at, info := range lineage {
		isInnermostOfSession := at == 0 || info.Session != lineage[at-1].Session
		if isInnermostOfSession && info.FrontGroup > 0 && info.FrontGroup != info.Group {
			return false
		}
	}
	return true
}

// agentUsing returns the agent that runs a process as a tool, or nil. An agent that starts itself anew stays in its group.
func agentUsing(lineage []process.Info) *agent.Provider {
	own, _ := agent.Identify(lineage[0].Argv, lineage[0].Executable)
	for _, info := range lineage[1:] {
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		if isAgent && (launch.Provider != own.Provider || info.Group != lineage[0].Group) {
			return launch.Provider
		}
	}
	return nil
}

// Process is the sender itself.
func (s Sender) Process() process.Info { return s.Lineage[0] }

func (s Sender) is(other Sender) bool {
	return s.Process().PID == other.Process().PID && s.Process().Birth == other.Process().Birth
}

// isBelow reports whether the sender is a process, or descends from it.
func (s Sender) isBelow(pid int) bool {
	return slices.ContainsFunc(s.Lineage, func(info process.Info) bool { return info.PID == pid })
}

// isInFront asks the system about the sender as it is now.
func (s Sender) isInFront() bool {
	lineage := lineageWithin(s.Process().PID, s.Lineage[len(s.Lineage)-1].PID)
	return len(lineage) > 0 && lineage[0].Birth == s.Process().Birth && isInFront(lineage)
}

// provider is the sender's agent, or else one that is made up from its name.
func (s Sender) provider() *agent.Provider {
	info := s.Process()
	if launch, isAgent := agent.Identify(info.Argv, info.Executable); isAgent {
		return launch.Provider
	}
	return providerOf("", monitor.ProgramName(info))
}

package facts

import (
	"cmp"
	"slices"
	"syscall"

	"heed/backend/status/monitor"
)

// droppedLinkExit is what ssh gives when its connection fails.
const droppedLinkExit = 255

// askedSignals come from the user's own keys, or from the end of a pipe.
var askedSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGPIPE}

// lastSignal is the highest signal's number on any system. Codes above it are a program's own.
const lastSignal = 64

// interactiveProgram is the program that last took the user's keys one by one, as an editor, an agent or ssh does.
type interactiveProgram struct {
	name    string
	isRelay bool
	// line is the shell's count of lines while it ran.
	line int
}

func interactiveProgramIn(status monitor.Status, line int) interactiveProgram {
	name := status.Program
	if status.Agent != nil {
		name = status.Agent.Name
	}
	return interactiveProgram{name: cmp.Or(status.Relay, name), isRelay: status.Relay != "", line: line}
}

// Died names the interactive program that has ended without being asked to, if the shell has run nothing since.
// Otherwise it is "".
func (t *Terminal) Died() string {
	program := t.interactive
	if t.Shell.Lines != program.line {
		return ""
	}
	signal := signalOf(t.Shell.Code)
	wasKilled := signal > 0 && signal <= lastSignal && !slices.Contains(askedSignals, signal)
	lostLink := program.isRelay && t.Shell.Code == droppedLinkExit
	if wasKilled || lostLink {
		return program.name
	}
	return ""
}

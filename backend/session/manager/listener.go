package manager

import (
	"cmp"
	"slices"
	"syscall"

	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
)

// droppedLinkExit is what ssh gives when its connection fails.
const droppedLinkExit = 255

// askedSignals come from the user's own keys, or from the end of a pipe.
var askedSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGPIPE}

// lastSignal is the highest signal's number on any system. Codes above it are a program's own.
const lastSignal = 64

// listener is the program that last took the user's keys one by one, as an editor, an agent or ssh does.
type listener struct {
	name    string
	isRelay bool
	// line is the shell's count of lines while it ran.
	line int
}

func listenerIn(status monitor.Status, line int) listener {
	name := status.Program
	if status.Agent != nil {
		name = status.Agent.Name
	}
	return listener{name: cmp.Or(status.Relay, name), isRelay: status.Relay != "", line: line}
}

// died returns the program's name if it has ended without being asked to, and the shell has run nothing since.
func (l listener) died(shell *prompt.Shell) string {
	signal := shell.Code - signalledExit
	wasKilled := signal > 0 && signal <= lastSignal && !slices.Contains(askedSignals, syscall.Signal(signal))
	if shell.Lines == l.line && (wasKilled || l.isRelay && shell.Code == droppedLinkExit) {
		return l.name
	}
	return ""
}

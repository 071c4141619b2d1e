package hookcall

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
)

// writeToTerminal sends OSC 7770 to the nearest terminal up the process tree.
// /dev/tty is not enough: most agents run hooks in a session that has none.
func writeToTerminal(state api.PlainState, deadline time.Time) error {
	for _, ancestor := range process.Lineage(os.Getpid()) {
		path := process.TerminalPath(ancestor.PID)
		if path == "" {
			continue
		}
		terminal, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return fmt.Errorf("cannot report to the terminal: %w", err)
		}
		// Output that is stopped, as by Ctrl-S, must not stop the caller.
		_ = terminal.SetWriteDeadline(deadline)
		_, err = fmt.Fprintf(terminal, "\x1b]7770;state=%s\x1b\\", state)
		return errors.Join(err, terminal.Close())
	}
	return errors.New("there is nowhere to report to: this is not running in a terminal, and HEED_SOCKET names no socket")
}

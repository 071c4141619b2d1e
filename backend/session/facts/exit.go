package facts

import (
	"slices"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
)

// KeyWindow is how soon after a key an exit counts as that key's doing.
const KeyWindow = 2 * time.Second

// systemSignals are those with which the system ends a shell, as at shutdown.
var systemSignals = []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL, syscall.SIGTERM}

func signalOf(exitCode int) syscall.Signal { return syscall.Signal(exitCode - process.SignalledExit) }

// HasFailedToStart reports whether the shell has ended before any prompt or key.
// Whatever its exit code, the user did not end it, so the tab must keep all that it has.
func (t *Terminal) HasFailedToStart() bool {
	return t.Launch.IsShell && t.Exited && t.Shell.Prompts == 0 && !t.HasHadKeys()
}

// StaysAfterExit reports whether an ended terminal with this mark has something to tell the user, or to save.
func (t *Terminal) StaysAfterExit(attention api.Attention) bool {
	if !t.Launch.IsShell {
		return t.ExitCode != 0 || attention != api.AttentionNone
	}
	// `exit` passes on the last command's code, so a shell's code is a failure only if nobody has typed.
	hasFailed := t.ExitCode != 0 && !t.HasHadKeys()
	return hasFailed || t.HasFailedToStart() || slices.Contains(systemSignals, signalOf(t.ExitCode))
}

// FollowsKey reports whether a key came so shortly before now that it may have ended the terminal.
func (t *Terminal) FollowsKey(now time.Time) bool { return now.Sub(t.LastKey) <= KeyWindow }

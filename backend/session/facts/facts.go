// Package facts holds what is known about one open terminal: how it was started, what its
// shell is doing, its status, and whether it has ended. It answers the questions that follow
// from those alone. It does no I/O, takes no lock, and knows nothing of tabs or other terminals.
package facts

import (
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
	"heed/backend/sys/shell"
	"heed/backend/terminal/input"
)

// Lock is a terminal's one lock. It covers its facts and all state that is built on them, so that
// clients never see half a change. The functions given to it must be quick, since keys wait for it.
type Lock interface {
	Read(look func())
	// Update publishes the terminal's description after change has run, before it unlocks.
	Update(change func())
}

// Launch is how a terminal was started. It does not change once the terminal runs, and is part of a Memo.
type Launch struct {
	Argv []string `json:"argv"`
	// IsShell is set if Argv is the user's shell, and not a command that a client gave.
	IsShell bool   `json:"isShell"`
	Folder  string `json:"folder"`
	// HungFolder is where a restored terminal belongs, if that did not answer and Folder stands in for it.
	HungFolder string `json:"hungFolder,omitempty"`
	// Variables are those that the client asked for.
	Variables map[string]string `json:"variables,omitempty"`
	// Environment describes what such a command was started with. It is nil for a shell.
	Environment *invocation.Environment `json:"environment,omitempty"`
}

// SetUpCommand is the worktree set-up command that the terminal was given, or "".
func (l Launch) SetUpCommand() string { return l.Variables[prompt.SetUpVariable] }

// Terminal is what is known about one terminal. Its Lock must be held to use any of it but Launch.
type Terminal struct {
	Launch Launch
	Shell  prompt.Shell
	Status monitor.Status
	// Published is the description that clients were last given.
	Published api.Terminal
	// IsOpen is set from when clients hear of the terminal until it is closed.
	IsOpen bool
	// Exited is set once its first process has ended, with ExitCode.
	Exited   bool
	ExitCode int
	// ParentID is the terminal whose agent opened this one, or empty.
	ParentID string
	Answers  Answers
	Call     api.Call
	// LastKey is when anyone last typed in it, be it the user, a message or Heed. It is zero if nobody has.
	LastKey time.Time

	interactive interactiveProgram
}

// FollowKeys takes keys on their way to the pty. Canonical says that the pty gathers them into lines.
func (t *Terminal) FollowKeys(keys input.Keys, canonical bool, now time.Time) prompt.Step {
	if keys.HasKey() || keys.Mouse {
		t.LastKey = now
	}
	if !canonical && t.Status.Running && t.Shell.Phase == prompt.Running {
		t.interactive = interactiveProgramIn(t.Status, t.Shell.Lines)
	}
	if !keys.HasKey() {
		return prompt.Step{}
	}
	return t.Shell.Input(keys.Bytes, canonical)
}

// NoteCall keeps each call later than the last, whatever the clock does, since a viewer knows a new one by that.
func (t *Terminal) NoteCall(call api.Call, now time.Time) {
	call.At = now.Round(0)
	if !call.At.After(t.Call.At) {
		call.At = t.Call.At.Add(time.Nanosecond)
	}
	t.Call = call
}

// HasHadKeys reports whether anyone, Heed included, has typed in the terminal.
func (t *Terminal) HasHadKeys() bool { return !t.LastKey.IsZero() }

// RunningLine is the line that the terminal's own shell is running, or "" if there is none or it is not known.
// It leaves out `exec zsh` and the like, which never end.
func (t *Terminal) RunningLine() string {
	line := t.Shell.Line.Remaining()
	words := strings.Fields(line)
	replacesShell := len(words) > 1 && words[0] == "exec" && shell.Is(words[1])
	if t.Shell.Phase != prompt.Running || replacesShell {
		return ""
	}
	return line
}

// IsRelayed reports whether keys go to ssh, tmux or the like. Canonical is as for FollowKeys.
func (t *Terminal) IsRelayed(canonical bool) bool {
	// One that bash's start-up files run is no job of its own, so the status does not call it remote.
	// But nothing else takes keys one by one before the first prompt.
	inStartUpFile := t.Status.Relay != "" && t.Shell.Phase == prompt.Starting && !canonical
	return t.Status.Remote || inStartUpFile
}

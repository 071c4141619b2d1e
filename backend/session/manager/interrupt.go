package manager

import (
	"time"

	"heed/backend/session/prompt"
	"heed/backend/terminal/input"
)

const (
	interruptKey = "\x03"
	// interruptPatience is the wait for a line's first program. A line of builtins has none.
	interruptPatience = 250 * time.Millisecond
	interruptPause    = 5 * time.Millisecond
)

// passInterruptOn follows a Ctrl-C that came between Enter and the start of the line, after so many prompts.
// If that has only ended the shell's report, as in fish, it sends the key again once the line runs.
func (e *Entry) passInterruptOn(prompts int) {
	deadline := time.Now().Add(interruptPatience)
	for e.Terminal.ForegroundGroup() == e.Terminal.PID() && time.Now().Before(deadline) {
		time.Sleep(interruptPause)
	}
	time.Sleep(interruptPause) // a mark that was printed before the program started may still be unread
	wasLost := false
	e.update(Change{}, func() {
		if wasLost = e.shell.Reporting && e.shell.Phase == prompt.Entered && e.shell.Prompts == prompts; wasLost {
			e.followShell(e.shell.StartUnreported)
		}
	})
	if wasLost {
		_ = e.Terminal.Write(input.FromUser, []byte(interruptKey)) // it fails only if nothing reads the terminal
	}
}

package typing

import (
	"time"

	"heed/backend/session/prompt"
	"heed/backend/terminal/input"
)

const (
	ctrlC = "\x03"
	// programTimeout is the wait for a line's first program. A line of builtins has none.
	programTimeout = 250 * time.Millisecond
	programPoll    = 5 * time.Millisecond
)

// RepeatLostInterrupt follows a Ctrl-C that came between Enter and the start of the line, when the shell had
// shown so many prompts. In fish that key may end only the `heed shell-report` that runs first, and the line
// then runs all the same. If so, the key is sent again. Started hears of that line, with the lock held.
func (t *Typer) RepeatLostInterrupt(prompts int, started func(prompt.Step)) {
	deadline := time.Now().Add(programTimeout)
	for t.Terminal.ForegroundGroup() == t.Terminal.PID() && time.Now().Before(deadline) {
		time.Sleep(programPoll)
	}
	time.Sleep(programPoll) // a mark that was printed before the program started may still be unread
	wasLost := false
	t.Lock.Update(func() {
		shell := &t.Facts.Shell
		wasLost = shell.Reporting && shell.Phase == prompt.Entered && shell.Prompts == prompts
		if wasLost {
			started(shell.StartUnreported())
		}
	})
	if wasLost {
		_ = t.Terminal.Write(input.FromUser, []byte(ctrlC)) // it fails only if nothing reads the terminal
	}
}

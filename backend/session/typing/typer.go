package typing

import (
	"runtime"
	"strings"
	"time"

	"heed/backend/session/facts"
	"heed/backend/sys/shellword"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
)

const (
	pollInterval = 10 * time.Millisecond
	// startTimeout is how long a shell gets to start a line that it was given.
	startTimeout = 10 * time.Second
)

// Typer carries out the requests of one Slot. Its methods take the entry's lock, and may take long.
type Typer struct {
	Slot     *Slot
	Facts    *facts.Terminal
	Lock     facts.Lock
	Terminal *terminal.Terminal
}

// IsCanonical reports whether the pty gathers keys into lines. Unlike the other methods, it takes no lock.
func (t *Typer) IsCanonical() bool {
	canonical, _ := t.Terminal.LineMode()
	return canonical
}

// Type waits for the shell's own empty prompt, types the request's line there, and returns that line.
// After an error or a line on hold, the caller drops the request, in one update with what it shows instead.
func (t *Typer) Type(request *Request) (Line, error) {
	now := time.Now()
	wait := promptWait{Typer: t, request: request, start: now, ownShellAt: now, quietSince: now}
	for ; ; time.Sleep(pollInterval) {
		keys, err := wait.poll(time.Now())
		if err != nil {
			return Line{}, err
		}
		if keys != "" {
			return wait.line, t.Terminal.Write(input.FromHeed, []byte(keys))
		}
	}
}

// AwaitStart returns once the shell has taken a line that was typed with Enter.
func (t *Typer) AwaitStart(request *Request) error {
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		var isTaken bool
		t.Lock.Read(func() {
			hasStarted := t.Facts.Shell.Lines != request.linesBefore || t.Facts.Status.Running
			isTaken = hasStarted || t.Facts.Exited || !t.Slot.Holds(request)
		})
		if isTaken {
			return nil
		}
	}
	return errNotStarted
}

// keysFor returns the keys that give a shell a line as one command.
func keysFor(line Line, takesPaste, canonical bool) (string, error) {
	keys := line.Text
	switch {
	case takesPaste:
		keys = input.PasteStart + keys + input.PasteEnd
	case strings.ContainsAny(keys, "\r\n"):
		// As separate lines, the first would run at once, and take the others for its input.
		keys = shellword.Join("eval", keys)
	}
	if canonical && len(keys) > longestCanonicalLine() {
		return "", errTooLong
	}
	if !line.Hold {
		keys += "\r"
	}
	return keys, nil
}

// longestCanonicalLine is what a pty keeps of a line for a shell with no line editor. It drops the rest.
func longestCanonicalLine() int {
	if runtime.GOOS == "linux" {
		return 4095
	}
	return 1023
}

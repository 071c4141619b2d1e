package manager

import (
	"strings"
	"time"

	"heed/backend/stream"
)

// promptPatience is how long a shell gets to show that it is ready for a line, and then that it has taken it.
const promptPatience = 5 * time.Second

// A terminal counts as running until its first line is done: also before the shell has
// read it, and between its commands, when the processes alone would show a shell at rest.
const (
	lineDone int32 = iota
	lineWaiting
	lineRunning
)

func (e *Entry) runFirstLine(line string) {
	if e.runAtPrompt(line) == nil {
		// A shell with no prompt marks, or one that cannot parse the line, never says that it runs it.
		time.AfterFunc(promptPatience, func() { e.endFirstLine(lineWaiting) })
	}
}

func (e *Entry) followFirstLine(events []stream.Event) {
	for _, event := range events {
		switch {
		case event.Kind != stream.ShellMark:
		case strings.HasPrefix(event.Text, "C"):
			e.firstLine.CompareAndSwap(lineWaiting, lineRunning)
		case strings.HasPrefix(event.Text, "D"):
			e.endFirstLine(lineRunning)
		}
	}
}

func (e *Entry) endFirstLine(from int32) {
	if e.firstLine.CompareAndSwap(from, lineDone) {
		e.update(Change{}, func() {})
	}
}

// runAtPrompt has the shell run a command line, as if the user had typed it.
func (e *Entry) runAtPrompt(line string) error {
	// Keys that come before the line editor are shown twice, and some rc files eat them.
	// A shell with no line editor, such as dash, never shows that it is ready.
	const pause = 10 * time.Millisecond
	for deadline := time.Now().Add(promptPatience); !e.editsLine() && time.Now().Before(deadline); {
		time.Sleep(pause)
	}
	if e.Terminal.Modes().BracketedPaste {
		line = "\x1b[200~" + line + "\x1b[201~"
	}
	const eraseLine = " \x15" // with nothing to erase, bash would ring the bell
	return e.Terminal.Write([]byte(eraseLine + line + "\r"))
}

func (e *Entry) editsLine() bool {
	canonical, _ := e.Terminal.LineMode()
	return !canonical && e.Terminal.Modes().BracketedPaste && e.shellInFront()
}

func (e *Entry) shellInFront() bool { return e.Terminal.ForegroundGroup() == e.Terminal.PID() }

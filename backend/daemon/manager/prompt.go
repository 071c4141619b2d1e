package manager

import "time"

// RunAtPrompt has the shell run a command line, as if the user had typed it.
func (e *Entry) RunAtPrompt(line string) error {
	// Keys that come before the line editor are shown twice, and some rc files eat them.
	// A shell with no line editor, such as dash, never shows that it is ready.
	const patience, pause = 5 * time.Second, 10 * time.Millisecond
	for deadline := time.Now().Add(patience); !e.editsLine() && time.Now().Before(deadline); {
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

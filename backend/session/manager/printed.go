package manager

import (
	"strings"

	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
)

// printedIn is where the main screen's latest text comes from.
type printedIn struct {
	isKnown bool
	// folder is empty for another machine.
	folder string
}

// notePrintedIn marks a change of folder in the output. It needs the folder's lock.
func (e *Entry) notePrintedIn(folder string) {
	// A full-screen program, such as a file manager, leaves no text behind.
	if e.Terminal.Modes().Alternate {
		return
	}
	if before := e.folder.printed; before.isKnown && before.folder != folder {
		e.Terminal.MarkFolderLeft(before.folder)
	}
	e.folder.printed = printedIn{isKnown: true, folder: folder}
}

// followPrintedIn takes the folder of a program that tells none, such as an agent or a second shell. It needs the folder's lock and the entry's.
func (e *Entry) followPrintedIn(before, status monitor.Status) {
	if !e.folder.printed.isKnown {
		e.folder.printed = printedBy(before)
	}
	// At its prompt the shell has told its folder itself, and the status may be older.
	phase := e.facts.Shell.Phase
	if now := printedBy(status); now.isKnown && phase != prompt.AtPrompt && phase != prompt.Entered {
		e.notePrintedIn(now.folder)
	}
}

func printedBy(status monitor.Status) printedIn {
	if namesHost := strings.Contains(status.Relay, " "); namesHost {
		return printedIn{isKnown: true}
	}
	return printedIn{isKnown: status.Cwd != "", folder: status.Cwd}
}

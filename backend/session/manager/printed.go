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
func (e *Entry) followPrintedIn(status monitor.Status) {
	phase := e.facts.Shell.Phase
	switch {
	case e.folder.printed.isKnown && (phase == prompt.AtPrompt || phase == prompt.Entered):
		// The shell has told its folder with the prompt, and the status may be older.
	case strings.Contains(status.Relay, " "): // it names a host
		e.notePrintedIn("")
	case status.Cwd != "":
		e.notePrintedIn(status.Cwd)
	}
}

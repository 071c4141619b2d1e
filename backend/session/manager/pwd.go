package manager

import (
	"heed/backend/sys/lookup"
	"heed/backend/terminal/vt"
)

// followPWD takes the $PWD that the terminal's own shell tells at each prompt.
func (e *Entry) followPWD(events []vt.Event) {
	for _, event := range events {
		if !isMark(event) {
			continue
		}
		var pwd string
		e.read(func() { pwd = e.facts.Shell.FolderIn(event.Text) })
		if pwd != "" {
			e.renameFolder(lookup.Mend(pwd))
		}
	}
}

func (e *Entry) renameFolder(pwd string) {
	f := &e.folder
	f.mu.Lock()
	defer f.mu.Unlock()
	if pwd != *f.pwd.Swap(&pwd) {
		e.memos.entry.Now() // before it is shown, since the shell will not say it again until its next prompt
	}
	e.notePrintedIn(pwd)
	if shown := f.nameFor(f.actual); shown != f.shown {
		f.shown = shown
		e.update(func() { e.facts.Status.Cwd = shown })
	}
}

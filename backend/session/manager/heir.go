package manager

import (
	"slices"

	"heed/backend/sys/loginenv"
	"heed/backend/terminal/vt"
)

// followHeir has the shell take an heir's marks, from the first one on. Package loginenv defines an heir.
func (e *Entry) followHeir(events []vt.Event) {
	if !slices.ContainsFunc(events, isMark) {
		return
	}
	var claims bool
	e.read(func() {
		claims = slices.ContainsFunc(events, func(event vt.Event) bool { return isMark(event) && e.facts.Shell.IsFromHeir(event.Text) })
	})
	if claims && loginenv.HeirArgv(e.Terminal.PID()) != nil {
		e.update(e.facts.Shell.PassToHeir)
	}
}

// ownShell is the command line of the terminal's shell, or nil if it runs a program with no shell.
func (e *Entry) ownShell() []string {
	if !e.facts.Launch.IsShell {
		return nil
	}
	if heir := loginenv.HeirArgv(e.Terminal.PID()); heir != nil {
		return heir
	}
	return e.Terminal.Argv()
}

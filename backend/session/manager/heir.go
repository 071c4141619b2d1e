package manager

import (
	"slices"

	"heed/backend/sys/loginenv"
	"heed/backend/terminal"
	"heed/backend/terminal/vt"
)

// withHeir is a terminal whose own shell may have passed to an heir, as package loginenv defines one.
type withHeir struct{ *terminal.Terminal }

// Argv is the command line by which the terminal's own shell is known now.
func (t withHeir) Argv() []string {
	if heir := loginenv.HeirArgv(t.PID()); heir != nil {
		return heir
	}
	return t.Terminal.Argv()
}

// followHeir has the shell take an heir's marks, from the first one on.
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
	return withHeir{e.Terminal}.Argv()
}

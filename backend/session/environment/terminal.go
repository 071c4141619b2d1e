package environment

import (
	"log"
	"maps"
	"path/filepath"
	"slices"

	"heed/backend/sys/loginenv"
)

// Terminal is what sets one terminal's environment apart from another's.
type Terminal struct {
	ID, Token, Folder string
	// ResumeToken is what its programs sign their OSC 7577 reports with.
	ResumeToken string
	// Variables are those that the client asked for, and Desktop the client's DISPLAY and the like.
	Variables, Desktop map[string]string
}

// Shell is the user's shell, about to start in a terminal.
type Shell struct {
	Argv []string
	// MarkKey is what its prompt marks must carry.
	MarkKey string
	// OfferedLines are the terminal's lines on offer. The shell reports what their words mean to it.
	OfferedLines string
	// FirstLine is for it to run first, or empty.
	FirstLine string
}

// ShellStart is how to start a Shell.
type ShellStart struct {
	Argv, Environ []string
	// Unmarked is set if it will print no prompt marks.
	Unmarked bool
	// HasFirstLine is set if Argv holds the first line, which then must not be typed.
	HasFirstLine bool
}

// ForProgram returns the environment of a terminal that runs a program with no shell.
// No shell will read the start-up files for it, so the first call waits as Login does.
func (b *Builder) ForProgram(terminal Terminal) []string {
	return b.withHeedOnPath(b.forTerminal(b.Login(), terminal))
}

// ForShell has a shell load Heed's start-up script, if there is one for its kind.
func (b *Builder) ForShell(terminal Terminal, shell Shell) ShellStart {
	plain := b.forTerminal(b.Inherited, terminal)
	keyed := loginenv.With(plain, map[string]string{loginenv.KeyVariable: shell.MarkKey, loginenv.OfferVariable: shell.OfferedLines})
	argv, keyed, err := loginenv.Interactive(shell.Argv, keyed, filepath.Dir(b.CLI), b.ScriptFolder)
	if err != nil {
		log.Printf("starting a plain shell: %v", err)
	}
	if loadsScript := !slices.Equal(argv, shell.Argv); loadsScript {
		return ShellStart{Argv: argv, Environ: keyed}
	}
	if wrapped, ok := loginenv.WithFirstLine(shell.Argv, shell.FirstLine); ok && shell.FirstLine != "" {
		return ShellStart{Argv: wrapped, Environ: keyed, HasFirstLine: true}
	}
	return ShellStart{Argv: argv, Environ: b.withHeedOnPath(plain), Unmarked: true}
}

// forTerminal lets the client's variables replace any but those by which a program reaches the daemon.
func (b *Builder) forTerminal(base []string, terminal Terminal) []string {
	own := map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "TERM_PROGRAM": "heed", "PWD": terminal.Folder}
	maps.Copy(own, terminal.Variables)
	maps.Copy(own, map[string]string{
		"HEED_TERMINAL_ID":           terminal.ID,
		"HEED_ACTIVITY_TOKEN":        terminal.Token,
		"HEED_TERMINAL_ACTIVITY_URL": b.ActivityURL,
		"HEED_HOOK_CLI":              b.CLI,
		"HEED_SOCKET":                b.Socket,
		"OSC7577_TOKEN":              terminal.ResumeToken,
	})
	return loginenv.WithLocale(loginenv.With(b.onDesktop(base, terminal.Desktop), own))
}

func (b *Builder) withHeedOnPath(environ []string) []string {
	return loginenv.WithFirstOnPath(environ, filepath.Dir(b.CLI))
}

package manager

import (
	"context"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"heed/backend/session/prompt"
	"heed/backend/sys/loginenv"
)

// Environment makes the environment of terminals, and of the other programs that the daemon starts.
type Environment struct {
	// CLI, Socket and ActivityURL tell a terminal's programs how to reach the daemon.
	CLI, Socket, ActivityURL string
	// ScriptFolder holds the start-up scripts of shells.
	ScriptFolder string
	// Inherited is the daemon's own environment, cleaned.
	Inherited []string
	// Captured hears how reading the login environment went.
	Captured func(error)

	mu      sync.Mutex
	desktop map[string]string
	shell   string
	login   func() []string
}

// SetShell names the shell setting, whose rc files Login reads when it is next needed.
func (e *Environment) SetShell(ctx context.Context, setting string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.login != nil && setting == e.shell {
		return
	}
	e.shell = setting
	e.login = sync.OnceValue(func() []string {
		shell, err := loginenv.Shell(setting, e.Inherited)
		if err != nil {
			return e.Inherited
		}
		environ, err := loginenv.Capture(ctx, shell, e.Inherited)
		e.Captured(err)
		return environ
	})
}

// SetDesktop takes DISPLAY and the like from the latest window.
func (e *Environment) SetDesktop(variables map[string]string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.desktop = onlyDesktop(variables)
}

// Login is the environment after the user's rc files. The first call waits for their shell.
func (e *Environment) Login() []string {
	e.mu.Lock()
	login := e.login
	e.mu.Unlock()
	return e.onDesktop(login(), nil)
}

// Desktop is the daemon's environment on the latest desktop. It never waits.
func (e *Environment) Desktop() []string { return e.onDesktop(e.Inherited, nil) }

// Home is the user's home folder.
func (e *Environment) Home() string { return loginenv.Get(e.Inherited, "HOME") }

// onDesktop swaps in a client's desktop variables as a whole, since a stale one beside a fresh one misleads programs.
func (e *Environment) onDesktop(environ []string, client map[string]string) []string {
	desktop := onlyDesktop(client)
	if len(desktop) == 0 {
		e.mu.Lock()
		desktop = e.desktop
		e.mu.Unlock()
	}
	if len(desktop) == 0 {
		return environ
	}
	// What the user's rc files set, such as their own SSH_AUTH_SOCK, is not stale.
	stale, chosen := loginenv.Desktop(e.Inherited), map[string]string{}
	for name, value := range loginenv.Desktop(environ) {
		if value != stale[name] {
			chosen[name] = value
		}
	}
	environ = slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		_, isStale := stale[name]
		return isStale
	})
	return loginenv.With(loginenv.With(environ, desktop), chosen)
}

func onlyDesktop(variables map[string]string) map[string]string {
	return loginenv.Desktop(loginenv.With(nil, variables))
}

// prepare returns the command line and environment of a terminal.
func (e *Environment) prepare(entry *Entry) (argv, environ []string) {
	environ = e.Inherited
	if !entry.launch.isShell {
		environ = e.Login() // no shell will read the rc files for it
	}
	own := map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "TERM_PROGRAM": "heed", "PWD": entry.launch.folder}
	maps.Copy(own, entry.launch.env)
	maps.Copy(own, map[string]string{
		"HEED_TERMINAL_ID": entry.ID, "HEED_ACTIVITY_TOKEN": entry.Token,
		"HEED_TERMINAL_ACTIVITY_URL": e.ActivityURL, "HEED_HOOK_CLI": e.CLI, "HEED_SOCKET": e.Socket,
	})
	environ = loginenv.With(e.onDesktop(environ, entry.launch.desktop), own)
	if !entry.launch.isShell {
		return entry.launch.argv, loginenv.WithFirstOnPath(environ, filepath.Dir(e.CLI))
	}
	shell := entry.launch.argv
	keyed := loginenv.With(environ, map[string]string{loginenv.KeyVariable: entry.shell.Key, loginenv.OfferVariable: entry.offeredLines()})
	argv, keyed, err := loginenv.Interactive(shell, keyed, filepath.Dir(e.CLI), e.ScriptFolder)
	if err != nil {
		log.Printf("starting a plain shell: %v", err)
	}
	if !slices.Equal(argv, shell) {
		return argv, keyed
	}
	if wrapped, ok := loginenv.WithFirstLine(shell, entry.launch.line); ok && entry.launch.line != "" {
		entry.errand.sent = true
		return wrapped, keyed
	}
	entry.shell.Phase = prompt.Unmarked
	return argv, loginenv.WithFirstOnPath(environ, filepath.Dir(e.CLI))
}

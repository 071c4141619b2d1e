// Package environment builds the variables of new terminals, and of the other programs
// that the daemon starts. It knows nothing of the terminals that are open.
package environment

import (
	"context"
	"slices"
	"strings"
	"sync"

	"heed/backend/sys/loginenv"
)

// Builder is safe for concurrent use. Its exported fields never change.
type Builder struct {
	// CLI, Socket and ActivityURL tell a terminal's programs how to reach the daemon.
	CLI, Socket, ActivityURL string
	// ScriptFolder holds the start-up scripts of shells.
	ScriptFolder string
	// Inherited is the daemon's own environment, cleaned.
	Inherited []string
	// Captured is told whether the login environment could be read.
	Captured func(error)

	mu      sync.Mutex
	desktop map[string]string
	shell   string
	login   func() []string
}

// SetShell takes the setting "shell". Login reads that shell's start-up files when it is next called.
func (b *Builder) SetShell(ctx context.Context, setting string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.login != nil && setting == b.shell {
		return
	}
	b.shell = setting
	b.login = sync.OnceValue(func() []string {
		shell, err := loginenv.Shell(setting, b.Inherited)
		if err != nil {
			return b.Inherited
		}
		environ, err := loginenv.Capture(ctx, shell, b.Inherited)
		b.Captured(err)
		return environ
	})
}

// SetDesktop takes DISPLAY and the like from the latest window.
func (b *Builder) SetDesktop(variables map[string]string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.desktop = onlyDesktop(variables)
}

// Login is the environment after the user's start-up files. The first call waits for their shell.
func (b *Builder) Login() []string { return b.LoginOn(nil) }

// LoginOn is Login on a client's desktop, if that names one.
func (b *Builder) LoginOn(desktop map[string]string) []string {
	b.mu.Lock()
	login := b.login
	b.mu.Unlock()
	return b.onDesktop(login(), desktop)
}

// Desktop is the daemon's environment on the latest desktop. It never waits.
func (b *Builder) Desktop() []string { return b.onDesktop(b.Inherited, nil) }

// Home is the user's home folder.
func (b *Builder) Home() string { return loginenv.Get(b.Inherited, "HOME") }

// onDesktop swaps in a client's desktop variables as a whole, since a stale one beside a fresh one misleads programs.
func (b *Builder) onDesktop(environ []string, client map[string]string) []string {
	desktop := onlyDesktop(client)
	if len(desktop) == 0 {
		b.mu.Lock()
		desktop = b.desktop
		b.mu.Unlock()
	}
	if len(desktop) == 0 {
		return environ
	}
	// What the user's start-up files set, such as their own SSH_AUTH_SOCK, is not stale.
	stale := loginenv.Desktop(b.Inherited)
	chosen := map[string]string{}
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

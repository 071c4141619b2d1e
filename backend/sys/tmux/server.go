// Package tmux asks a running tmux server about its clients and panes. It only
// reads: it attaches no client, sets no option and starts no server. It knows nothing of agents.
package tmux

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

// valueOptions are the letters of tmux's own options that take a value.
const valueOptions = "cfLST"

// Server says how to reach a server. It is part of a memo.
type Server struct {
	// Program is the tmux that a client of this server ran, since versions cannot always talk to each other.
	Program string `json:"program"`
	Socket  string `json:"socket"`
}

// ServerOf returns the server that a client talks to. There is none for a client in a
// sandbox, whose paths mean something else here, and whose program must not run outside it.
func ServerOf(client process.Info) (Server, bool) {
	if !mayRun(client) {
		return Server{}, false
	}
	socket := socketOf(client.Argv, process.Environ(client.PID))
	if !filepath.IsAbs(socket) {
		folder, _ := process.Cwd(client.PID)
		socket = filepath.Join(folder, socket)
	}
	return Server{Program: client.Executable, Socket: withoutLinks(socket)}, true
}

// PaneOf returns the server and the pane of a pane's first process, given the server's own. As with ServerOf, there are none in a sandbox.
func PaneOf(first, server process.Info) (Server, Pane, bool) {
	environ := process.Environ(first.PID)
	socket, _, _ := strings.Cut(loginenv.Get(environ, "TMUX"), ",")
	pane := Pane{ID: loginenv.Get(environ, "TMUX_PANE"), PID: first.PID}
	isKnown := filepath.IsAbs(socket) && strings.HasPrefix(pane.ID, "%") && mayRun(server)
	return Server{Program: server.Executable, Socket: withoutLinks(socket)}, pane, isKnown
}

// withoutLinks gives a socket one name, however a client and the server spell its folder.
func withoutLinks(socket string) string {
	if folder, err := lookup.RealPath(filepath.Dir(socket)); err == nil {
		return filepath.Join(folder, filepath.Base(socket))
	}
	return socket
}

func mayRun(tmux process.Info) bool {
	return tmux.Executable != "" && process.Confinement(tmux.PID) == process.Confinement(os.Getpid())
}

// socketOf follows the order in tmux's manual: -S, -L, the variable TMUX, and the default.
func socketOf(argv, environ []string) string {
	options := optionsOf(argv)
	inherited, _, _ := strings.Cut(loginenv.Get(environ, "TMUX"), ",")
	switch {
	case options['S'] != "":
		return options['S']
	case options['L'] == "" && inherited != "":
		return inherited
	}
	folder := cmp.Or(loginenv.Get(environ, "TMUX_TMPDIR"), "/tmp")
	return filepath.Join(folder, "tmux-"+strconv.Itoa(os.Getuid()), cmp.Or(options['L'], "default"))
}

// optionsOf returns the values of the options before tmux's command.
func optionsOf(argv []string) map[byte]string {
	values := map[byte]string{}
	for at := 1; at < len(argv) && strings.HasPrefix(argv[at], "-"); at++ {
		word := argv[at]
		switch letter := strings.IndexAny(word, valueOptions); {
		case letter < 0:
		case letter < len(word)-1:
			values[word[letter]] = word[letter+1:]
		case at+1 < len(argv):
			at++
			values[word[letter]] = argv[at]
		}
	}
	return values
}

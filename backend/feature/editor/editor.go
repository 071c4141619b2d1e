// Package editor opens a file at a line in the user's editor. It only ever
// starts an editor: the desktop's "open" would run a script that a link points to.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
)

// Command opens a file.
type Command struct {
	Argv []string
	// HasWindow is false for an editor that needs a terminal.
	HasWindow bool
}

type kind struct {
	names     string
	arguments string
	hasWindow bool
}

// The editors that can open a file on another machine.
const (
	codeNames = "code code-insiders codium cursor windsurf"
	zedNames  = "zed zeditor"
)

var kinds = []kind{
	{codeNames, "--goto {path}:{line}:{column}", true},
	{zedNames + " subl", "{path}:{line}:{column}", true},
	{"idea goland pycharm webstorm clion rustrover kate", "--line {line} --column {column} {path}", true},
	{"gedit gnome-text-editor gvim mvim xed pluma geany", "+{line} {path}", true},
	{"hx helix", "{path}:{line}:{column}", false},
	{"nvim vim vi nano emacs emacsclient micro kak joe", "+{line} {path}", false},
}

// fallbacks are tried in order when the user has named no editor.
var fallbacks = []string{"code", "zed", "subl", "kate", "gnome-text-editor", "gedit", "nano", "nvim", "vim", "vi"}

// For returns the command for a location, whose path is absolute and so cannot pass for an option.
// The setting, or else VISUAL or EDITOR, may use {path}, {line} and {column}.
func For(setting string, environ []string, location api.FileLocation) (Command, error) {
	argv, err := choose(setting, environ)
	if err != nil {
		return Command{}, err
	}
	known := kindOf(argv[0])
	if !strings.Contains(strings.Join(argv, " "), "{path}") {
		argv = append(argv, strings.Fields(known.arguments)...)
	}
	fill := strings.NewReplacer("{path}", location.Path, "{line}", strconv.Itoa(max(1, location.Line)), "{column}", strconv.Itoa(max(1, location.Column)))
	for i := 1; i < len(argv); i++ {
		argv[i] = fill.Replace(argv[i])
	}
	return Command{Argv: argv, HasWindow: known.hasWindow}, nil
}

// forTerminal is like For, but passes over every editor that has a window. The viewer's own comes after those named here.
func forTerminal(setting, viewers string, environ []string, location api.FileLocation) (Command, error) {
	named := []string{setting, loginenv.Get(environ, "VISUAL"), loginenv.Get(environ, "EDITOR")}
	if isOneOf(kindOf(viewers).names, viewers) {
		named = append(named, filepath.Base(viewers))
	}
	for _, line := range slices.Concat(named, fallbacks) {
		if command, err := For(line, environ, location); line != "" && err == nil && !command.HasWindow {
			return command, nil
		}
	}
	return Command{}, errors.New("none that runs in a terminal was found: install one such as nano or vim, or name one in EDITOR")
}

func kindOf(program string) kind {
	for _, candidate := range kinds {
		if isOneOf(candidate.names, program) {
			return candidate
		}
	}
	return kind{arguments: "{path}"}
}

func isOneOf(names, program string) bool {
	return slices.Contains(strings.Fields(names), filepath.Base(program))
}

func choose(setting string, environ []string) ([]string, error) {
	line := cmp.Or(setting, loginenv.Get(environ, "VISUAL"), loginenv.Get(environ, "EDITOR"))
	argv, err := shellquote.Split(line)
	if err != nil {
		return nil, fmt.Errorf("cannot read the editor command %q: %w", line, err)
	}
	if len(argv) > 0 {
		argv[0], err = loginenv.LookPath(environ, argv[0])
		return argv, err
	}
	for _, name := range fallbacks {
		if path, err := loginenv.LookPath(environ, name); err == nil {
			return []string{path}, nil
		}
	}
	return nil, errors.New("no editor was found: name one in the editor setting")
}

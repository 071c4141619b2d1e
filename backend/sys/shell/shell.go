// Package shell lists the command shells that Heed knows, and what each can do. It goes by
// a program's name alone, and does no I/O. Package loginenv starts shells, and package
// shellword quotes for them.
package shell

import (
	"path/filepath"
	"strings"
)

// Kind describes a shell. It is the zero value for a program that is no shell.
type Kind struct {
	// Name is the shell's usual name, such as "zsh".
	Name string
	// TakesLogin is set for a shell that takes -l, -i and -c.
	TakesLogin bool
	// LoginStandsAlone is set for a shell that takes -l only as its one option.
	LoginStandsAlone bool
	// OwnSyntax is set for a shell that can read neither sh's scripts nor fish's.
	OwnSyntax bool
}

var kinds = []Kind{
	{Name: "sh", TakesLogin: true},
	{Name: "ash", TakesLogin: true},
	{Name: "bash", TakesLogin: true},
	{Name: "dash", TakesLogin: true},
	{Name: "ksh", TakesLogin: true},
	{Name: "mksh", TakesLogin: true},
	{Name: "yash", TakesLogin: true},
	{Name: "zsh", TakesLogin: true},
	{Name: "fish", TakesLogin: true},
	{Name: "csh", TakesLogin: true, LoginStandsAlone: true, OwnSyntax: true},
	{Name: "tcsh", TakesLogin: true, LoginStandsAlone: true, OwnSyntax: true},
	{Name: "nu", TakesLogin: true, OwnSyntax: true},
	{Name: "pwsh", TakesLogin: true, OwnSyntax: true},
	{Name: "xonsh", TakesLogin: true, OwnSyntax: true},
	{Name: "elvish", OwnSyntax: true},
}

// Of describes the program that a path, or the first word of a command line, names.
func Of(program string) Kind {
	name := usualName(program)
	for _, kind := range kinds {
		if kind.Name == name {
			return kind
		}
	}
	return Kind{}
}

// OfChosen describes the program that the user chose as their shell. That is a shell
// whatever follows a dash in its name, as in zsh-beta or pwsh-preview.
func OfChosen(program string) Kind {
	name, _, _ := strings.Cut(filepath.Base(program), "-")
	return Of(name)
}

// Is reports whether a program is a shell.
func Is(program string) bool { return Of(program).Name != "" }

// IsCommandOption reports whether a shell's option, such as -c or -lc, gives it a command to run.
func IsCommandOption(word string) bool {
	if strings.HasPrefix(word, "--") {
		return word == "--command"
	}
	return strings.HasPrefix(word, "-") && strings.Contains(word, "c")
}

// usualName drops a login shell's dash, and what tells one build from another, as in zsh-5.9 or
// bash-static. Any other ending makes it another program, such as bash-language-server.
func usualName(program string) string {
	name := strings.TrimPrefix(filepath.Base(program), "-")
	name = strings.TrimSuffix(name, ".exe")
	name = strings.TrimSuffix(name, "-static")
	if base, version, _ := strings.Cut(name, "-"); strings.IndexAny(version, "0123456789") == 0 {
		return base
	}
	return name
}

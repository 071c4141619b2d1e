package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/lookup"
	"heed/backend/sys/shell"
)

// Launch is a command line that runs a known agent.
type Launch struct {
	Provider *Provider
	// Headless is set for a run with no interface, such as claude -p.
	Headless bool
	// Server is set for a process that runs hooks for many terminals.
	Server bool
	// Folder is the working folder that an option names, or empty.
	Folder string
	// MakesFolder is set if the agent works in a new folder, which only its saved conversation names.
	MakesFolder bool
	// Conversation is the id that the command line resumes, or empty. Some agents name it only at the next prompt.
	Conversation string
}

// Identify recognises an agent by its arguments and executable.
func Identify(argv []string, executable string) (Launch, bool) {
	at := ProgramIndex(argv)
	if at < 0 {
		return Launch{}, false
	}
	p := byPath(argv[at])
	switch {
	case p != nil:
	case at == 0:
		p = byPath(executable)
	case filepath.IsAbs(argv[at]): // the script may be a link with any name
		script, _ := lookup.RealPath(argv[at])
		p = byPath(script)
	}
	if p == nil || p.isNamesake != nil && p.isNamesake(argv[at+1:], executable) {
		return Launch{}, false
	}
	return p.usage.describe(p, argv[at+1:]), true
}

func byPath(path string) *Provider {
	name := unwrapped(ProgramName(path))
	return find(func(p *Provider) bool {
		return p.isCalled(name) || slices.ContainsFunc(p.paths, func(part string) bool { return strings.Contains(path, part) })
	})
}

// unwrapped undoes the names to which Nix, Guix and Debian move a program when they put a wrapper in its place.
func unwrapped(name string) string {
	for _, suffix := range []string{"-wrapped", "-unwrapped", "-real", ".real", ".distrib"} {
		if inner, isMoved := strings.CutSuffix(strings.TrimRight(name, "_"), suffix); isMoved {
			return unwrapped(ProgramName(strings.TrimPrefix(inner, ".")))
		}
	}
	return name
}

func (p *Provider) isCalled(name string) bool { return name == p.Command || listed(p.aliases, name) }

// IsNamedBy reports whether a word of a command line stands for this agent: its command, its path or its package.
func (p *Provider) IsNamedBy(word string) bool {
	name, _, _ := strings.Cut(ProgramName(word), "@")
	isPackage := slices.ContainsFunc(p.paths, func(part string) bool { return strings.Contains("/"+word+"/", part) })
	// A word with a space may be a whole command, or a prompt.
	return (p.isCalled(name) || isPackage) && !strings.Contains(word, " ")
}

// ProgramIndex returns where a command line names its program: at 0, or after
// an interpreter and its options. It is -1 for an empty one.
func ProgramIndex(argv []string) int {
	if len(argv) == 0 {
		return -1
	}
	isShell := shell.Is(argv[0])
	if !isShell && !isInterpreter(argv[0]) {
		return 0
	}
	for at := 1; at < len(argv); at++ {
		switch word := argv[at]; {
		case isShell && shell.IsCommandOption(word), !isShell && listed("-c -e -p --eval --print", word):
			return 0
		case listed("-r --require --import --loader -o -O --rcfile --init-file -C --init-command", word):
			at++
		case !strings.HasPrefix(word, "-") && word != "run":
			return at
		}
	}
	return 0
}

func isInterpreter(path string) bool {
	return listed("node nodejs bun deno python ruby perl", strings.TrimRight(ProgramName(path), "0123456789."))
}

// ProgramName is a path's last part, without a login shell's dash or a script's extension.
func ProgramName(path string) string {
	name := strings.TrimPrefix(filepath.Base(path), "-")
	if extension := filepath.Ext(name); listed(".exe .js .mjs .cjs", extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// IsInteractiveShell tells a shell that reads commands from one that runs a script.
func IsInteractiveShell(argv []string) bool {
	if ProgramIndex(argv) != 0 || !shell.Is(argv[0]) {
		return false
	}
	// With -s, dash goes on to its prompt after the command.
	return !slices.ContainsFunc(argv[1:], shell.IsCommandOption) || slices.Contains(argv, "-s")
}

// listed reports whether a word is among others that spaces separate.
func listed(words, word string) bool {
	for candidate := range strings.FieldsSeq(words) {
		if candidate == word {
			return true
		}
	}
	return false
}

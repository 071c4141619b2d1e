package workspace

import (
	"embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/session/prompt"
	"heed/backend/sys/shell"
	"heed/backend/sys/shellword"
	"heed/backend/sys/store"
)

//go:embed scripts
var scripts embed.FS

// Start is how a new worktree's shell runs the set-up command and then the agent.
type Start struct {
	// Line is typed at the shell's prompt.
	Line string
	// Env is added to the shell's environment.
	Env map[string]string
}

// PrepareStart has the shell at program run setup and, if that succeeds, run. The set-up command is never typed,
// and runs in a child of the shell, so that nothing in it can end the shell or be taken for a key.
func PrepareStart(program, scriptFolder, setup, run string) (Start, error) {
	start := Start{Line: run, Env: map[string]string{}}
	if setup == "" {
		return start, nil
	}
	if shell.Of(program).OwnSyntax {
		start.Line = setup
	} else {
		if err := unpackScripts(scriptFolder); err != nil {
			return start, fmt.Errorf("the set-up command cannot be prepared: %w", err)
		}
		start.Env = map[string]string{prompt.SetUpVariable: setup, "HEED_SETUP_SCRIPT": filepath.Join(scriptFolder, "setup")}
		start.Line = prompt.SetUpLine
	}
	if run != "" {
		start.Line += " && " + asOneCommand(run)
	}
	return start, nil
}

func unpackScripts(folder string) error {
	for _, name := range []string{"setup", "setup.sh", "setup.fish"} {
		script, err := scripts.ReadFile("scripts/" + name)
		if err != nil {
			return err
		}
		if err := store.WriteAtomic(filepath.Join(folder, name), script); err != nil {
			return err
		}
	}
	return nil
}

// asOneCommand keeps a line's own separators and comments from reaching past it, in sh, zsh and fish alike.
func asOneCommand(line string) string {
	if strings.ContainsAny(strings.ReplaceAll(line, "&&", ""), ";&|#\n") {
		return shellword.Join("eval", line)
	}
	return line
}

// ShellState is what a set-up command hands on to the shell.
type ShellState struct {
	Folder  string
	Environ []string
}

// CommandsToReach writes the commands that take a shell from s to wanted.
func (s ShellState) CommandsToReach(wanted ShellState, isFish bool) string {
	var commands []string
	before, after := s.variables(), wanted.variables()
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if value, isSet := before[name]; !isSet || value != after[name] {
			commands = append(commands, shellword.Join("export", name+"="+after[name]))
		}
		delete(before, name)
	}
	unset := "unset "
	if isFish {
		unset = "set --erase --global "
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		commands = append(commands, unset+name)
	}
	if wanted.Folder != s.Folder && wanted.Folder != "" {
		commands = append(commands, shellword.Join("cd", wanted.Folder))
	}
	return strings.Join(commands, "\n")
}

// variables leaves out those that a shell keeps for itself, and those of Heed's scripts.
func (s ShellState) variables() map[string]string {
	variables := map[string]string{}
	for _, pair := range s.Environ {
		name, value, _ := strings.Cut(pair, "=")
		isTheShells := slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL", "SHELLOPTS", "BASHOPTS"}, name)
		if shellword.IsVariableName(name) && !isTheShells && !strings.HasPrefix(name, "__heed") {
			variables[name] = value
		}
	}
	return variables
}

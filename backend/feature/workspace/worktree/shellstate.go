package worktree

import (
	"maps"
	"slices"
	"strings"

	"heed/backend/sys/shellword"
)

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

package workspace

import (
	"strings"

	"heed/backend/shellword"
)

// StartLine is what a new worktree's shell runs: the set-up command and, if that succeeds, run.
// Both run in that shell, so that the agent gets the variables that the set-up command exports.
func StartLine(setup, run string) string {
	if setup == "" || run == "" {
		return setup + run
	}
	return asOneCommand(setup) + " && " + asOneCommand(run)
}

// asOneCommand keeps a line's own separators and comments from reaching past it, in sh, zsh and fish alike.
func asOneCommand(line string) string {
	if strings.ContainsAny(strings.ReplaceAll(line, "&&", ""), ";&|#\n") {
		return shellword.Join("eval", line)
	}
	return line
}

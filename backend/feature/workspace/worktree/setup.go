package worktree

import (
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	"heed/backend/session/prompt"
	"heed/backend/sys/shell"
	"heed/backend/sys/shellword"
	"heed/backend/sys/store"
)

//go:embed scripts
var scripts embed.FS

// shellStart is how a new worktree's shell runs the set-up command and then the agent.
type shellStart struct {
	// Line is typed at the shell's prompt.
	Line string
	// Env is added to the shell's environment.
	Env map[string]string
}

// prepareStart has the shell at program run setup and, if that succeeds, run. The set-up command is never typed,
// and runs in a child of the shell, so that nothing in it can end the shell or be taken for a key.
func prepareStart(program, scriptFolder, setup, run string) (shellStart, error) {
	start := shellStart{Line: run, Env: map[string]string{}}
	if setup == "" {
		return start, nil
	}
	if shell.OfChosen(program).OwnSyntax {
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

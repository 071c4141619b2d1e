package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"heed/backend/loginenv"
)

// pipePatience ends the wait for output that a hook's background job keeps open.
const pipePatience = 2 * time.Second

// Git runs the user's git. It is safe for concurrent use.
type Git struct {
	life    context.Context
	environ func() []string

	mu           sync.Mutex
	tableAnswers map[string]tableAnswer
}

// New returns a Git whose commands get environ, and stop when life ends.
func New(life context.Context, environ func() []string) *Git {
	return &Git{life: life, environ: environ, tableAnswers: map[string]tableAnswer{}}
}

// run returns git's output without its last line end. An error holds git's own words.
func (g *Git) run(folder string, args ...string) (string, error) {
	environ := slices.DeleteFunc(loginenv.With(g.environ(), map[string]string{
		"GIT_TERMINAL_PROMPT": "0",
		"GIT_OPTIONAL_LOCKS":  "0", // or a look at the status could fail an agent's commit
	}), pointsElsewhere)
	program, err := loginenv.LookPath(environ, "git")
	if err != nil {
		return "", err
	}
	var output, complaint bytes.Buffer
	command := exec.CommandContext(g.life, program, append([]string{"-C", folder}, args...)...)
	command.Env, command.Stdout, command.Stderr, command.WaitDelay = environ, &output, &complaint, pipePatience
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// On SIGTERM git removes its lock files and a half-made worktree.
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSuffix(output.String(), "\n"), nil
}

// pointsElsewhere picks the variables that would take git to another repository than the folder's.
func pointsElsewhere(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_COMMON_DIR"
}

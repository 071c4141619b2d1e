package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
)

// pipePatience ends the wait for output that a hook's background job keeps open.
const pipePatience = 2 * time.Second

// Git runs the user's git. It is safe for concurrent use.
type Git struct {
	life    context.Context
	environ func() []string
	// tableAnswers maps a git folder to its tableAnswer.
	tableAnswers sync.Map
}

// New returns a Git whose commands get environ, and stop when life ends.
func New(life context.Context, environ func() []string) *Git {
	return &Git{life: life, environ: environ}
}

// Until returns a Git whose commands stop when ctx ends.
func (g *Git) Until(ctx context.Context) *Git { return New(ctx, g.environ) }

// caller is where and how git runs.
type caller struct {
	*Git

	folder string
	// options come before git's command.
	options   []string
	variables map[string]string
	input     string
	// inherited stay open for as long as git runs.
	inherited []*os.File
}

// in runs git as the user would in folder.
func (g *Git) in(folder string) caller {
	if isGitDir(folder) {
		return caller{Git: g, folder: folder, options: []string{"--git-dir=" + folder}} // for safe.bareRepository
	}
	return caller{Git: g, folder: folder}
}

// open names both of git's folders, since the links between them break when either is renamed.
// Without a working tree only the history and the index can be read. Nothing is fetched.
func (g *Git) open(gitDir, workTree string) caller {
	folder := cmp.Or(workTree, gitDir)
	return caller{
		Git: g, folder: folder, variables: map[string]string{"GIT_ALLOW_PROTOCOL": "none"},
		options: []string{"--git-dir=" + gitDir, "--work-tree=" + folder, "-c", "core.fsmonitor=false"},
	}
}

// reading gives git these lines on its standard input.
func (c caller) reading(lines []string) caller {
	c.input = strings.Join(lines, "\n") + "\n"
	return c
}

// reflogEntries lists the moves of references, newest first, each as "ID MESSAGE".
func (c caller) reflogEntries(references ...string) ([]string, error) {
	return c.lines(slices.Concat([]string{"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs"}, references, []string{"--"})...)
}

// run returns git's output without its last line end. An error holds git's own words.
func (c caller) run(args ...string) (string, error) {
	output, err := c.output(args...)
	return strings.TrimSuffix(output, "\n"), err
}

// lines is run for a command that prints a list.
func (c caller) lines(args ...string) ([]string, error) {
	output, err := c.output(args...)
	return split(output, '\n'), err
}

// records is lines for a command that is given -z.
func (c caller) records(args ...string) ([]string, error) {
	output, err := c.output(args...)
	return split(output, 0), err
}

// resolve returns the id that a revision stands for, or nothing.
func (c caller) resolve(revision string) string {
	id, _ := c.run("rev-parse", "--quiet", "--verify", revision)
	return id
}

func (c caller) output(args ...string) (string, error) {
	var output strings.Builder
	if err := c.stream(&output, args...); err != nil {
		return "", err
	}
	return output.String(), nil
}

// stream writes git's output as it comes.
func (c caller) stream(output io.Writer, args ...string) error {
	command, err := c.command(args...)
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	command.Stdout = output
	command.Stderr = &complaint
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return apierr.Conflict("git %s: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return nil
}

// command prepares a git, and leaves its output to the caller.
func (c caller) command(args ...string) (*exec.Cmd, error) {
	environ := slices.DeleteFunc(loginenv.With(c.environ(), map[string]string{
		"GIT_TERMINAL_PROMPT": "0",
		"GIT_OPTIONAL_LOCKS":  "0", // or a look at the status could fail an agent's commit
	}), pointsElsewhere)
	program, err := loginenv.LookPath(environ, "git")
	if err != nil {
		return nil, apierr.Conflict("%w", err)
	}
	command := process.Detached(c.life, program, slices.Concat([]string{"-C", c.folder}, c.options, args)...)
	command.Env = loginenv.With(environ, c.variables)
	command.Stdin = strings.NewReader(c.input)
	command.ExtraFiles = c.inherited
	command.WaitDelay = pipePatience
	// On SIGTERM git removes its lock files and a half-made worktree.
	command.Cancel = func() error { return process.SignalGroup(command, syscall.SIGTERM) }
	return command, nil
}

func split(output string, separator rune) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == separator })
}

// pointsElsewhere picks the variables that would take git to another repository than the folder's.
func pointsElsewhere(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_COMMON_DIR"
}

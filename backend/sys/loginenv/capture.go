package loginenv

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"time"

	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
	"heed/backend/sys/shell"
)

const (
	// capturingVariable lets an rc file skip work that only a real terminal needs.
	capturingVariable = "HEED_READING_ENVIRONMENT"
	// captureTimeout leaves room for slow rc files, such as those that load nvm and conda.
	captureTimeout = 15 * time.Second
	// maxCaptureOutput bounds an rc file that prints without end.
	maxCaptureOutput = 16 << 20
)

// Capture runs a shell's command (from Shell) as an interactive login with no terminal, and
// returns the cleaned environment that the user's rc files leave. With an error
// it returns Clean(environ), so that the caller can go on.
func Capture(ctx context.Context, command, environ []string) ([]string, error) {
	environ = Clean(environ)
	if len(command) == 0 || !shell.OfChosen(command[0]).TakesLogin {
		// Some other program is the terminals' shell; the rc files are still the account's.
		command = asLogin(defaultShell(environ))
	}
	ctx, cancel := context.WithTimeout(ctx, captureTimeout)
	defer cancel()
	captured, err := run(ctx, command, environ, rcAfterProfile(command, environ))
	if err != nil && ctx.Err() == nil && shell.OfChosen(command[0]).Name == "bash" {
		// A ~/.bashrc that needs a terminal, as one that starts tmux does, must not cost the profile's variables.
		captured, err = run(ctx, command, environ, "")
	}
	if err == nil {
		return Clean(captured), nil
	}
	if ctx.Err() != nil {
		err = fmt.Errorf("its start-up files did not finish in time (%w)", ctx.Err())
	}
	return environ, fmt.Errorf("cannot read the login environment from %s: %w; they can test %s to skip slow or interactive steps",
		command[0], err, capturingVariable)
}

func run(ctx context.Context, command, environ []string, rc string) ([]string, error) {
	mark := rand.Text()
	script := fmt.Sprintf(`/bin/sh -c 'printf "\0%%s\0" %[1]s; /usr/bin/env -0; printf "%%s\0" %[1]s'`, mark)
	cmd := process.Detached(context.Background(), command[0], scriptArguments(command, script)...)
	cmd.Env = With(environ, map[string]string{capturingVariable: "1", "TERM": "xterm-256color", rcVariable: rc})
	if home := Get(environ, "HOME"); lookup.Folder(home, lookup.Patience) == nil {
		cmd.Dir = home
	}
	// An rc file that ends in "exec fish" never reaches -c, but that shell reads
	// standard input. The first line is for an rc file that asks a question.
	cmd.Stdin = strings.NewReader("#\n" + script + "\n")
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// A background job may hold the pipe open, so the second mark ends the read, not EOF.
	stop := context.AfterFunc(ctx, func() { _ = output.Close() })
	defer stop()
	captured, err := readBetween(io.LimitReader(output, maxCaptureOutput), mark)
	if err != nil {
		_ = process.SignalGroup(cmd, syscall.SIGKILL)
	}
	// After a success only the shell goes: an ssh-agent that it started is in the environment.
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	return captured, err
}

func scriptArguments(command []string, script string) []string {
	if shell.OfChosen(command[0]).LoginStandsAlone {
		return []string{"-l"} // They then read standard input.
	}
	if plan, ok := launchFor(command, nil, ""); ok && plan.variables["HEED_SHELL_FILES"] == "profile" {
		login, _ := scripts.ReadFile("scripts/" + loginScript) // it is embedded
		return []string{"--noprofile", "-l", "-i", "-c", string(login) + script}
	}
	return slices.Concat(command[1:], []string{"-i", "-c", script})
}

// readBetween returns the NUL-ended records between two marks.
func readBetween(output io.Reader, mark string) ([]string, error) {
	reader := bufio.NewReader(output)
	var records []string
	for inside := false; ; {
		record, err := reader.ReadString(0)
		if err != nil {
			return nil, errors.New("its start-up files ended the shell, or printed without end")
		}
		switch record = strings.TrimSuffix(record, "\x00"); {
		case record == mark && inside:
			return records, nil
		case record == mark:
			inside = true
		case inside:
			records = append(records, record)
		}
	}
}

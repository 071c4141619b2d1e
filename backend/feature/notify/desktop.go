package notify

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/sys/text"
)

const (
	// deliveryTimeout leaves time for a notification service or sound server to start on demand.
	deliveryTimeout = 8 * time.Second
	// withdrawTimeout is how long a helper gets to take its banner down.
	withdrawTimeout = 2 * time.Second
	// commandTimeout leaves time for a web request over a poor connection.
	commandTimeout = 30 * time.Second
	// maxCommandOutput is enough for an error message.
	maxCommandOutput = 1024
)

var errNoAnswer = errors.New("no answer")

// desktop is the real outlet. Everything that it does runs in a child process, which can be given an environment and killed.
type desktop struct {
	helper         []string
	environ, login func() []string
}

func (d desktop) banner(ctx context.Context, title, body string) (func(), error) {
	wait, err := d.send(ctx, request{Title: title, Body: body})
	if err != nil {
		return nil, fmt.Errorf("cannot show a banner: %w. %s", err, bannerAdvice)
	}
	return wait, nil
}

func (d desktop) chime(ctx context.Context, kind api.Attention) error {
	wait, err := d.send(ctx, request{Chime: kind})
	if err != nil {
		return fmt.Errorf("cannot play a chime: %w. %s", err, soundAdvice)
	}
	wait()
	return nil
}

// send hands a request to a new helper, and returns at its answer. If there is no error, wait must be called.
func (d desktop) send(ctx context.Context, job request) (wait func(), err error) {
	if len(d.helper) == 0 {
		return nil, errors.New("no helper is configured")
	}
	cmd := child(ctx, d.environ(), d.helper...)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	// Closing its input asks the helper to withdraw the banner and end.
	cmd.Cancel = input.Close
	cmd.WaitDelay = withdrawTimeout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	limit := time.AfterFunc(deliveryTimeout, func() { _ = process.SignalGroup(cmd, syscall.SIGKILL) })
	_ = json.NewEncoder(input).Encode(job)
	err = readAnswer(output)
	limit.Stop()
	if err != nil {
		_ = process.SignalGroup(cmd, syscall.SIGKILL)
		_ = cmd.Wait()
		return nil, err
	}
	return func() { _ = cmd.Wait() }, nil
}

func readAnswer(output io.Reader) error {
	answer, err := bufio.NewReader(output).ReadString('\n')
	switch {
	case err != nil:
		return errNoAnswer
	case strings.Contains(answer, "\a"): // beeep's last resort, after which it reports success
		return errors.New("no sound player worked")
	case answer != "\n":
		return errors.New(strings.TrimSpace(answer))
	}
	return nil
}

// commandError keeps a command's output out of its message, and so out of the log.
type commandError struct {
	cause  error
	output string
}

func (e *commandError) Error() string { return "notifyCommand failed (" + e.cause.Error() + ")" }

func (d desktop) command(ctx context.Context, line string, notification api.Notification) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	payload, err := json.Marshal(notification)
	if err != nil {
		return err
	}
	output := process.CappedOutput{Limit: maxCommandOutput}
	cmd := child(ctx, d.login(), "/bin/sh", "-c", line)
	cmd.Stdin = bytes.NewReader(append(payload, '\n'))
	cmd.Stderr = &output
	cmd.WaitDelay = time.Second
	// ErrWaitDelay is a success that left a background job holding the pipe.
	if err = cmd.Run(); err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		err = errors.New("it did not finish in time")
	}
	return &commandError{err, text.Line(output.String(), maxDetail)}
}

func child(ctx context.Context, environ []string, argv ...string) *exec.Cmd {
	cmd := process.Detached(ctx, argv[0], argv[1:]...)
	cmd.Env = append([]string{}, environ...)
	cmd.Dir = "/"
	if info, err := os.Stat(loginenv.Get(cmd.Env, "HOME")); err == nil && info.IsDir() {
		cmd.Dir = loginenv.Get(cmd.Env, "HOME")
	}
	return cmd
}

package notify

import (
	"bufio"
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
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

const (
	// deliveryTimeout leaves time for a notification service or sound server to start on demand.
	deliveryTimeout = 8 * time.Second
	// withdrawTimeout is how long a helper gets to take its banner down.
	withdrawTimeout = 2 * time.Second
	// commandTimeout leaves time for a web request over a poor connection.
	commandTimeout = 30 * time.Second
	// inputTimeout ends the attempt to put more into a pipe than it holds.
	inputTimeout = time.Second
)

var errNoAnswer = errors.New("no answer")

// desktop is the real outlet. Everything that it does runs in a child process, which can be given an environment and killed.
type desktop struct {
	helper         []string
	holderPID      int
	stateFolder    string
	environ, login func() []string
}

func (d desktop) banner(ctx context.Context, start starter, n api.Notification) (func(), error) {
	wait, err := d.send(ctx, start, request{Title: n.Title, Body: n.Body, Kind: n.Kind, TerminalID: n.TerminalID, StateFolder: d.stateFolder})
	if err != nil {
		return nil, fmt.Errorf("cannot show a banner: %w. %s", err, bannerAdvice)
	}
	return wait, nil
}

func (d desktop) chime(ctx context.Context, start starter, kind api.Attention) error {
	wait, err := d.send(ctx, start, request{Chime: kind})
	if err != nil {
		return fmt.Errorf("cannot play a chime: %w. %s", err, soundAdvice)
	}
	wait()
	return nil
}

// send hands a request to a new helper, and returns at its answer. If there is no error, wait must be called.
func (d desktop) send(ctx context.Context, start starter, job request) (wait func(), err error) {
	if len(d.helper) == 0 {
		return nil, errors.New("no helper is configured")
	}
	job.HolderPID = d.holderPID
	stdin, input, err := pipeHolding(job)
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	cmd := child(ctx, d.environ(), d.helper...)
	cmd.Stdin = stdin
	// The first release's helper, which runs after going back to it, waits for the end of its input.
	cmd.Cancel = func() error {
		_, _ = io.WriteString(input, dismissal)
		return input.Close()
	}
	cmd.WaitDelay = withdrawTimeout
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = start(cmd)
	}
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	wait = func() {
		_ = cmd.Wait()
		_ = input.Close()
	}
	limit := time.AfterFunc(deliveryTimeout, func() { _ = process.SignalGroup(cmd, syscall.SIGKILL) })
	err = readAnswer(output)
	limit.Stop()
	if err != nil {
		_ = process.SignalGroup(cmd, syscall.SIGKILL)
		wait()
		return nil, err
	}
	return wait, nil
}

// pipeHolding returns a pipe with a line of JSON already in it, which a child can read even if the daemon has gone.
func pipeHolding(value any) (reader, writer *os.File, err error) {
	if reader, writer, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	_ = writer.SetWriteDeadline(time.Now().Add(inputTimeout))
	if err := json.NewEncoder(writer).Encode(value); err != nil {
		return nil, nil, errors.Join(err, reader.Close(), writer.Close())
	}
	_ = writer.SetWriteDeadline(time.Time{}) // a dismissal may come hours later
	return reader, writer, nil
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

func (d desktop) command(ctx context.Context, start starter, line string, notification api.Notification, stderr io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := child(ctx, d.login(), "/bin/sh", "-c", line)
	stdin, input, err := pipeHolding(notification)
	if err != nil {
		return err
	}
	defer stdin.Close()
	_ = input.Close()
	cmd.Stdin = stdin
	cmd.Stderr = stderr
	cmd.WaitDelay = time.Second
	if err = start(cmd); err == nil {
		err = cmd.Wait()
	}
	// ErrWaitDelay is a success that left a background job holding the pipe.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		err = errors.New("it did not finish in time")
	}
	return fmt.Errorf("notifyCommand failed (%w)", err)
}

func child(ctx context.Context, environ []string, argv ...string) *exec.Cmd {
	cmd := process.Detached(ctx, argv[0], argv[1:]...)
	cmd.Env = append([]string{}, environ...)
	cmd.Dir = "/"
	if home := loginenv.Get(cmd.Env, "HOME"); lookup.Folder(home, lookup.Patience) == nil {
		cmd.Dir = home
	}
	return cmd
}

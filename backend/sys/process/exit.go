package process

import (
	"context"
	"errors"
	"syscall"
	"time"
)

// exitPollInterval applies only where the kernel cannot report an exit
// (Linux before 5.3), or when no file descriptor is left.
const exitPollInterval = time.Second

// SignalledExit plus a signal's number is the exit code of a program that the signal has ended.
const SignalledExit = 128

// ExitCode is the code that a shell would give for a child that has ended.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return SignalledExit + int(status.Signal())
	}
	return status.ExitStatus()
}

// OnExit calls exited once, on its own goroutine, when a process has ended.
// It need not be a child. A call may still be under way when cancel returns.
func OnExit(pid int, exited func()) (cancel func()) {
	ctx, cancel := context.WithCancel(context.Background())
	// await reports whether it saw the exit.
	await, err := watchExit(pid)
	go func() {
		defer cancel()
		if err != nil || !await(ctx) {
			pollExit(ctx, pid)
		}
		if ctx.Err() == nil {
			exited()
		}
	}()
	return cancel
}

func pollExit(ctx context.Context, pid int) {
	for ctx.Err() == nil {
		if _, err := Inspect(pid); errors.Is(err, ErrGone) {
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(exitPollInterval):
		}
	}
}

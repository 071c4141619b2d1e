package process

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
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
	watch, err := openExitWatch(pid)
	go func() {
		defer cancel()
		if err != nil || !awaitWatch(ctx, watch) {
			pollExit(ctx, pid)
		}
		if ctx.Err() == nil {
			exited()
		}
	}()
	return cancel
}

// awaitWatch parks on the runtime's poller, so a watch costs no thread. It
// reports whether it saw the exit.
func awaitWatch(ctx context.Context, watch *os.File) bool {
	defer func() { _ = watch.Close() }()
	defer context.AfterFunc(ctx, func() { _ = watch.Close() })()
	raw, err := watch.SyscallConn()
	return err == nil && raw.Read(func(fd uintptr) bool { return exitReported(int(fd)) }) == nil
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

// pollable hands a descriptor that turns readable at an exit to the runtime's poller.
func pollable(fd int) (*os.File, error) {
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), "process exit"), nil
}

func exitReported(fd int) bool {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}

package process

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// watchExit parks on the runtime's poller, so a watch costs no thread.
func watchExit(pid int) (await func(context.Context) bool, err error) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	watch := os.NewFile(uintptr(fd), "process exit")
	return func(ctx context.Context) bool {
		defer func() { _ = watch.Close() }()
		defer context.AfterFunc(ctx, func() { _ = watch.Close() })()
		raw, err := watch.SyscallConn()
		return err == nil && raw.Read(func(fd uintptr) bool { return exitReported(int(fd)) }) == nil
	}, nil
}

func exitReported(fd int) bool {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}

package attach

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// keyBytes is as much as a terminal hands over at a time.
const keyBytes = 4096

// readKeys passes on what is typed until ctx ends. It reads only when there is
// something to read, since a read left waiting would take the shell's next keys.
func readKeys(ctx context.Context, in *os.File, use func([]byte) error) error {
	ended, end, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ended.Close()
	defer end.Close()
	defer context.AfterFunc(ctx, func() { _ = end.Close() })()

	keys := make([]byte, keyBytes)
	for {
		if err := awaitReadable(int(in.Fd()), int(ended.Fd())); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		n, err := in.Read(keys)
		if err != nil {
			return err
		}
		if err := use(keys[:n]); err != nil {
			return err
		}
	}
}

// awaitReadable uses select, because poll does not work on macOS's terminals.
func awaitReadable(first, second int) error {
	for {
		var readable unix.FdSet
		readable.Set(first)
		readable.Set(second)
		if _, err := unix.Select(max(first, second)+1, &readable, nil, nil, nil); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

package holder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/api/client"
	"heed/backend/session/holder/wire"
	"heed/backend/sys/store"
)

const (
	lockPatience = 10 * time.Second
	lockPoll     = 10 * time.Millisecond
)

// ErrAlreadyRunning means that another Heed holds these paths.
var ErrAlreadyRunning = errors.New("a Heed daemon is already running")

// addresses are the lock and the two listeners. The listeners are bare descriptors, since Go
// would wake for each connection to one of its own. Between two daemons, connections wait in them.
type addresses struct {
	paths store.Paths
	// lock is shared with the daemon, and so lasts until both have gone. It is nil once it is given up.
	lock *os.File
	// listeners holds the socket and the loopback port, or nothing once they are closed.
	listeners []int
	// socketFile tells the socket from another's at the same path.
	socketFile fs.FileInfo
}

func claim(ctx context.Context, paths store.Paths) (*addresses, error) {
	if err := paths.Create(); err != nil {
		return nil, err
	}
	a := &addresses{paths: paths}
	if err := a.awaitLock(ctx); err != nil {
		return nil, err
	}
	loopback, err := listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	socket, err := a.listenOnSocket()
	a.listeners = []int{socket, loopback}
	return a, err
}

// awaitLock waits while the lock is taken and nothing answers, as when the last daemon is still on its way out.
func (a *addresses) awaitLock(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	for {
		if err := a.takeLock(); !errors.Is(err, ErrAlreadyRunning) {
			return err
		}
		_, err := client.New(a.paths.Socket).Daemon(ctx)
		if _, isRefusal := errors.AsType[*client.Error](err); err == nil || isRefusal || ctx.Err() != nil {
			return ErrAlreadyRunning
		}
		time.Sleep(lockPoll)
	}
}

func (a *addresses) takeLock() error {
	lock, err := os.OpenFile(a.paths.Lock, os.O_CREATE|os.O_RDONLY, 0o600)
	if err == nil {
		if err = unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
			lock.Close()
		}
	}
	switch {
	case errors.Is(err, unix.EWOULDBLOCK):
		return ErrAlreadyRunning
	case err != nil:
		return fmt.Errorf("cannot lock %s: %w", a.paths.Lock, err)
	}
	a.unlock()
	a.lock = lock
	return nil
}

// listenOnSocket needs the lock, so a socket file that is already there is stale.
func (a *addresses) listenOnSocket() (int, error) {
	path := a.paths.Socket
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return -1, fmt.Errorf("cannot remove the stale socket: %w", err)
	}
	socket, err := listen("unix", path)
	if err != nil {
		return -1, err
	}
	if err = os.Chmod(path, 0o600); err == nil {
		a.socketFile, err = os.Stat(path)
	}
	if err != nil {
		return -1, errors.Join(err, unix.Close(socket))
	}
	return socket, nil
}

func listen(network, address string) (descriptor int, err error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), network, address)
	if err != nil {
		return -1, err
	}
	defer listener.Close()
	if socket, isUnix := listener.(*net.UnixListener); isUnix {
		socket.SetUnlinkOnClose(false)
	}
	raw, err := listener.(syscall.Conn).SyscallConn()
	if err != nil {
		return -1, err
	}
	controlErr := raw.Control(func(fd uintptr) { descriptor, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	return descriptor, errors.Join(controlErr, err)
}

// mend makes the lock and the socket again if their files have been deleted or replaced.
func (a *addresses) mend() error {
	if len(a.listeners) == 0 {
		return errors.New("the daemon is stopping")
	}
	if err := a.paths.Create(); err != nil {
		return err
	}
	if lockFile, _ := a.lock.Stat(); !isAt(a.paths.Lock, lockFile) {
		if err := a.takeLock(); err != nil {
			return err
		}
	}
	if isAt(a.paths.Socket, a.socketFile) {
		return nil
	}
	socket, err := a.listenOnSocket()
	if err == nil {
		_ = unix.Close(a.listeners[0])
		a.listeners[0] = socket
	}
	return err
}

func isAt(path string, file fs.FileInfo) bool {
	found, err := os.Stat(path)
	return err == nil && os.SameFile(found, file)
}

func (a *addresses) message() wire.Message {
	return wire.Message{Kind: wire.Addresses, Files: slices.Concat([]int{int(a.lock.Fd())}, a.listeners)}
}

func (a *addresses) stopListening() {
	if len(a.listeners) > 0 && isAt(a.paths.Socket, a.socketFile) {
		_ = os.Remove(a.paths.Socket)
	}
	wire.CloseFiles(a.listeners)
	a.listeners = nil
}

func (a *addresses) unlock() {
	if a.lock != nil {
		a.lock.Close()
		a.lock = nil
	}
}

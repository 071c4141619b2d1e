package terminal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/terminal/vt"
)

const (
	// hangUpGrace lets a shell write its history and an agent its conversation before they are killed.
	hangUpGrace = 2 * time.Second
	// gracePoll is how often a closing terminal looks for processes that are not its own children.
	gracePoll = 10 * time.Millisecond
	// signalledExit plus the signal's number is the exit code that shells report.
	signalledExit = 128
)

// child is the program and the master side of its pty.
type child struct {
	pid       int
	argv      []string
	master    *os.File
	raw       syscall.RawConn
	slaveName string
	// reaped is closed once code is set.
	reaped chan struct{}
	code   int
}

func startChild(options Options) (*child, error) {
	cmd, err := command(options)
	if err != nil {
		return nil, err
	}
	c, slave, err := openPty()
	if err != nil {
		return nil, fmt.Errorf("cannot open a pty: %w", err)
	}
	defer slave.Close()
	c.setSize(options.Size, options.Appearance)
	c.assumeUTF8()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	if err := cmd.Start(); err != nil {
		_ = c.master.Close()
		return nil, fmt.Errorf("cannot start %s: %w", options.Argv[0], withoutPath(err))
	}
	c.pid, c.argv = cmd.Process.Pid, options.Argv
	go c.reap(cmd)
	return c, nil
}

func command(options Options) (*exec.Cmd, error) {
	if len(options.Argv) == 0 || options.Argv[0] == "" {
		return nil, errors.New("no program to run")
	}
	if options.Dir != "" {
		// The trailing dot also fails for a file, and for a folder that cannot be entered.
		if _, err := os.Stat(options.Dir + "/."); err != nil {
			return nil, fmt.Errorf("cannot open the folder %s: %w", options.Dir, withoutPath(err))
		}
	}
	path := options.Argv[0]
	if !strings.ContainsRune(path, filepath.Separator) {
		var err error
		if path, err = loginenv.LookPath(options.Env, path); err != nil {
			return nil, err
		}
	}
	return &exec.Cmd{
		Path:        path,
		Args:        options.Argv,
		Dir:         options.Dir,
		Env:         append([]string{}, options.Env...), // nil would mean the daemon's own
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	}, nil
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// openPty swaps creack/pty's blocking master for one that Go polls, so that a
// read takes no thread and can be interrupted.
func openPty() (*child, *os.File, error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	err = unix.SetNonblock(fd, true)
	master := os.NewFile(uintptr(fd), "pty")
	raw, rawErr := master.SyscallConn()
	if err = errors.Join(err, rawErr); err != nil {
		return nil, nil, errors.Join(err, master.Close(), slave.Close())
	}
	return &child{master: master, raw: raw, slaveName: slave.Name(), reaped: make(chan struct{})}, slave, nil
}

func (c *child) reap(cmd *exec.Cmd) {
	_ = cmd.Wait() // the status says all
	c.code = cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		c.code = signalledExit + int(status.Signal())
	}
	close(c.reaped)
	// A background job may hold the pty open, so the reader has to be told.
	_ = c.master.SetReadDeadline(time.Now())
}

// control runs f on the master, unless that is closed.
func (c *child) control(f func(fd int)) {
	_ = c.raw.Control(func(fd uintptr) { f(int(fd)) })
}

// readWaiting returns the output that is there now, up to limit bytes.
func (c *child) readWaiting(limit int) (data []byte) {
	c.control(func(fd int) {
		for len(data) < limit {
			data = slices.Grow(data, readBytes)
			n, err := unix.Read(fd, data[len(data):cap(data)])
			if n <= 0 && !errors.Is(err, unix.EINTR) {
				return
			}
			data = data[:len(data)+max(n, 0)]
		}
	})
	return data
}

// writeNow writes what the pty takes without waiting, and returns how much that was.
func (c *child) writeNow(data []byte) (written int) {
	c.control(func(fd int) {
		// Go's poller reports room again only after a write has been refused.
		for written < len(data) {
			n, err := unix.Write(fd, data[written:])
			if n <= 0 && !errors.Is(err, unix.EINTR) {
				return
			}
			written += max(n, 0)
		}
	})
	return written
}

// flushInput empties the pty's own buffer, which only its other side can do.
func (c *child) flushInput() error { return c.onSlave(flushRead) }

// hasUnreadInput does not count a line that the pty is still gathering.
func (c *child) hasUnreadInput() (unread bool) {
	_ = c.onSlave(func(slave int) error {
		ready, err := unix.IoctlGetInt(slave, countUnread)
		unread = ready > 0
		return err
	})
	return unread
}

func (c *child) onSlave(f func(slave int) error) (err error) {
	c.control(func(int) { // while the master is open, the name is still this pty's
		var slave int
		if slave, err = unix.Open(c.slaveName, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
			err = errors.Join(f(slave), unix.Close(slave))
		}
	})
	return err
}

func (c *child) setSize(size Size, look api.Appearance) {
	width, height := vt.CellPixels(look)
	c.control(func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{
			Col: uint16(size.Cols), Row: uint16(size.Rows),
			Xpixel: uint16(size.Cols * width), Ypixel: uint16(size.Rows * height),
		})
	})
}

// assumeUTF8 makes Backspace erase a whole character when the pty edits the line.
func (c *child) assumeUTF8() {
	c.control(func(fd int) {
		if settings, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			settings.Iflag |= unix.IUTF8
			_ = unix.IoctlSetTermios(fd, setTermios, settings)
		}
	})
}

func (c *child) lineMode() (canonical, echo bool) {
	c.control(func(fd int) {
		if settings, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			canonical, echo = settings.Lflag&unix.ICANON != 0, settings.Lflag&unix.ECHO != 0
		}
	})
	return canonical, echo
}

func (c *child) foregroundGroup() (group int) {
	c.control(func(fd int) { group, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP) })
	return max(group, 0)
}

// stop ends the program and the foreground job. Background jobs get what the
// shell passes on, so that nohup works as in any terminal.
func (c *child) stop() {
	var groups []int
	if !isClosed(c.reaped) { // after that, its id may be another process's
		groups = []int{c.pid}
		if front := c.foregroundGroup(); front != 0 && front != c.pid {
			groups = append(groups, front)
		}
	}
	var members []process.Info
	for _, group := range groups {
		members = append(members, process.Job(c.pid, group)...)
	}
	signalGroups(groups, unix.SIGHUP)
	signalGroups(groups, unix.SIGCONT)
	_ = c.master.Close()
	awaitExits(members)
	signalGroups(groups, unix.SIGKILL)
	select {
	case <-c.reaped:
	case <-time.After(hangUpGrace): // it belongs to root, or is stuck in the kernel
	}
}

// awaitExits waits out the grace period at most. It asks after each process,
// because a group also counts orphans that a container's init is slow to reap.
func awaitExits(members []process.Info) {
	deadline := time.Now().Add(hangUpGrace)
	for pause := time.Millisecond; len(members) > 0 && time.Now().Before(deadline); pause = min(2*pause, gracePoll) {
		time.Sleep(pause)
		members = slices.DeleteFunc(members, func(member process.Info) bool {
			_, err := process.Inspect(member.PID)
			return errors.Is(err, process.ErrGone)
		})
	}
}

func signalGroups(groups []int, signal unix.Signal) {
	for _, group := range groups {
		_ = unix.Kill(-group, signal)
	}
}

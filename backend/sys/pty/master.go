package pty

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/sys/quick"
)

// ReadBytes is room enough for one read: twice what Linux hands over at a time.
const ReadBytes = 8 << 10

// maxQuickReads in a row take any agent's frame. More are a flood, which Go's scheduler has to know of.
const maxQuickReads = 8

// Size is a pty's size in cells, and that of one cell in pixels.
type Size struct{ Cols, Rows, CellWidth, CellHeight int }

// Master is the terminal's side of a pty. Once it is closed, its methods do nothing.
type Master struct {
	file      *os.File
	raw       syscall.RawConn
	slaveName string
	// readsInARow counts the reads since the pty was last empty.
	readsInARow int
}

// NewMaster takes a copy of an open master's descriptor, whoever opened it. Go
// polls the copy, so that a read takes no thread and can be interrupted.
func NewMaster(open *os.File, slaveName string) (*Master, error) {
	fd, err := unix.FcntlInt(open.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	file := os.NewFile(uintptr(fd), "pty")
	raw, err := file.SyscallConn()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Master{file: file, raw: raw, slaveName: slaveName}, nil
}

// Close ends any call that waits. It may be called again.
func (m *Master) Close() { _ = m.file.Close() }

// Read waits for output. It is for one goroutine at a time.
func (m *Master) Read(buffer []byte) (n int, err error) {
	waitErr := m.raw.Read(func(fd uintptr) (isDone bool) {
		read := quick.Read
		if m.readsInARow++; m.readsInARow > maxQuickReads {
			read = unix.Read
		}
		for n, err = read(int(fd), buffer); errors.Is(err, unix.EINTR); {
			n, err = read(int(fd), buffer)
		}
		if errors.Is(err, unix.EAGAIN) {
			m.readsInARow = 0
		}
		return m.readsInARow > 0
	})
	if n > 0 {
		return n, nil
	}
	return 0, cmp.Or(waitErr, err, io.EOF)
}

// InterruptRead makes Read fail from now on, and leaves the output in the pty.
func (m *Master) InterruptRead() { _ = m.file.SetReadDeadline(time.Now()) }

// ReadWaiting returns the output that is there now, up to about limit bytes.
func (m *Master) ReadWaiting(limit int) (data []byte) {
	m.control(func(fd int) {
		for len(data) < limit {
			data = slices.Grow(data, ReadBytes)
			n, err := unix.Read(fd, data[len(data):cap(data)])
			if n <= 0 && !errors.Is(err, unix.EINTR) {
				return
			}
			data = data[:len(data)+max(n, 0)]
		}
	})
	return data
}

// WriteNow writes what the pty takes without waiting, and returns how much that was.
func (m *Master) WriteNow(data []byte) (written int) {
	m.control(func(fd int) {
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

// WhenWritable calls write now, and again whenever the pty has room, until it is done. It fails if the master is closed first.
func (m *Master) WhenWritable(write func() (done bool)) error {
	return m.raw.Write(func(uintptr) bool { return write() })
}

// DropInput empties the pty's own buffer of keys.
func (m *Master) DropInput() error { return m.onSlave(flushRead) }

// DropUnread is DropInput for a program on the other side.
func DropUnread(tty *os.File) error { return flushRead(int(tty.Fd())) }

// HasUnreadInput reports whether keys wait for a program.
func (m *Master) HasUnreadInput() bool { return m.UnreadInput() > 0 }

// UnreadInput counts the bytes that wait for a program. A line that the pty is still gathering does not count.
func (m *Master) UnreadInput() (count int) {
	_ = m.onSlave(func(slave int) (err error) {
		count, err = unix.IoctlGetInt(slave, countUnread)
		return err
	})
	return count
}

// SetSize changes the size, of which the kernel tells the foreground job.
func (m *Master) SetSize(size Size) { m.control(func(fd int) { setSize(fd, size) }) }

// RepeatSize signals the foreground job as SetSize does, and leaves the size as it is.
func (m *Master) RepeatSize() {
	if group := m.ForegroundGroup(); group != 0 {
		_ = unix.Kill(-group, unix.SIGWINCH)
	}
}

func setSize(master int, size Size) {
	_ = unix.IoctlSetWinsize(master, unix.TIOCSWINSZ, &unix.Winsize{
		Col: uint16(size.Cols), Row: uint16(size.Rows),
		Xpixel: uint16(size.Cols * size.CellWidth), Ypixel: uint16(size.Rows * size.CellHeight),
	})
}

// LineMode reports whether the pty gathers input into lines, and whether it echoes.
func (m *Master) LineMode() (canonical, echo bool) {
	m.control(func(fd int) {
		if settings, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			canonical = settings.Lflag&unix.ICANON != 0
			echo = settings.Lflag&unix.ECHO != 0
		}
	})
	return canonical, echo
}

// ForegroundGroup is the process group that has the keyboard, or zero.
func (m *Master) ForegroundGroup() (group int) {
	m.control(func(fd int) { group = quick.ForegroundGroup(fd) })
	return max(group, 0)
}

// assumeUTF8 makes Backspace erase a whole character when the pty edits the line.
func assumeUTF8(master int) {
	if settings, err := unix.IoctlGetTermios(master, getTermios); err == nil {
		settings.Iflag |= unix.IUTF8
		_ = unix.IoctlSetTermios(master, setTermios, settings)
	}
}

// control runs f on the descriptor, unless that is closed.
func (m *Master) control(f func(fd int)) {
	_ = m.raw.Control(func(fd uintptr) { f(int(fd)) })
}

// onSlave runs f on the program's side, which alone can get at the buffer of keys.
func (m *Master) onSlave(f func(slave int) error) (err error) {
	m.control(func(int) { // while the master is open, the name is still this pty's
		var slave int
		if slave, err = unix.Open(m.slaveName, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
			err = errors.Join(f(slave), unix.Close(slave))
		}
	})
	return err
}

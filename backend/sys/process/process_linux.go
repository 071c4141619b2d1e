package process

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is USER_HZ, which the kernel's interface fixes at 100.
const clockTick = 10 * time.Millisecond

// Positions in /proc/PID/stat, counted from the field after the name.
const (
	statState    = 0
	statParent   = 1
	statGroup    = 2
	statSession  = 3
	statTerminal = 4
	statFront    = 5
	statThreads  = 17
	statStarted  = 19
)

// ptyMajor is the device major of /dev/pts.
const ptyMajor = 136

// bootTime is taken once, so that a process's Started is the same each time.
var bootTime = sync.OnceValue(func() time.Time {
	var up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up)
	return time.Now().Add(-time.Duration(up.Nano())).Round(0)
})

type stat []string

func (s stat) number(field int) int {
	n, _ := strconv.Atoi(s[field])
	return n
}

func procPath(pid int, name string) string {
	return "/proc/" + strconv.Itoa(pid) + "/" + name
}

// readFile takes four system calls where os.ReadFile takes ten, since that offers each file to Go's poller.
func readFile(path string) (data []byte, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	var buffer [4096]byte
	for {
		n, err := unix.Read(fd, buffer[:])
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			return data, err
		}
		data = append(data, buffer[:max(n, 0)]...)
	}
}

func readStat(pid int) (stat, error) {
	data, err := readFile(procPath(pid, "stat"))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ESRCH) {
		return nil, ErrGone
	} else if err != nil {
		return nil, err
	}
	// The name before the fields may itself hold spaces and brackets.
	fields := stat(strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:])))
	if len(fields) <= statStarted {
		return nil, fmt.Errorf("%s has too few fields", procPath(pid, "stat"))
	}
	// A process whose first thread alone has ended also shows as a zombie.
	if state := fields[statState]; state == "X" || state == "Z" && fields.number(statThreads) <= 1 {
		return nil, ErrGone
	}
	return fields, nil
}

// Inspect describes a process, or returns ErrGone.
func Inspect(pid int) (Info, error) {
	fields, err := readStat(pid)
	if err != nil {
		return Info{}, err
	}
	argv, _ := readFile(procPath(pid, "cmdline"))
	executable, _ := os.Readlink(procPath(pid, "exe"))
	return Info{
		PID:        pid,
		Parent:     fields.number(statParent),
		Group:      fields.number(statGroup),
		Session:    fields.number(statSession),
		FrontGroup: fields.number(statFront),
		Argv:       splitArgv(string(argv)),
		Executable: strings.TrimSuffix(executable, " (deleted)"),
		Stopped:    fields[statState] == "T",
		Started:    bootTime().Add(time.Duration(fields.number(statStarted)) * clockTick),
		Birth:      int64(fields.number(statStarted)),
	}, nil
}

// Cwd returns a process's working folder, which may since have been deleted.
func Cwd(pid int) (string, error) {
	folder, err := os.Readlink(procPath(pid, "cwd"))
	return strings.TrimSuffix(folder, " (deleted)"), err
}

// TerminalPath returns the pty that controls a process, or "" if none does.
func TerminalPath(pid int) string {
	fields, err := readStat(pid)
	if err != nil {
		return ""
	}
	device := uint64(uint32(fields.number(statTerminal)))
	if unix.Major(device) != ptyMajor {
		return ""
	}
	return "/dev/pts/" + strconv.Itoa(int(unix.Minor(device)))
}

// ReadsTerminal reports whether a process's standard input is a pty, though none may control it.
func ReadsTerminal(pid int) bool {
	input, _ := os.Readlink(procPath(pid, "fd/0"))
	return strings.HasPrefix(input, "/dev/pts/")
}

var listsChildren = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

// childLister reads the kernel's lists of children, or scans every process
// once on a kernel built without them.
func childLister() func(pid int) []int {
	if listsChildren() {
		return listedChildren
	}
	children := map[int][]int{}
	for _, pid := range numberedEntries("/proc") {
		if fields, err := readStat(pid); err == nil {
			parent := fields.number(statParent)
			children[parent] = append(children[parent], pid)
		}
	}
	return func(pid int) []int { return children[pid] }
}

func listedChildren(pid int) []int {
	var children []int
	for _, thread := range numberedEntries(procPath(pid, "task")) {
		list, _ := readFile(procPath(pid, "task/"+strconv.Itoa(thread)+"/children"))
		children = append(children, numbers(strings.Fields(string(list)))...)
	}
	return children
}

func numberedEntries(path string) []int {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(-1)
	return numbers(names)
}

func numbers(words []string) []int {
	var found []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			found = append(found, n)
		}
	}
	return found
}

func peer(fd int) (pid, uid int, err error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(credentials.Pid), int(credentials.Uid), nil
}

// HasWritten reports whether a process, or a child that it has reaped, may have written anything anywhere.
func HasWritten(pid int) bool {
	counters, _ := readFile(procPath(pid, "io"))
	return !bytes.Contains(counters, []byte("\nwchar: 0\n"))
}

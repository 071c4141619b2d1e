package process

import (
	"encoding/binary"
	"fmt"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Values of p_stat, from sys/proc.h.
const (
	stateStopped = 4
	stateZombie  = 5
)

// The proc_info call that gives a working folder, from sys/proc_info.h. The
// answer is two records of a 152-byte vnode_info and a path, the folder first.
const (
	sysProcInfo       = 336
	callPIDInfo       = 2
	flavorVnodePaths  = 9
	vnodeInfoSize     = 152
	vnodePathInfoSize = vnodeInfoSize + unix.PathMax
)

// noDevice is the terminal of a process that has none.
const noDevice = -1

func readKinfo(pid int) (*unix.KinfoProc, error) {
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 || found[0].Proc.P_stat == stateZombie {
		return nil, ErrGone
	}
	return &found[0], nil
}

// Inspect describes a process, or returns ErrGone.
func Inspect(pid int) (Info, error) {
	kinfo, err := readKinfo(pid)
	if err != nil {
		return Info{}, err
	}
	session, _ := unix.Getsid(pid)
	executable, argv := readCommand(pid)
	return Info{
		PID:        pid,
		Parent:     int(kinfo.Eproc.Ppid),
		Group:      int(kinfo.Eproc.Pgid),
		Session:    session,
		FrontGroup: int(kinfo.Eproc.Tpgid),
		Argv:       argv,
		Executable: executable,
		Stopped:    kinfo.Proc.P_stat == stateStopped,
		Started:    time.Unix(kinfo.Proc.P_starttime.Unix()),
		Birth:      kinfo.Proc.P_starttime.Nano(),
	}, nil
}

// readCommand parses kern.procargs2: a count, the executable, padding, the
// arguments, then the environment.
func readCommand(pid int) (executable string, argv []string) {
	const countSize = 4
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < countSize {
		return "", nil
	}
	count := int(binary.NativeEndian.Uint32(data))
	executable, rest, _ := strings.Cut(string(data[countSize:]), "\x00")
	words := strings.SplitN(strings.TrimLeft(rest, "\x00"), "\x00", count+1)
	return executable, splitArgv(strings.Join(words[:min(count, len(words))], "\x00"))
}

// Cwd returns a process's working folder, which may since have been deleted.
func Cwd(pid int) (string, error) {
	var paths [2 * vnodePathInfoSize]byte
	_, _, errno := syscall.Syscall6(sysProcInfo, callPIDInfo, uintptr(pid), flavorVnodePaths, 0,
		uintptr(unsafe.Pointer(&paths)), uintptr(len(paths)))
	if errno != 0 {
		return "", fmt.Errorf("working folder of process %d: %w", pid, errno)
	}
	return unix.ByteSliceToString(paths[vnodeInfoSize:vnodePathInfoSize]), nil
}

// TerminalPath returns the pty that controls a process, or "" if none does.
func TerminalPath(pid int) string {
	kinfo, err := readKinfo(pid)
	if err != nil || kinfo.Eproc.Tdev == noDevice {
		return ""
	}
	return fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(kinfo.Eproc.Tdev)))
}

// ReadsTerminal reports whether a process's standard input is a pty. On macOS only the one that controls it is known.
func ReadsTerminal(pid int) bool { return TerminalPath(pid) != "" }

func childLister() func(pid int) []int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	children := map[int][]int{}
	for i := range all {
		parent := int(all[i].Eproc.Ppid)
		children[parent] = append(children[parent], int(all[i].Proc.P_pid))
	}
	return func(pid int) []int { return children[pid] }
}

func peer(fd int) (pid, uid int, err error) {
	credentials, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, err = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid, int(credentials.Uid), err
}

// HasWritten reports whether a process may have written anything. macOS does not count writes to a terminal.
func HasWritten(int) bool { return true }

// Package process asks the operating system about processes (/proc on Linux, sysctl
// on macOS), starts detached ones, and holds them stopped. It knows nothing of terminals'
// contents or of agents, and every answer may be out of date by the time it is read.
package process

import (
	"errors"
	"net"
	"slices"
	"strings"
	"time"
)

// maxRelatives bounds a walk of the process tree, which can change under the
// walk, and which a fork bomb can make endless.
const maxRelatives = 4096

// ErrGone reports a process that has exited, reaped or not.
var ErrGone = errors.New("no such process")

// Info describes a live process. Its JSON goes from one build's hook to another's daemon.
type Info struct {
	PID     int `json:"pid"`
	Parent  int `json:"parent"`
	Group   int `json:"group"`
	Session int `json:"-"`
	// FrontGroup is the process group that has the keyboard of its terminal, if it has one.
	FrontGroup int `json:"-"`
	// Argv and Executable are empty where the system hides them, as for another user's process.
	Argv       []string `json:"argv"`
	Executable string   `json:"executable"`
	Stopped    bool     `json:"-"`
	// Started is good to about 10 ms.
	Started time.Time `json:"-"`
	// Birth tells the process from a later one with its pid. Unlike Started, it is the same whoever asks, and whatever the clock does.
	Birth int64 `json:"birth"`
}

// Lineage returns a process followed by its ancestors, or nothing if it is gone.
func Lineage(pid int) []Info { return LineageBelow(pid, 0) }

// LineageBelow is Lineage without the process top and its ancestors.
func LineageBelow(pid, top int) []Info {
	var lineage []Info
	for pid > 0 && pid != top && len(lineage) < maxRelatives {
		info, err := Inspect(pid)
		if err != nil {
			break
		}
		lineage = append(lineage, info)
		pid = info.Parent
	}
	return lineage
}

// Descendants returns every live process below pid, nearest first.
func Descendants(pid int) []Info {
	family := walk(pid, func(Info) bool { return true })
	return slices.DeleteFunc(family, func(info Info) bool { return info.PID == pid })
}

// Children returns the live processes right below pid.
func Children(pid int) []Info {
	var children []Info
	for _, child := range childLister()(pid) {
		if info, err := Inspect(child); err == nil {
			children = append(children, info)
		}
	}
	return children
}

// Job returns the members of a process group that are pid or lie below it,
// nearest first. It looks inside no other group but pid's own.
func Job(pid, group int) []Info {
	var ownGroup int
	family := walk(pid, func(info Info) bool {
		if info.PID == pid {
			ownGroup = info.Group
		}
		return info.Group == group || info.Group == ownGroup
	})
	return slices.DeleteFunc(family, func(info Info) bool { return info.Group != group })
}

// walk returns pid and the processes below it, nearest first. It leaves out each that follow refuses, with all below that.
func walk(pid int, follow func(Info) bool) []Info {
	children := childLister()
	var found []Info
	for queue := []int{pid}; len(queue) > 0 && len(found) < maxRelatives; queue = queue[1:] {
		// The children come first, or a program's fork could show beside the launcher that has since become that program.
		below := children(queue[0])
		if info, err := Inspect(queue[0]); err == nil && follow(info) {
			found, queue = append(found, info), append(queue, below...)
		}
	}
	return found
}

// Peer returns the process and user at the other end of a socket, as of the connect.
func Peer(conn *net.UnixConn) (pid, uid int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, 0, err
	}
	controlErr := raw.Control(func(fd uintptr) { pid, uid, err = peer(int(fd)) })
	return pid, uid, errors.Join(controlErr, err)
}

// splitArgv splits NUL-terminated arguments. Programs that rename themselves
// leave the rest of the space filled with NULs.
func splitArgv(raw string) []string {
	if raw = strings.TrimRight(raw, "\x00"); raw == "" {
		return nil
	}
	return strings.Split(raw, "\x00")
}

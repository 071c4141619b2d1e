package scope

import (
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"heed/backend/sys/process"
)

// birthplace is the control groups that this process was in before any move. Start asks first.
var birthplace = sync.OnceValue(func() string { return process.ControlGroups(os.Getpid()) })

// IsWhereHeedPutIt reports whether a process below a terminal is in no control group but those that it got from this
// daemon. It is false behind a launcher that sets limits through a group, such as systemd-run.
func IsWhereHeedPutIt(pid int) bool {
	return isAmong(process.ControlGroups(pid), birthplace()+process.ControlGroups(os.Getpid()))
}

func isAmong(groups, daemonGroups string) bool {
	known := slices.Collect(strings.Lines(daemonGroups))
	for line := range strings.Lines(groups) {
		// Version 1 of control groups has several trees, and those of the controllers end at the user's manager.
		last := path.Base(strings.TrimSpace(line))
		if !slices.Contains(known, line) && !strings.HasPrefix(last, terminalPrefix) && !isUserManager(last) {
			return false
		}
	}
	return true
}

// place is a process's path in systemd's tree of control groups, such as
// "/user.slice/user-1000.slice/user@1000.service/app.slice/app-gnome-heed-7.scope". It is empty if there is none.
type place string

func placeOf(pid int) place { return placeIn(process.ControlGroups(pid)) }

func placeIn(groups string) (found place) {
	for line := range strings.Lines(groups) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch tree, at, _ := strings.Cut(rest, ":"); {
		case tree == "name=systemd" && at != "/": // where version 1 is in use
			return place(at)
		case tree == "" || tree == "name=systemd" && found == "":
			found = place(at)
		}
	}
	return found
}

func isUserManager(unit string) bool {
	return strings.HasPrefix(unit, "user@") && strings.HasSuffix(unit, ".service")
}

func (p place) parts() []string { return strings.Split(string(p), "/") }

func (p place) isUnderUserManager() bool { return slices.ContainsFunc(p.parts(), isUserManager) }

// unit is the innermost scope or service, or "".
func (p place) unit() string {
	for _, part := range slices.Backward(p.parts()) {
		if suffix := path.Ext(part); suffix == ".scope" || suffix == ".service" {
			return part
		}
	}
	return ""
}

// slice is the innermost one that belongs to the user's manager, or "". Limits that are set on it should still apply.
func (p place) slice() string {
	if !p.isUnderUserManager() {
		return ""
	}
	for _, part := range slices.Backward(p.parts()) {
		if isUserManager(part) {
			break
		}
		if path.Ext(part) == ".slice" {
			return part
		}
	}
	return ""
}

func (p place) isSystemService() bool {
	return path.Ext(p.unit()) == ".service" && !p.isUnderUserManager()
}

// isWorthKeeping reports a unit that the holder must not leave. One is a service that the user has made; those that
// desktops make for apps are named "app-…". The other is a login session, as over ssh: while it has a process,
// the user's manager runs on after logout, and without one the manager stops, and ends every scope.
func (p place) isWorthKeeping() bool {
	unit := p.unit()
	if path.Ext(unit) == ".service" {
		return !strings.HasPrefix(unit, "app-")
	}
	return strings.HasPrefix(unit, "session-") && !p.isUnderUserManager()
}

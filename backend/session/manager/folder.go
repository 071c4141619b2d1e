package manager

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"heed/backend/status/monitor"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

// folderName knows a terminal's folder as the user does. The system gives the real path, with no symbolic link
// in it, while the user knows the way that they came, which is $PWD. Such a name counts only while it leads there.
type folderName struct {
	// mu is taken before the entry's lock, and held while a disk is asked. So keys never wait for it.
	mu sync.Mutex
	// pwd is the latest name that the user came by. It is set under mu, and is atomic for the memo, which must not wait for a disk.
	pwd atomic.Pointer[string]
	// shown is the name for the real path, actual, as it was worked out with program in front.
	actual, shown, program string
	printed                printedIn
}

// follow puts the user's name for the folder in a status. Group is the job in front, or 0.
func (f *folderName) follow(status *monitor.Status, group int) {
	if actual := lookup.Mend(status.Cwd); actual != f.actual || status.Program != f.program {
		f.program = status.Program
		f.shown, f.actual = f.nameFor(actual, status.AgentPID, group), actual
	}
	if status.AgentCwd == status.Cwd {
		status.AgentCwd = f.shown
	}
	status.Cwd = f.shown
}

// nameFor also asks programs, since after `cd link && claude`, or in a second shell, no prompt has told of the name.
func (f *folderName) nameFor(actual string, programs ...int) string {
	if actual == "" {
		return ""
	}
	latest := *f.pwd.Load()
	if leadsTo(latest, actual) {
		return filepath.Clean(latest)
	}
	for _, pid := range programs {
		if pwd := loginenv.Get(process.Environ(pid), "PWD"); pid != 0 && leadsTo(pwd, actual) {
			f.pwd.Store(&pwd)
			return filepath.Clean(pwd)
		}
	}
	if actual == f.actual && leadsTo(f.shown, actual) { // the shell has moved on, and the status will follow
		return f.shown
	}
	return throughLinksOf(latest, actual)
}

func leadsTo(name, actual string) bool {
	if name == actual || !filepath.IsAbs(name) {
		return name == actual
	}
	target, _ := lookup.RealPath(filepath.Clean(name))
	return target == actual
}

// throughLinksOf names a folder by the way of an earlier one, if it lies behind one of the same links.
func throughLinksOf(earlier, actual string) string {
	for name := filepath.Clean(earlier); filepath.IsAbs(name); name = filepath.Dir(name) {
		target, err := lookup.RealPath(name)
		if err != nil || target == name {
			break
		}
		if rest, isBelow := strings.CutPrefix(actual+"/", target+"/"); isBelow {
			return filepath.Join(name, rest)
		}
	}
	return actual
}

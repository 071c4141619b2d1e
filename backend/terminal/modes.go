package terminal

import (
	"bytes"
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"heed/backend/sys/pty"
	"heed/backend/terminal/vt"
)

// modeWatch watches a process group that may die holding the terminal's modes.
type modeWatch struct {
	mu    sync.Mutex
	group int
	// suspended is set while the shell has taken the terminal back, so that the modes are the shell's.
	suspended bool
	// revision counts the changes to both.
	revision atomic.Uint64
}

// ResetModesAfter has the modes reset, just before the shell's next output, once that
// process group is gone. It replaces an earlier group; zero only removes that. It never waits for a parse.
func (t *Terminal) ResetModesAfter(group int) {
	w := &t.modeWatch
	w.mu.Lock()
	defer w.mu.Unlock()
	if group == w.group {
		return
	}
	if group <= 0 || !exists(-group) { // then it is too late: the shell may have set modes of its own
		group = 0
	}
	w.set(group, false)
}

func (w *modeWatch) set(group int, suspended bool) {
	if group != w.group || suspended != w.suspended {
		w.group, w.suspended = group, suspended
		w.revision.Add(1)
	}
}

// owner is the group whose death would reset the modes now, or zero.
func (w *modeWatch) owner() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.suspended {
		return 0
	}
	return w.group
}

// takeDeath is called before each output is scanned, and says once that the group has died in front.
func (w *modeWatch) takeDeath(p *pty.Pty) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.group == 0 {
		return false
	}
	inFront := p.ForegroundGroup() == w.group
	// An agent's helpers can outlive it in its group, but the shell waits only for the leader.
	if (inFront && exists(-w.group)) || exists(w.group) {
		w.set(w.group, !inFront)
		return false
	}
	w.set(0, w.suspended)
	return !w.suspended
}

// exists reports whether there is such a process or, for a negated id, such a group.
func exists(id int) bool { return !errors.Is(unix.Kill(id, 0), unix.ESRCH) }

func (t *Terminal) scanAcrossDeath(data []byte, events []vt.Event) []vt.Event {
	cut := lastWords(data)
	events = t.scanner.Scan(data[:cut], events)
	t.scanner.Inject(t.scanner.State().Release())
	events = t.scanner.Scan(data[cut:], events)
	t.noteKeyboard(vt.Keyboard{})
	return events
}

// lastWords returns how much of the output read after a death is the dead
// program's own: its last frame or its cleaning up. The pty does not say who
// wrote what, so this goes by sequences that shells don't send, up to the first
// that a prompt or the next program does.
func lastWords(data []byte) int {
	for _, opening := range [...]string{"\x1b[?2004h", "\x1b[?1049h"} {
		data, _, _ = bytes.Cut(data, []byte(opening))
	}
	end := 0
	for _, closing := range [...]string{"\x1b[?1049l", "\x1b[?1000l", "\x1b[?2026l"} {
		if i := bytes.LastIndex(data, []byte(closing)); i >= 0 {
			end = max(end, i+len(closing))
		}
	}
	return end
}

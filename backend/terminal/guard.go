package terminal

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"

	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// modeGuard watches a process group that may die holding the terminal's modes.
type modeGuard struct {
	group int
	// suspended is set while the shell has taken the terminal back, so that the modes are the shell's.
	suspended bool
}

// ResetModesAfter has the modes reset, just before the shell's next output, once
// that process group is gone. It replaces an earlier guard; zero only removes it.
func (t *Terminal) ResetModesAfter(group int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case group == t.guard.group:
	case group > 0 && exists(-group):
		t.guard = modeGuard{group: group}
	default: // too late: the shell may have set modes of its own
		t.guard = modeGuard{}
	}
}

// hasDied is asked before each output is scanned, and says yes once.
func (g *modeGuard) hasDied(c *child) bool {
	if g.group == 0 {
		return false
	}
	inFront := c.foregroundGroup() == g.group
	// An agent's helpers can outlive it in its group, but the shell waits only for the leader.
	if (inFront && exists(-g.group)) || exists(g.group) {
		g.suspended = !inFront
		return false
	}
	died := !g.suspended
	*g = modeGuard{}
	return died
}

// exists reports whether there is such a process or, for a negated id, such a group.
func exists(id int) bool { return !errors.Is(unix.Kill(id, 0), unix.ESRCH) }

func (t *Terminal) scanAcrossDeath(data []byte, events []vt.Event) []vt.Event {
	cut := lastWords(data)
	events = t.scanner.Scan(data[:cut], events)
	t.scanner.Inject(t.scanner.State().Release())
	return t.scanner.Scan(data[cut:], events)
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

// isStaleMouseReport knows a report that a view sent before it learnt that the program
// which asked for it has gone. The next program would take it for typing.
func (t *Terminal) isStaleMouseReport(keys input.Keys) bool {
	return keys.Mouse && !keys.HasKey() && t.Modes().Mouse == 0
}

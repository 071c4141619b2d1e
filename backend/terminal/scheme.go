package terminal

import "heed/backend/terminal/vt"

// reportColours needs the lock. It also follows each output, which is how a suspended program hears once it is back.
func (t *Terminal) reportColours() {
	if t.scanner.ReportColours() && !exists(-t.scanner.Listener().Group) {
		t.scanner.SetListener(vt.Listener{})
	}
	if listener := t.scanner.Listener(); listener != *t.lastListener.Load() {
		t.lastListener.Store(new(listener))
		t.lastingRevision.Add(1)
	}
}

func (h host) Front() int {
	if h.t.pty == nil || h.t.pty.HasExited() {
		return 0
	}
	return h.t.pty.ForegroundGroup()
}

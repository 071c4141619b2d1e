package terminal

import (
	"slices"
	"time"
)

const (
	// cursorPatience is how long output waits for a view to say where a resize left the cursor.
	cursorPatience = 100 * time.Millisecond
	// redrawStep is how long a program gets to notice a size before it is changed back.
	redrawStep = 100 * time.Millisecond
	// redrawSteps bounds the wait for a program that does not react.
	redrawSteps = 10
)

// Resize changes the size for the program and for every view.
func (t *Terminal) Resize(size Size) error {
	if err := CheckSize(size); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resize(size)
	return nil
}

func (t *Terminal) resize(size Size) {
	if t.recordSize(size) {
		t.child.setSize(size, t.look)
		if slices.ContainsFunc(t.views, func(v *view) bool { return v.live && v.holds() }) {
			t.cursorDue = time.Now().Add(cursorPatience)
		}
		t.publish()
	}
}

// recordSize puts a size in the journal, and reports whether it is a new one.
func (t *Terminal) recordSize(size Size) bool {
	state := t.scanner.State()
	if size == state.Size {
		return false
	}
	state.Resize(size)
	t.journal.Resize(state)
	return true
}

// awaitCursor keeps the program's reaction to a resize, which may be a cursor
// query, out of the journal until a view has reported.
func (t *Terminal) awaitCursor() {
	for !t.cursorDue.IsZero() && time.Now().Before(t.cursorDue) && !isClosed(t.closing) {
		t.wait(t.cursorDue)
	}
	t.cursorDue = time.Time{}
}

// askForRedraw makes the program paint what a trim took from the journal.
// Most ignore a SIGWINCH that leaves the size as it was, so the pty gets
// another width for a moment. The views never see it.
func (t *Terminal) askForRedraw() {
	if t.redrawing || isClosed(t.drained) {
		return
	}
	t.redrawing = true
	other := t.scanner.State().Size
	if other.Cols--; other.Cols == 0 {
		other.Cols = 2
	}
	t.child.setSize(other, t.look)
	go t.finishRedraw(t.journal.End())
}

func (t *Terminal) finishRedraw(revision uint64) {
	for range redrawSteps {
		select {
		case <-time.After(redrawStep):
		case <-t.drained:
			return
		}
		if t.Revision() != revision {
			break
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.redrawing = false
	t.child.setSize(t.scanner.State().Size, t.look)
}

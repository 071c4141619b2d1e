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
	// repeatDelay is how long after the last change of size a program is told of it again.
	repeatDelay = 250 * time.Millisecond
)

// Resize changes the size for the program and for every view.
func (t *Terminal) Resize(size Size) error {
	if err := CheckSize(size); err != nil {
		return err
	}
	t.sizer.set(size)
	t.lock() // the journal follows
	defer t.unlock()
	return nil
}

// adoptSize gives the journal, and so the screen and the views, the pty's size.
func (t *Terminal) adoptSize() {
	if !t.recordSize(t.sizer.get()) {
		return
	}
	if slices.ContainsFunc(t.views, (*view).willReportCursor) {
		t.cursorDue = time.Now().Add(cursorPatience)
	}
	t.trimAndPublish()
	t.repeatSizeSoon()
}

// repeatSizeSoon is for programs that take focus reports. Showing a tab sends them one along
// with the new size, and Codex then often misses the signal and keeps drawing at the old size.
func (t *Terminal) repeatSizeSoon() {
	if t.sizeRepeat != nil {
		t.sizeRepeat.Stop()
	}
	if t.scanner.State().FocusReports {
		t.sizeRepeat = time.AfterFunc(repeatDelay, t.pty.RepeatSize)
	}
}

func (v *view) willReportCursor() bool { return v.pacer.IsLive() && v.pacer.IsWaitedFor() }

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
	for !t.cursorDue.IsZero() && time.Now().Before(t.cursorDue) && !t.isLeaving() {
		t.wait(t.cursorDue)
	}
	t.cursorDue = time.Time{}
}

// takeCursor takes a view's word for the cursor, unless the journal has moved on since that resize.
func (t *Terminal) takeCursor(v *view, col, row int) {
	if len(v.cursorsOwed) == 0 {
		return
	}
	if v.cursorsOwed[0] == t.journal.End() {
		t.follower.parseAll().Align(col, row)
	}
	v.cursorsOwed = v.cursorsOwed[1:]
	if len(v.cursorsOwed) == 0 && v.size == t.sizer.get() {
		t.cursorDue = time.Time{}
	}
}

// askForRedraw makes the program paint what the journal or the screen has lost. Most
// ignore a SIGWINCH that leaves the size as it was, so the pty gets another width for a moment.
func (t *Terminal) askForRedraw() {
	isRunning := t.pty != nil && !isClosed(t.drained)
	if t.redrawing || !isRunning {
		return
	}
	t.redrawing = true
	t.sizer.disturb()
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
	t.lock()
	defer t.unlock()
	t.redrawing = false
	t.sizer.restore()
}

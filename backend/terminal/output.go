package terminal

import (
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/terminal/pace"
	"heed/backend/terminal/vt"
)

const (
	// maxLeftInPty is well above what a kernel buffers, and ends a drain that a background job keeps feeding.
	maxLeftInPty = 256 << 10
	// observerPatience is used up only if the observer is stuck, as behind a holder that is suspended.
	observerPatience = 3 * time.Second
)

// readOutput is the terminal's one reader.
func (t *Terminal) readOutput() {
	t.readUntilEnd()
	select {
	case <-t.pty.Exited():
	case <-t.detaching:
	}
	if isClosed(t.detaching) { // the next daemon reads the rest, and hears of any exit
		close(t.drained)
		return
	}
	if last := t.pty.ReadWaiting(maxLeftInPty); len(last) > 0 {
		copy(t.pty.Buffer, last[max(0, len(last)-len(t.pty.Buffer)):])
		t.takeRead(last, nil)
		clear(t.pty.Buffer)
	}
	t.pty.Close()

	t.lock()
	t.inject(t.scanner.State().ReleaseInput())
	t.trimAndPublish()
	t.unlock()
	close(t.drained)
	t.observer.Exited(t.pty.ExitCode())
}

func (t *Terminal) readUntilEnd() {
	buffer := t.pty.Buffer
	var events []vt.Event
	var reads pace.Reads
	for {
		n, err := t.pty.Read(buffer)
		if n > 0 {
			events = t.takeRead(buffer[:n], events[:0])
			clear(buffer[:n])
			takeRest(reads.Step(n, time.Now()))
		}
		if err != nil {
			return
		}
	}
}

// takeRead gives output to the journal, and then to the observer. It returns events for reuse.
func (t *Terminal) takeRead(data []byte, events []vt.Event) []vt.Event {
	if t.published.Load().needsHistory {
		t.loadHistory()
	}
	t.lock()
	t.holdBack()
	t.unobserved.Lock()
	defer t.unobserved.Unlock()
	consumed, events := t.consume(data, events)
	t.unlock()
	t.observer.Output(consumed, events)
	return events
}

// IsObserverBehind reports whether the screen may show output whose reports the observer has yet to take.
func (t *Terminal) IsObserverBehind() bool {
	if !t.unobserved.TryRLock() {
		return true
	}
	t.unobserved.RUnlock()
	return false
}

// AwaitObserver returns once the observer has taken all output that has been shown, or seems stuck.
func (t *Terminal) AwaitObserver() {
	taken := make(chan struct{})
	go func() {
		t.unobserved.RLock()
		defer t.unobserved.RUnlock()
		close(taken)
	}()
	select {
	case <-taken:
	case <-time.After(observerPatience):
	}
}

func takeRest(rest pace.Rest) {
	if rest.Yield {
		// This thread may be the one that Go had watching all other ptys and sockets. Yielding wakes another.
		runtime.Gosched()
	}
	if rest.Sleep {
		_, _ = unix.Select(0, nil, nil, nil, &unix.Timeval{Usec: 1}) // the kernel's shortest sleep
	}
}

// consume needs the lock, and returns what the observer is to be told.
func (t *Terminal) consume(data []byte, events []vt.Event) (int, []vt.Event) {
	t.scanSafely(func() {
		if t.modeWatch.takeDeath(t.pty) {
			data = slices.Concat(data, t.pty.ReadWaiting(maxLeftInPty))
			events = t.scanAcrossDeath(data, events)
		} else {
			data, events = t.scanForJob(data, events)
		}
	})
	t.reportColours()
	// A little with each read, since the views get nothing while the lock is held.
	for t.follower.reader.Backlog() > pace.MaxBacklog {
		t.follower.parseChunk()
	}
	t.publish()
	return len(data), events
}

// inject adds output of Heed's own.
func (t *Terminal) inject(data []byte) { t.scanSafely(func() { t.scanner.Inject(data) }) }

// scanSafely lets a panic cost only the rest of the output at hand. Only the first
// makes the program redraw, since its redrawing may be what causes the next.
func (t *Terminal) scanSafely(scan func()) {
	if t.guard.Run(scan) {
		return
	}
	t.scanner.Reset(t.journal.State())
	if !t.hasScannerPanicked {
		t.hasScannerPanicked = true
		t.askForRedraw()
	}
}

// screenRebuilt follows a panic that has left the screen blank.
func (t *Terminal) screenRebuilt(cause any) {
	t.guard.Tell(cause)
	t.askForRedraw()
}

// isLeaving reports whether the terminal is closing or detaching, and so waits for no view.
func (t *Terminal) isLeaving() bool { return isClosed(t.closing) || isClosed(t.detaching) }

// holdBack waits, and so makes the program wait, until the visible views can take more. It lets go of the lock meanwhile.
func (t *Terminal) holdBack() {
	t.awaitCursor()
	for !t.journal.Trim(t.mayDrop) || slices.ContainsFunc(t.views, (*view).trails) {
		if t.isLeaving() {
			return
		}
		t.wait(t.markStalled(time.Now()))
	}
}

// markStalled stops waiting for views that have gone silent, and returns when the next one would count as such.
func (t *Terminal) markStalled(now time.Time) time.Time {
	next := now.Add(pace.StallAfter)
	for _, v := range t.views {
		if deadline := v.pacer.CheckStall(now); deadline.Before(next) {
			next = deadline
		}
	}
	return next
}

// wait lets go of the lock until a view makes progress, the terminal leaves or the deadline passes.
func (t *Terminal) wait(deadline time.Time) {
	t.unlock()
	defer t.lock()
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-t.progress:
	case <-t.closing:
	case <-t.detaching:
	case <-timer.C:
	}
}

// mayDrop gets the readers past output that is about to be trimmed. The screen
// catches up, a visible view is waited for, and a hidden one is left behind.
func (t *Terminal) mayDrop(end uint64) bool {
	t.follower.pass(end)
	for _, v := range t.views {
		if v.reader.Lost() {
			continue
		}
		t.skip(v)
		if v.pacer.IsWaitedFor() && !v.reader.Reached(end) {
			return false
		}
	}
	return true
}

// host is the terminal as its scanner sees it. The lock is held.
type host struct{ t *Terminal }

func (h host) Show(piece vt.Piece)    { h.t.journal.Append(piece) }
func (h host) Reply(data []byte)      { h.t.input.reply(data) }
func (h host) Cursor() (col, row int) { return h.t.follower.parseAll().Cursor() }

func (h host) Flash(data []byte) {
	for _, v := range h.t.views {
		v.flash(data)
	}
}

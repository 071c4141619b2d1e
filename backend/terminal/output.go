package terminal

import (
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/sys/pty"
	"heed/backend/terminal/pace"
	"heed/backend/terminal/vt"
)

// maxLeftInPty is well above what a kernel buffers, and ends a drain that a background job keeps feeding.
const maxLeftInPty = 256 << 10

// readOutput is the terminal's one reader.
func (t *Terminal) readOutput() {
	buffer := make([]byte, pty.ReadBytes)
	var events []vt.Event
	var reads pace.Reads
	for {
		n, err := t.pty.Read(buffer)
		if n > 0 {
			events = t.consume(buffer[:n], events[:0])
			takeRest(reads.Step(n, time.Now()))
		}
		if err != nil {
			break
		}
	}
	<-t.pty.Exited()
	if last := t.pty.ReadWaiting(maxLeftInPty); len(last) > 0 {
		t.consume(last, nil)
	}
	t.pty.Close()

	t.lock()
	t.scanner.Inject(t.scanner.State().ReleaseInput())
	t.trimAndPublish()
	t.unlock()
	close(t.drained)
	t.observer.Exited(t.pty.ExitCode())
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

func (t *Terminal) consume(data []byte, events []vt.Event) []vt.Event {
	t.lock()
	t.holdBack()
	if t.modeWatch.takeDeath(t.pty) {
		data = slices.Concat(data, t.pty.ReadWaiting(maxLeftInPty))
		events = t.scanAcrossDeath(data, events)
	} else {
		events = t.scanner.Scan(data, events)
	}
	// A little with each read, since the views get nothing while the lock is held.
	for t.follower.reader.Backlog() > pace.MaxBacklog {
		t.follower.parseChunk()
	}
	t.publish()
	t.unlock()
	t.observer.Output(len(data), events)
	return events
}

// holdBack waits, and so makes the program wait, until the visible views can take more. It lets go of the lock meanwhile.
func (t *Terminal) holdBack() {
	t.awaitCursor()
	for !t.journal.Trim(t.mayDrop) || slices.ContainsFunc(t.views, (*view).trails) {
		if isClosed(t.closing) {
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

// wait lets go of the lock until a view makes progress, the terminal closes or the deadline passes.
func (t *Terminal) wait(deadline time.Time) {
	t.unlock()
	defer t.lock()
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-t.progress:
	case <-t.closing:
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

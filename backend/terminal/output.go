package terminal

import (
	"slices"
	"time"

	"heed/backend/terminal/journal"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

const (
	// readBytes is twice what Linux hands over at a time.
	readBytes = 8 << 10
	// maxLeftInPty is well above what a kernel buffers, and ends a drain that a background job keeps feeding.
	maxLeftInPty = 256 << 10
	// maxBacklog is how far the screen may trail output that it cannot skip: some 20 ms of work.
	maxBacklog = 256 << 10
	// stallAfter is how long a view can hold a program back without acknowledging anything.
	stallAfter = 3 * time.Second
)

// readOutput is the terminal's one reader.
func (t *Terminal) readOutput() {
	buffer := make([]byte, readBytes)
	var events []vt.Event
	var burst burst
	for {
		n, err := t.child.master.Read(buffer)
		if n > 0 {
			events = t.consume(buffer[:n], events[:0])
			burst.follow(n)
		}
		if err != nil {
			break
		}
	}
	<-t.child.reaped
	if rest := t.child.readWaiting(maxLeftInPty); len(rest) > 0 {
		t.consume(rest, nil)
	}
	_ = t.child.master.Close()

	t.mu.Lock()
	t.scanner.Inject(t.scanner.State().ReleaseInput())
	t.publish()
	t.mu.Unlock()
	close(t.drained)
	t.observer.Exited(t.child.code)
}

func (t *Terminal) consume(data []byte, events []vt.Event) []vt.Event {
	t.mu.Lock()
	t.holdBack()
	if t.guard.hasDied(t.child) {
		data = slices.Concat(data, t.child.readWaiting(maxLeftInPty))
		events = t.scanAcrossDeath(data, events)
	} else {
		events = t.scanner.Scan(data, events)
	}
	// A little with each read, since the views get nothing while the lock is held.
	for t.follower.reader.Backlog() > maxBacklog {
		t.follower.step()
	}
	t.announce()
	t.mu.Unlock()
	t.observer.Output(len(data), events)
	return events
}

// publish follows an entry that did not come from the program.
func (t *Terminal) publish() {
	t.journal.Trim(t.mayDrop)
	t.announce()
}

// announce follows every change to the journal.
func (t *Terminal) announce() {
	state := t.scanner.State()
	t.summary.set(summary{state.Size, state.Modes, t.journal.End()})
	for _, v := range t.views {
		if !v.paused && !v.isFull() {
			v.wake.raise()
		}
	}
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
	next := now.Add(stallAfter)
	for _, v := range t.views {
		if !v.holds() || (v.unacknowledged == 0 && !v.writing) {
			continue
		}
		deadline := v.quietSince.Add(stallAfter)
		v.stalled = !deadline.After(now)
		if deadline.Before(next) {
			next = deadline
		}
	}
	return next
}

// wait lets go of the lock until a view makes progress, the terminal closes or the deadline passes.
func (t *Terminal) wait(deadline time.Time) {
	t.mu.Unlock()
	defer t.mu.Lock()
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
		if t.jump(v); v.holds() && !v.reader.Reached(end) {
			return false
		}
	}
	return true
}

// follower keeps the screen as far behind the journal as it may be, since most screens are never asked for.
type follower struct {
	reader *journal.Reader
	screen *screen.Screen
}

func (f *follower) catchUp() *screen.Screen {
	for f.step() {
		continue
	}
	return f.screen
}

// step plays the next chunk, and reports whether there was one.
func (f *follower) step() bool {
	f.reader.Jump(screen.ReflowRows)
	chunk, ok := f.reader.Next()
	if !ok {
		return false
	}
	if f.screen == nil {
		f.screen = screen.New(chunk.Size, screen.ReflowRows)
	}
	f.screen.Resize(chunk.Size)
	f.screen.Write(chunk.Data)
	return true
}

// pass gets beyond a position with as little work as it can.
func (f *follower) pass(position uint64) {
	if f.reader.Reached(position + 1) {
		return
	}
	if f.reader.Jump(screen.ReflowRows); !f.reader.Reached(position) {
		f.catchUp()
	}
}

// render plays chunks, of which there is at least one, on a screen of their own.
func render(chunks []journal.Chunk, scrollback int) *screen.Screen {
	s := screen.New(chunks[0].Size, scrollback)
	for _, chunk := range chunks {
		s.Resize(chunk.Size)
		s.Write(chunk.Data)
	}
	return s
}

// host is the terminal as its scanner sees it. The lock is held.
type host struct{ t *Terminal }

func (h host) Show(piece vt.Piece)    { h.t.journal.Append(piece) }
func (h host) Reply(data []byte)      { h.t.input.reply(data) }
func (h host) Cursor() (col, row int) { return h.t.follower.catchUp().Cursor() }

func (h host) Flash(data []byte) {
	for _, v := range h.t.views {
		v.flash(data)
	}
}

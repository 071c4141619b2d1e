package terminal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"heed/backend/terminal/codec"
	"heed/backend/terminal/screen"
)

// A handover is the line below, all that transfer lists, and a checksum of both. Another
// build reads it, so any change to what a Transfer method lists needs a new number here.
const handoverHeader = "heed-handover 1\n"

// ErrDetached is the answer to input after Detach.
var ErrDetached = errors.New("the daemon is restarting")

// Detach stops reading and writing, and returns the whole terminal for Options.Handover. The pty stays
// open, and the program notices nothing. Observer.Output is not called once it has returned, and
// a later Close ends only the views and this process's use of the pty. It waits for no view.
func (t *Terminal) Detach() []byte {
	t.detachOnce.Do(func() {
		close(t.detaching)
		t.pty.InterruptRead()
	})
	<-t.drained
	t.sizer.freeze()
	t.input.freeze()
	return t.snapshot()
}

func (t *Terminal) snapshot() []byte {
	t.lock()
	defer t.unlock()
	const roomForScreens = 64 << 10
	c := codec.NewWriter(append(make([]byte, 0, t.journal.StoredBytes()+len(t.unloaded)+roomForScreens), handoverHeader...))
	if !t.guard.Run(func() { t.transfer(c) }) {
		return nil
	}
	return binary.BigEndian.AppendUint32(c.Written(), checksum(c.Written()))
}

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

// takeOver makes a terminal from a handover, or returns nil if that is absent, damaged or of another version.
func takeOver(options Options) *Terminal {
	body, isKnown := bytes.CutPrefix(options.Handover, []byte(handoverHeader))
	if !isKnown || len(body) < crc32.Size {
		return nil
	}
	summed := len(options.Handover) - crc32.Size
	if checksum(options.Handover[:summed]) != binary.BigEndian.Uint32(options.Handover[summed:]) {
		return nil
	}
	t := blankTerminal(options)
	c := codec.NewReader(body[:len(body)-crc32.Size])
	if t.transfer(c); !c.IsDone() {
		return nil
	}
	t.isHandedOver = true
	t.sizer.size = t.scanner.State().Size
	t.publish()
	return t
}

// IsHandedOver reports whether the terminal came whole from the last daemon, with its screen and its queued input.
func (t *Terminal) IsHandedOver() bool { return t.isHandedOver }

// transfer lists all that the next daemon needs. The screen goes along because
// it may show text that the journal has trimmed, and would take long to make again.
func (t *Terminal) transfer(c *codec.Codec) {
	t.scanner.Transfer(c)
	t.journal.Transfer(c)
	if c.IsReading() {
		t.follower.reader = t.journal.TransferredReader()
	}
	t.follower.reader.Transfer(c)
	codec.Optional(c, &t.follower.screen, func(s *screen.Screen, c *codec.Codec) {
		s.Transfer(c)
		s.OnRebuild(t.follower.onRebuild)
	})
	c.Require(t.follower.screen != nil || !t.follower.reader.Reached(t.journal.End()))
	c.Bool(&t.isRestored)
	c.Bytes(&t.unloaded)
	t.saved.transfer(c)
	keys := t.keys.Load()
	if c.Uint64(&keys); c.IsReading() {
		t.keys.Store(keys)
	}
	t.input.transfer(c)
	t.modeWatch.transfer(c)
}

func (q *inputQueue) transfer(c *codec.Codec) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if c.Bytes(&q.waiting); c.IsReading() {
		q.reserved = len(q.waiting)
	}
}

func (w *modeWatch) transfer(c *codec.Codec) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.Int(&w.group)
	c.Bool(&w.suspended)
}

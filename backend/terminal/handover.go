package terminal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"net"
	"runtime"
	"slices"

	"heed/backend/sys/mapped"
	"heed/backend/terminal/codec"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
)

// A handover is the line below, all that transfer lists, and a checksum of both. Another build reads it,
// so any change to what a Transfer method lists needs a new number here, and the earlier numbers must still be read.
const handoverHeader = "heed-handover 3\n"

// Later versions only added parts that a flag announces, or that come last, so the earlier ones read the same.
var readableHeaders = []string{handoverHeader, "heed-handover 2\n", "heed-handover 1\n"}

// ErrDetached is the answer to input after Detach.
var ErrDetached = errors.New("the daemon is restarting")

// KeepSize ends all resizing, ahead of Detach.
func (t *Terminal) KeepSize() { t.sizer.freeze() }

// Detach stops reading and writing, and returns what writes the whole terminal for Options.Handover. The pty stays
// open, and the program notices nothing. Observer.Output is not called once it has returned, and
// a later Close ends only the views and this process's use of the pty. It waits for no view.
func (t *Terminal) Detach() io.WriterTo {
	t.detachOnce.Do(func() {
		close(t.detaching)
		t.pty.InterruptRead()
	})
	<-t.drained
	t.sizer.freeze()
	t.input.freeze()
	return t.snapshot()
}

// handover is a terminal in parts, most of which are still the journal's own.
type handover struct {
	parts [][]byte
	// lender keeps the parts valid that came with the handover before.
	lender *mapped.Bytes
}

func (h *handover) WriteTo(w io.Writer) (int64, error) {
	defer runtime.KeepAlive(h.lender)
	return new(net.Buffers(slices.Clone(h.parts))).WriteTo(w)
}

// snapshot is empty after a panic.
func (t *Terminal) snapshot() *handover {
	t.lock()
	defer t.unlock()
	c := codec.NewWriter()
	if !t.guard.Run(func() { t.transfer(c) }) {
		return &handover{}
	}
	parts := append([][]byte{[]byte(handoverHeader)}, c.Written()...)
	return &handover{append(parts, binary.BigEndian.AppendUint32(nil, checksum(parts...))), t.lender}
}

func checksum(parts ...[]byte) (sum uint32) {
	for _, part := range parts {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return sum
}

// takeOver makes a terminal from a handover, or returns nil if that is absent, damaged or of another version.
func takeOver(options Options) *Terminal {
	if options.Handover == nil {
		return nil
	}
	defer runtime.KeepAlive(options.Handover)
	data := options.Handover.Data
	end := len(data) - crc32.Size
	isKnown := slices.ContainsFunc(readableHeaders, func(header string) bool { return bytes.HasPrefix(data, []byte(header)) })
	if end < len(handoverHeader) || !isKnown || checksum(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	t := blankTerminal(options)
	t.lender = options.Handover
	c := codec.NewReader(data[len(handoverHeader):end])
	if t.transfer(c); !c.IsDone() {
		return nil
	}
	// A daemon that took the handover and then died has written some of this input, and read some output.
	if t.isHandedOver = options.Memo == nil || options.Memo.IsDetached; !t.isHandedOver {
		t.input.advance(len(t.input.waiting))
	}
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
	hasKeyWatch := t.keyWatch != KeyWatch{}
	if c.Bool(&t.isRestored, &hasKeyWatch); hasKeyWatch {
		t.keyWatch.transfer(c)
	}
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
		if bytes.Contains(q.waiting, []byte(input.PasteEnd)) {
			q.pasteRevision.Store(1)
		}
	}
}

func (w *modeWatch) transfer(c *codec.Codec) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.Int(&w.group)
	c.Bool(&w.suspended)
}

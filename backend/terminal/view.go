package terminal

import (
	"bytes"
	"encoding/binary"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/vt"
)

// allowance is how much output a view takes at a time.
type allowance struct {
	// frame is where a frame stops taking further chunks, and window how much may be unacknowledged.
	frame, window int
	// backlog is how far a visible view may trail output that it cannot skip.
	backlog int
}

var (
	// usual keeps xterm.js busy, and is parsed within two frames.
	usual = allowance{frame: 32 << 10, window: 256 << 10, backlog: maxBacklog}
	// batched is for replays and floods of repaints: xterm.js paints and waits only between frames.
	batched = allowance{frame: 640 << 10, window: 1 << 20, backlog: 640 << 10}
)

const (
	// maxFlashes bounds the bells and clipboard writes that wait for a view.
	maxFlashes = 2 * vt.MaxClipboard
	// maxCursorsOwed bounds the memory spent on a view that never reports its cursor.
	maxCursorsOwed = 1024
)

// view is one attached client's place in the journal. The terminal's lock guards it.
type view struct {
	wake   signal
	reader *journal.Reader
	// The replay is under way from begun until live, which comes at replayEnd.
	begun, live bool
	replayEnd   uint64
	// leftovers is set while the view has state from before a reset.
	leftovers bool
	flashes   []byte

	// size is what the view was last told, and wanted what it last asked for.
	size, wanted Size
	// cursorsOwed holds, for each size not yet answered, the reader's position when it was sent.
	cursorsOwed []uint64

	// paused is set while the view sits out a flood.
	paused bool
	flood  floodMeter
	skim   *skim
	batch  batch

	visible, stalled bool
	unacknowledged   int
	writing          bool
	// quietSince is the view's last sign of life, or when it last owed none.
	quietSince time.Time
}

// holds reports whether the program has to wait for this view.
func (v *view) holds() bool { return v.visible && !v.stalled }

func (v *view) allowance() allowance {
	if v.batch.underWay || !v.live {
		return batched
	}
	return usual
}

func (v *view) isFull() bool { return v.unacknowledged >= v.allowance().window }

func (v *view) trails() bool {
	return v.live && v.holds() && v.reader.Backlog() > v.allowance().backlog
}

func (v *view) flash(data []byte) {
	if len(v.flashes)+len(data) <= maxFlashes && !bytes.HasSuffix(v.flashes, data) {
		v.flashes = append(v.flashes, data...)
	}
}

func (t *Terminal) rewind(v *view) {
	v.reader, v.replayEnd = t.journal.NewReader(), t.journal.End()
	v.leftovers = v.leftovers || v.begun
	v.begun, v.live, v.size, v.skim = false, false, Size{}, nil
}

// nextFrame builds in buffer the frame that a view should get now, or returns nothing.
func (t *Terminal) nextFrame(v *view, buffer []byte) []byte {
	if v.reader.Lost() {
		t.rewind(v)
	}
	switch {
	case !v.begun:
		v.begun = true
		return append(buffer, api.FrameReset)
	case !v.live && v.reader.Reached(v.replayEnd):
		v.live = true
		return append(buffer, api.FrameLive)
	case v.isFull():
		return nil
	}
	t.jump(v)
	if size := v.reader.Size(); size != v.size {
		return v.sizeFrame(buffer, size)
	}
	frame := t.outputFrame(v, buffer)
	if v.live && v.reader.Reached(t.journal.End()) && v.reader.Mend() {
		t.askForRedraw()
	}
	return frame
}

func (v *view) sizeFrame(buffer []byte, size Size) []byte {
	v.size = size
	if v.live && len(v.cursorsOwed) < maxCursorsOwed {
		v.cursorsOwed = append(v.cursorsOwed, v.reader.Position())
	}
	frame := binary.BigEndian.AppendUint16(append(buffer, api.FrameSize), uint16(size.Cols))
	return binary.BigEndian.AppendUint16(frame, uint16(size.Rows))
}

func (t *Terminal) outputFrame(v *view, frame []byte) []byte {
	frame = append(frame, api.FrameOutput)
	if v.leftovers {
		frame, v.leftovers = append(frame, vt.Leftovers...), false
	}
	for len(frame) < v.allowance().frame && v.reader.Size() == v.size {
		chunk, ok := v.reader.Next()
		if !ok {
			break
		}
		frame = append(frame, chunk.Data...)
	}
	if v.live {
		frame, v.flashes = append(frame, v.flashes...), nil
	}
	if len(frame) == 1 {
		if v.reader.Size() != v.size || !v.live { // only empty chunks were read, and something else is due
			return t.nextFrame(v, frame[:0])
		}
		return nil
	}
	v.unacknowledged += len(frame) - 1
	v.batch.sentAt = time.Now()
	return frame
}

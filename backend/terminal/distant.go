package terminal

import (
	"encoding/binary"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/pace"
)

// A distant view is at the end of a slow link, which may drop. Its output carries positions, from which it can go on.

// resume puts a distant view at a position, if that is worth it.
func (t *Terminal) resume(v *view, from frame.Position) {
	reader := t.readerAt(from)
	if reader == nil || (v.screenFirst != nil && reader.Unread() > v.pacer.LongestCatchUp()) {
		v.leftovers = true
		return
	}
	// This is a replay with nothing in it.
	v.reader, v.replayEnd, v.resetSent = reader, reader.Position(), true
	v.hasPosition = true
}

// readerAt returns nil for a position that is not in this journal.
func (t *Terminal) readerAt(position frame.Position) *journal.Reader {
	if binary.BigEndian.Uint64(position[:]) != t.journalID {
		return nil
	}
	return t.journal.ReaderAt(binary.BigEndian.Uint64(position[8:]))
}

// positionOf returns none for a view that lacks something from before its place.
func (t *Terminal) positionOf(v *view) (position frame.Position) {
	awaitsHistory := v.screenFirst != nil && v.screenFirst.history != nil
	isWhole := v.pacer.IsLive() && v.pacer.Mode() != pace.Skimming && !awaitsHistory
	if isWhole && v.reader.IsResumable() {
		binary.BigEndian.PutUint64(position[:], t.journalID)
		binary.BigEndian.PutUint64(position[8:], v.reader.Position())
	}
	return position
}

// nextLiveFrame is nextFrame, with the position on a distant view's output, or alone once the view has come to have one.
func (t *Terminal) nextLiveFrame(v *view, buffer []byte) []byte {
	next := t.nextFrame(v, buffer)
	if !v.isDistant || (next != nil && next[0] != api.FrameOutput) {
		return next
	}
	position := t.positionOf(v)
	hasPosition := position != frame.Position{}
	switch {
	case next != nil:
		v.hasPosition = hasPosition
		return frame.OutputAt(position, next[frame.HeaderBytes:])
	case hasPosition && !v.hasPosition:
		v.hasPosition = true
		v.pacer.Sending(0)
		return frame.OutputAt(position, nil)
	}
	return nil
}

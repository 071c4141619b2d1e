package terminal

import (
	"context"
	"encoding/binary"
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/pace"
	"heed/backend/terminal/vt"
)

const (
	// shortReplay crosses a slow link about as fast as a picture of the screen.
	shortReplay = 48 << 10
	// longestCatchUp takes half a second on a slow link. A view that has missed more is better served by the screen first.
	longestCatchUp = 1 << 20
)

// Distant describes a view at the end of a slow link, which may drop.
type Distant struct {
	// From is the last position that the view was sent, if it still shows all that came before.
	From frame.Position
	// ScreenFirst says that the view takes api.FrameHistory.
	ScreenFirst bool
	// IsReturning is for a view that lost its connection, as in ServeAgain.
	IsReturning bool
}

// distantView is what such a view has beyond any other.
type distantView struct {
	screenFirst bool
	// queued holds frames that go before any other.
	queued [][]byte
	// hasPosition is set while the view can go on from the last position that it was sent.
	hasPosition bool
	// history is the replay that follows a picture of the screen, or nil.
	history *lateReplay
}

// lateReplay is the rest of a replay that is sent beside live output.
type lateReplay struct {
	parts []journal.Part
	// size is what the replay last told.
	size Size
	// isDue is set after a live frame, so that neither keeps the other waiting for long.
	isDue bool
}

// ServeDistant is Serve for a view at the end of a slow link. The view starts visible.
func (t *Terminal) ServeDistant(ctx context.Context, conn FrameConn, distant Distant) error {
	if distant.IsReturning {
		return t.serveReturning(ctx, conn, t.addView(&distant))
	}
	return t.serve(ctx, conn, t.addView(&distant))
}

func (t *Terminal) makeDistant(v *view, distant Distant) {
	v.distant = &distantView{screenFirst: distant.ScreenFirst}
	v.pacer.SetDistant()
	v.pacer.SetVisible(true, time.Now())
	reader := t.readerAt(distant.From)
	if reader == nil || (distant.ScreenFirst && reader.Unread() > longestCatchUp) {
		v.leftovers = true
		return
	}
	// This is a replay with nothing in it.
	v.reader, v.replayEnd, v.resetSent = reader, reader.Position(), true
	v.distant.hasPosition = true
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
	isWhole := v.pacer.IsLive() && v.pacer.Mode() != pace.Skimming && v.distant.history == nil
	if isWhole && v.reader.IsResumable() {
		binary.BigEndian.PutUint64(position[:], t.journalID)
		binary.BigEndian.PutUint64(position[8:], v.reader.Position())
	}
	return position
}

// nextDistantFrame is nextFrame with positions, and with the screen first.
func (t *Terminal) nextDistantFrame(v *view, buffer []byte, closing bool) []byte {
	d := v.distant
	if v.reader.Lost() {
		v.pacer.ReplayBegan()
		t.rewind(v)
	}
	if !v.resetSent {
		d.queued, d.history, d.hasPosition = nil, nil, false
		if d.screenFirst && !closing {
			t.beginWithScreen(v)
		}
	}
	if d.history != nil && (closing || v.pacer.Mode() == pace.Skimming) { // another replay follows the flood
		d.history = nil
		d.queued = append(d.queued, frame.History(nil))
	}
	if len(d.queued) > 0 {
		next := d.queued[0]
		d.queued = d.queued[1:]
		v.pacer.Sending(0)
		return next
	}
	if d.history != nil && d.history.isDue && !v.pacer.IsFull() {
		return v.historyFrame()
	}
	if next := t.nextLiveFrame(v, buffer); next != nil {
		if d.history != nil {
			// The echo of a key is not worth a turn, which would fill the window that it needs.
			d.history.isDue = !v.reader.Reached(t.journal.End())
		}
		return next
	}
	if d.history != nil && v.pacer.HasRoomForHistory() {
		return v.historyFrame()
	}
	return nil
}

// nextLiveFrame puts the position on output, or sends it alone once the view has come to have one.
func (t *Terminal) nextLiveFrame(v *view, buffer []byte) []byte {
	next := t.nextFrame(v, buffer)
	if next != nil && next[0] != api.FrameOutput {
		return next
	}
	position := t.positionOf(v)
	hasPosition := position != frame.Position{}
	switch {
	case next != nil:
		v.distant.hasPosition = hasPosition
		return frame.OutputAt(position, next[frame.HeaderBytes:])
	case hasPosition && !v.distant.hasPosition:
		v.distant.hasPosition = true
		v.pacer.Sending(0)
		return frame.OutputAt(position, nil)
	}
	return nil
}

// beginWithScreen turns a long replay into a picture of the screen, after which the view is live, and a late replay.
func (t *Terminal) beginWithScreen(v *view) {
	if unread := v.reader.Unread(); unread <= shortReplay || unread > api.MaxHistory {
		return
	}
	picture := append([]byte(vt.Leftovers), t.picture()...)
	v.size = t.journal.State().Size
	v.distant.queued = [][]byte{
		frame.Reset(),
		frame.Size(v.size.Cols, v.size.Rows),
		frame.OutputAt(frame.Position{}, picture),
		frame.History(frame.Reset()),
		frame.Live(),
		frame.History(frame.Output([]byte(vt.Leftovers))),
	}
	v.pacer.Sending(len(picture) + len(vt.Leftovers))
	v.pacer.ReplayEnded()
	v.resetSent, v.leftovers = true, false
	v.distant.history = &lateReplay{parts: v.reader.CopyRest(t.scrollback)}
}

func (v *view) historyFrame() []byte {
	history := v.distant.history
	history.isDue = false
	v.pacer.Sending(0)
	if len(history.parts) == 0 {
		v.distant.history = nil
		return frame.History(frame.Live())
	}
	if size := history.parts[0].Size; size != history.size {
		history.size = size
		return frame.History(frame.Size(size.Cols, size.Rows))
	}
	output := frame.BeginOutput(nil)
	for len(output) < v.pacer.FrameBytes() && len(history.parts) > 0 && history.parts[0].Size == history.size {
		output = append(output, history.parts[0].Bytes()...)
		history.parts = history.parts[1:]
	}
	v.pacer.Sending(len(output) - frame.HeaderBytes)
	return frame.History(output)
}

package terminal

import (
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/pace"
	"heed/backend/terminal/vt"
)

// shortReplay is parsed, or crosses a slow link, about as fast as a picture of the screen.
const shortReplay = 48 << 10

// screenFirst is what a view has that takes a picture of the screen in place of a long replay.
type screenFirst struct {
	// queued holds frames that go before any other.
	queued [][]byte
	// history is the replay that follows the picture, or nil.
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

// show starts a view again if it has missed more while it was hidden than a picture takes.
func (t *Terminal) show(v *view, isVisible bool) {
	wasAsleep := v.pacer.IsAsleep()
	v.pacer.SetVisible(isVisible, time.Now())
	if wasAsleep && isVisible && (v.reader.Lost() || v.reader.Unread() > v.pacer.LongestCatchUp()) {
		t.startAgain(v)
	}
}

// nextFrameOrHistory is nextLiveFrame with the screen first.
func (t *Terminal) nextFrameOrHistory(v *view, buffer []byte, closing bool) []byte {
	first := v.screenFirst
	if v.reader.Lost() {
		t.startAgain(v)
	}
	if !v.resetSent {
		*first = screenFirst{}
		if !closing {
			t.beginWithScreen(v)
		}
	}
	if first.history != nil && (closing || v.pacer.Mode() == pace.Skimming) { // another replay follows the flood
		first.history = nil
		first.queued = append(first.queued, frame.History(nil))
	}
	if len(first.queued) > 0 {
		return v.queuedFrame()
	}
	if first.history != nil && first.history.isDue && !v.pacer.IsFull() {
		return v.historyFrame()
	}
	if next := t.nextLiveFrame(v, buffer); next != nil {
		if first.history != nil {
			// The echo of a key is not worth a turn, which would fill the window that it needs.
			first.history.isDue = !v.reader.Reached(t.journal.End())
		}
		return next
	}
	if first.history != nil && v.pacer.HasRoomForHistory() {
		return v.historyFrame()
	}
	return nil
}

// frameWhileAsleep gives a hidden view the rest of a picture, and bells and clipboard writes, which cannot wait.
func (v *view) frameWhileAsleep(buffer []byte) []byte {
	if len(v.screenFirst.queued) > 0 {
		return v.queuedFrame()
	}
	if len(v.flashes) == 0 || v.pacer.IsFull() {
		return nil
	}
	output := append(frame.BeginOutput(buffer), v.flashes...)
	v.pacer.Sending(len(v.flashes))
	v.flashes = nil
	return output
}

func (v *view) queuedFrame() []byte {
	next := v.screenFirst.queued[0]
	v.screenFirst.queued = v.screenFirst.queued[1:]
	v.pacer.Sending(0)
	return next
}

// beginWithScreen turns a long replay into a picture of the screen, after which the view is live, and a late replay.
func (t *Terminal) beginWithScreen(v *view) {
	v.reader.Jump(t.scrollback)
	if unread := v.reader.Unread(); unread <= shortReplay || unread > api.MaxHistory {
		return
	}
	state, screen := t.journal.State(), t.follower.parseAll()
	picture := screen.Picture(state)
	if v.leftovers {
		picture = append([]byte(vt.Leftovers), picture...)
	}
	output := frame.Output(picture)
	if v.isDistant {
		output = frame.OutputAt(frame.Position{}, picture)
	}
	v.size, v.hasPosition = state.Size, false
	v.screenFirst.queued = [][]byte{
		frame.Reset(),
		frame.Size(v.size.Cols, v.size.Rows),
		output,
		frame.History(frame.Reset()),
		frame.Live(),
		frame.History(frame.Output([]byte(vt.Leftovers))),
	}
	v.pacer.Sending(len(picture) + len(vt.Leftovers))
	v.pacer.ReplayEnded()
	v.resetSent, v.leftovers = true, false

	// The screen stands in for all of a full-screen program's repaints, and for those that were trimmed, so none is asked to redraw.
	parts := v.reader.CopyMain(t.scrollback)
	if hasGap := v.reader.Mend(); hasGap || state.Alternate {
		parts = append(parts, journal.PartOf(state.Size, screen.Repaint(state)))
	}
	v.screenFirst.history = &lateReplay{parts: parts}
}

func (v *view) historyFrame() []byte {
	history := v.screenFirst.history
	history.isDue = false
	v.pacer.Sending(0)
	if len(history.parts) == 0 {
		v.screenFirst.history = nil
		return frame.History(frame.Live())
	}
	if size := history.parts[0].Size; size != history.size {
		history.size = size
		return frame.History(frame.Size(size.Cols, size.Rows))
	}
	output := frame.BeginOutput(nil)
	for len(output) < v.pacer.HistoryFrameBytes() && len(history.parts) > 0 && history.parts[0].Size == history.size {
		output = append(output, history.parts[0].Bytes()...)
		history.parts = history.parts[1:]
	}
	v.pacer.Sending(len(output) - frame.HeaderBytes)
	return frame.History(output)
}

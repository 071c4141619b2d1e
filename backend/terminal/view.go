package terminal

import (
	"bytes"
	"slices"
	"sync/atomic"
	"time"

	"heed/backend/api/frame"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/pace"
	"heed/backend/terminal/vt"
)

const (
	// maxFlashes bounds the bells and clipboard writes that wait for a view.
	maxFlashes = 2 * vt.MaxClipboard
	// maxCursorsOwed bounds the memory spent on a view that never reports its cursor.
	maxCursorsOwed = 1024
)

// view is one attached client's place in the journal. The terminal's lock guards it, apart from the first two fields.
type view struct {
	// typedAt holds the time of a key until the pacer hears of it, since waking a goroutine for that would slow the echo.
	typedAt atomic.Pointer[time.Time]

	// isReturning is the sizer's. It lasts from a reconnection until the view is used, or the others have had time to return.
	isReturning bool
	// isHidden and isAside are the sizer's too. A view is aside while its window lacks the keyboard.
	isHidden, isAside bool

	wake   signal
	reader *journal.Reader
	pacer  pace.Pacer

	// A replay begins with a reset, and ends at the position replayEnd.
	resetSent bool
	replayEnd uint64
	// leftovers is set while the view has state from before a reset.
	leftovers bool
	// flashes are the bells and clipboard writes that go with the next live output.
	flashes []byte

	// size is what the view was last told.
	size Size
	// cursorsOwed holds, for each size not yet answered, the reader's position when it was sent.
	cursorsOwed []uint64

	// screenFirst is nil unless the view takes a picture of the screen.
	screenFirst *screenFirst
	// hasPosition is set while a distant view can go on from the last position that it was sent.
	isDistant, hasPosition bool
}

func (t *Terminal) addView(kind ViewKind) *view {
	t.loadHistory()
	t.lock()
	defer t.unlock()
	v := &view{wake: newSignal(), isDistant: kind.IsDistant, isReturning: kind.IsReturning}
	t.rewind(v)
	if kind.ScreenFirst {
		v.screenFirst = &screenFirst{}
	}
	if kind.IsDistant {
		v.pacer.SetDistant()
		t.resume(v, kind.From)
	} else if kind.ScreenFirst {
		v.pacer.SleepWhenHidden()
		v.leftovers = kind.IsReturning
	}
	v.pacer.SetVisible(kind.IsDistant || kind.ScreenFirst, time.Now())
	t.views = append(t.views, v)
	return v
}

func (t *Terminal) removeView(v *view) {
	t.sizer.leave(v)
	t.focus.leave(v)
	t.lock()
	defer t.unlock()
	t.views = slices.DeleteFunc(t.views, func(other *view) bool { return other == v })
	t.progress.raise()
}

func (v *view) trails() bool { return v.pacer.Trails(v.reader.Backlog()) }

func (v *view) flash(data []byte) {
	if len(v.flashes)+len(data) <= maxFlashes && !bytes.HasSuffix(v.flashes, data) {
		v.flashes = append(v.flashes, data...)
		v.wake.raise()
	}
}

// rewind starts a replay.
func (t *Terminal) rewind(v *view) {
	v.reader = t.journal.NewReader()
	v.replayEnd = t.journal.End()
	v.leftovers = v.leftovers || v.resetSent
	v.resetSent, v.hasPosition = false, false
	v.size = Size{}
}

// startAgain is rewind when the pacer has not asked for it.
func (t *Terminal) startAgain(v *view) {
	v.pacer.ReplayBegan()
	t.rewind(v)
}

// skip jumps over the lines that a view would lose anyway or, while it skims, over all but the screen.
func (t *Terminal) skip(v *view) {
	if v.reader.Jump(t.scrollback) {
		v.pacer.Skipped(time.Now())
	}
	if v.pacer.Mode() == pace.Skimming {
		v.reader.Jump(0)
	}
}

// sendStep is what a view's sender does next.
type sendStep struct {
	// frame is nil when there is nothing to send.
	frame []byte
	// again is the longest wait for news, or zero for any.
	again time.Duration
	// isFull is set if the view has to acknowledge output before it gets more.
	isFull bool
}

// nextStep builds an output frame in buffer.
func (t *Terminal) nextStep(v *view, buffer []byte, closing bool) sendStep {
	t.lock()
	defer t.unlock()
	if typedAt := v.typedAt.Swap(nil); typedAt != nil {
		v.pacer.Typed(*typedAt)
	}
	decision := v.pacer.Step(pace.Facts{
		Now:         time.Now(),
		Output:      t.journal.End(),
		Unskippable: t.journal.Unskippable(),
		Backlog:     v.reader.Backlog(),
		Closing:     closing,
	})
	if decision.Replay {
		t.rewind(v)
	}
	next := sendStep{again: decision.Again}
	switch {
	case v.pacer.IsAsleep():
		next.frame = v.frameWhileAsleep(buffer)
	case decision.Hold:
	case v.screenFirst != nil:
		next.frame = t.nextFrameOrHistory(v, buffer, closing)
	default:
		next.frame = t.nextLiveFrame(v, buffer)
	}
	next.isFull = v.pacer.IsFull()
	return next
}

// nextFrame returns the frame that a view should get now, if any.
func (t *Terminal) nextFrame(v *view, buffer []byte) []byte {
	if v.reader.Lost() {
		t.startAgain(v)
	}
	switch {
	case !v.resetSent:
		v.resetSent = true
		v.pacer.Sending(0)
		return frame.Reset()
	case !v.pacer.IsLive() && v.reader.Reached(v.replayEnd):
		v.pacer.ReplayEnded()
		v.pacer.Sending(0)
		return frame.Live()
	case v.pacer.IsFull():
		return nil
	}
	t.skip(v)
	if v.reader.Size() != v.size {
		return v.sizeFrame()
	}
	output := v.outputFrame(buffer)
	if v.pacer.IsLive() && v.reader.Reached(t.journal.End()) && v.reader.Mend() {
		t.askForRedraw()
	}
	isMoreDue := v.reader.Size() != v.size || !v.pacer.IsLive()
	if output == nil && isMoreDue { // only empty chunks were read
		return t.nextFrame(v, buffer)
	}
	return output
}

func (v *view) sizeFrame() []byte {
	v.size = v.reader.Size()
	if v.pacer.IsLive() && len(v.cursorsOwed) < maxCursorsOwed {
		v.cursorsOwed = append(v.cursorsOwed, v.reader.Position())
	}
	v.pacer.Sending(0)
	return frame.Size(v.size.Cols, v.size.Rows)
}

// outputFrame takes output up to the next change of size, and returns nil if there is none.
func (v *view) outputFrame(buffer []byte) []byte {
	output := frame.BeginOutput(buffer)
	if v.leftovers {
		output = append(output, vt.Leftovers...)
		v.leftovers = false
	}
	for len(output) < v.pacer.FrameBytes() && v.reader.Size() == v.size {
		chunk, ok := v.reader.Next()
		if !ok {
			break
		}
		output = append(output, chunk.Data...)
	}
	if v.pacer.IsLive() {
		output = append(output, v.flashes...)
		v.flashes = nil
	}
	if len(output) == frame.HeaderBytes {
		return nil
	}
	v.pacer.Sending(len(output) - frame.HeaderBytes)
	return output
}

package terminal

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// farewell is how long a closed terminal's views get to take its last output.
const farewell = time.Second

// FrameConn carries the frames of api/attach.go. Both calls return once their
// context ends, and Write does not keep the frame.
type FrameConn interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, frame []byte) error
}

// Serve replays the terminal to one view and keeps it live. It returns nil when
// the terminal is closed, and otherwise why the view went.
func (t *Terminal) Serve(ctx context.Context, conn FrameConn) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	v := t.addView()
	defer t.removeView(v)

	received, sent := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(received)
		cancel(t.receive(ctx, v, conn))
	}()
	go func() {
		defer close(sent)
		cancel(t.send(ctx, v, conn))
	}()
	select {
	case <-ctx.Done():
	case <-t.closing:
		timer := time.AfterFunc(farewell, func() { cancel(nil) })
		defer timer.Stop()
	}
	<-sent
	<-received
	if isClosed(t.closing) {
		return nil
	}
	return context.Cause(ctx)
}

func (t *Terminal) addView() *view {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := &view{wake: newSignal()}
	t.rewind(v)
	t.views = slices.Insert(t.views, 0, v)
	return v
}

func (t *Terminal) removeView(v *view) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.views = slices.DeleteFunc(t.views, func(other *view) bool { return other == v })
	if n := len(t.views); n > 0 && v.wanted.Valid() {
		t.use(t.views[n-1])
	}
	t.progress.raise()
}

// use gives the terminal the size of the view that was used last.
func (t *Terminal) use(v *view) {
	if !v.wanted.Valid() {
		return
	}
	t.views = append(slices.DeleteFunc(t.views, func(other *view) bool { return other == v }), v)
	t.resize(v.wanted)
}

func (t *Terminal) send(ctx context.Context, v *view, conn FrameConn) error {
	var buffer []byte
	closing := t.closing
	for {
		t.mu.Lock()
		again := t.pace(v, closing == nil)
		if v.unacknowledged == 0 {
			v.quietSince = time.Now()
		}
		var frame []byte
		if !v.paused {
			frame = t.nextFrame(v, buffer[:0])
		}
		v.writing = frame != nil
		hasAll := !v.isFull()
		t.mu.Unlock()

		if frame != nil {
			t.progress.raise()
			if err := conn.Write(ctx, frame); err != nil {
				return err
			}
			buffer = frame
			continue
		}
		if closing == nil && hasAll {
			return nil
		}
		var resume <-chan time.Time
		if again > 0 {
			resume = time.After(again)
		}
		select {
		case <-v.wake:
		case <-resume:
		case <-closing:
			closing = nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (t *Terminal) receive(ctx context.Context, v *view, conn FrameConn) error {
	for {
		frame, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		if len(frame) == 0 {
			return errors.New("the view sent an empty frame")
		}
		if frame[0] == api.FrameResize {
			t.observer.Resizing()
		}
		if frame[0] == api.FrameInput {
			t.inputFrom(v, frame[1:])
		} else if err := t.controlFrom(v, frame[0], frame[1:]); err != nil {
			return err
		}
	}
}

func (t *Terminal) inputFrom(v *view, data []byte) {
	keys := input.Classify(data)
	if t.isStaleMouseReport(keys) {
		return
	}
	t.mu.Lock()
	if t.views[len(t.views)-1] != v {
		t.use(v)
	}
	if v.skim != nil {
		v.skim.typedAt = time.Now()
	}
	t.mu.Unlock()
	if err := t.write(keys); err != nil && !errors.Is(err, ErrExited) {
		t.Notice("Input was not sent: " + err.Error())
	}
}

// controlFrom ignores kinds that it does not know, which a newer window may send.
func (t *Terminal) controlFrom(v *view, kind byte, body []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.progress.raise()
	defer v.wake.raise()
	switch {
	case kind == api.FrameVisible && len(body) == 1:
		v.visible, v.quietSince = body[0] != 0, time.Now()
	case kind == api.FrameAck && len(body) == 4:
		v.unacknowledged -= int(min(binary.BigEndian.Uint32(body), uint32(v.unacknowledged)))
		v.stalled, v.quietSince = false, time.Now()
	case kind == api.FrameResize && len(body) == 4:
		// A pane can be wider than any terminal, and then gets the widest.
		cols, rows := pair(body)
		v.wanted = Size{Cols: min(cols, vt.MaxCols), Rows: min(rows, vt.MaxRows)}
		t.use(v)
	case kind == api.FrameCursor && len(body) == 4:
		col, row := pair(body)
		t.cursorFrom(v, col, row)
	case kind <= api.FrameCursor:
		return fmt.Errorf("the view sent a frame of kind %d with %d bytes", kind, len(body))
	}
	return nil
}

func pair(body []byte) (first, second int) {
	return int(binary.BigEndian.Uint16(body)), int(binary.BigEndian.Uint16(body[2:]))
}

// cursorFrom takes a view's word for the cursor, unless the journal has moved on since that resize.
func (t *Terminal) cursorFrom(v *view, col, row int) {
	if len(v.cursorsOwed) == 0 {
		return
	}
	if v.cursorsOwed[0] == t.journal.End() {
		t.follower.catchUp().Align(col, row)
	}
	if v.cursorsOwed = v.cursorsOwed[1:]; len(v.cursorsOwed) == 0 && v.size == t.scanner.State().Size {
		t.cursorDue = time.Time{}
	}
}

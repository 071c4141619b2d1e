package terminal

import (
	"context"
	"errors"
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

const (
	// lastOutputPatience is how long a closed terminal's views get to take its last output.
	lastOutputPatience = time.Second
	// returnPatience is how long the views get to come back after a restart.
	returnPatience = time.Second
)

// FrameConn carries the frames of api/attach.go. Both calls return once their
// context ends, and Write does not keep the frame.
type FrameConn interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, frame []byte) error
}

// ViewKind says how a view is served. The zero value gets a whole replay and then all output, and starts hidden.
type ViewKind struct {
	// IsReturning is for a view that lost its connection. Its coming back does not count as a use, so it takes the size from no other.
	IsReturning bool
	// ScreenFirst says that the view takes api.FrameHistory. It starts visible, and unless it is distant gets no output while hidden.
	ScreenFirst bool
	// IsDistant is for a view at the end of a slow link. It starts visible.
	IsDistant bool
	// From is the last position that a distant view was sent, if it still shows all that came before.
	From frame.Position
}

// Serve replays the terminal to one view and keeps it live. It returns nil when
// the terminal is closed, and otherwise why the view went.
func (t *Terminal) Serve(ctx context.Context, conn FrameConn) error {
	return t.ServeAs(ctx, conn, ViewKind{})
}

// ServeAs is Serve for any kind of view.
func (t *Terminal) ServeAs(ctx context.Context, conn FrameConn, kind ViewKind) error {
	v := t.addView(kind)
	if kind.IsReturning {
		defer time.AfterFunc(returnPatience, func() {
			t.observer.Resizing()
			t.sizer.settle(v)
			t.later(t.adoptSize)
		}).Stop()
	}
	return t.serve(ctx, conn, v)
}

func (t *Terminal) serve(ctx context.Context, conn FrameConn, v *view) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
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
		timer := time.AfterFunc(lastOutputPatience, func() { cancel(nil) })
		defer timer.Stop()
	}
	<-sent
	<-received
	if isClosed(t.closing) {
		return nil
	}
	return context.Cause(ctx)
}

func (t *Terminal) send(ctx context.Context, v *view, conn FrameConn) error {
	var buffer []byte
	isClosing := false
	closing := t.closing
	for {
		next := t.nextStep(v, buffer, isClosing)
		if next.frame != nil {
			t.progress.raise()
			if err := conn.Write(ctx, next.frame); err != nil {
				return err
			}
			buffer = next.frame
			continue
		}
		if isClosing && !next.isFull {
			return nil
		}
		var again <-chan time.Time
		if next.again > 0 {
			again = time.After(next.again)
		}
		select {
		case <-v.wake:
		case <-again:
		case <-closing:
			isClosing = true
			closing = nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// receive never takes the terminal's lock, since a key may be the next frame.
// It ignores kinds that it does not know, which a newer window may send.
func (t *Terminal) receive(ctx context.Context, v *view, conn FrameConn) error {
	for {
		encoded, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		received, err := frame.DecodeFromView(encoded)
		if err != nil {
			return err
		}
		switch received.Kind {
		case api.FrameInput:
			t.inputFrom(v, t.forProgram(input.Classify(received.Keys)))
		case api.FrameResize:
			t.resizeFrom(v, received.Cols, received.Rows)
		case api.FrameAck:
			t.updateView(v, func() { v.pacer.Acknowledged(received.Parsed, time.Now()) })
		case api.FrameVisible:
			t.sizer.setSight(v, !received.Visible, received.Aside)
			t.later(t.adoptSize)
			t.updateView(v, func() { t.show(v, received.Visible) })
		case api.FrameCursor:
			t.updateView(v, func() { t.takeCursor(v, received.Col, received.Row) })
		}
	}
}

// updateView makes a change later, and then wakes all who may wait for it.
func (t *Terminal) updateView(v *view, change func()) {
	t.later(func() {
		change()
		v.wake.raise()
		t.progress.raise()
	})
}

func (t *Terminal) resizeFrom(v *view, cols, rows int) {
	t.observer.Resizing()
	// A pane can be wider than any terminal, and then gets the widest.
	t.sizer.ask(v, Size{Cols: min(cols, vt.MaxCols), Rows: min(rows, vt.MaxRows)})
	t.later(t.adoptSize)
}

func (t *Terminal) inputFrom(v *view, keys input.Keys) {
	if t.isStaleReport(v, keys) {
		return
	}
	if keys.IsUse() {
		t.sizer.use(v)
	}
	if len(keys.Bytes) > 0 { // a release is no typing
		v.typedAt.Store(new(time.Now()))
	}
	if err := t.focus.pass(v, keys, t.write); err != nil && !errors.Is(err, ErrExited) {
		t.later(func() { t.notice("Input was not sent: " + err.Error()) })
	}
}

// isStaleReport knows a report of the mouse or of focus that a view sent before it learnt that the program
// which asked for it has gone. The next program would take it for typing.
func (t *Terminal) isStaleReport(v *view, keys input.Keys) bool {
	if keys.GainsFocus() || keys.LosesFocus() {
		return v.screenFirst != nil && !t.Modes().FocusReports // only such a view is shown before it has caught up
	}
	return keys.Mouse && !keys.HasKey() && t.Modes().Mouse == 0
}

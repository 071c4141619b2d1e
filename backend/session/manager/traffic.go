package manager

import (
	"context"
	"time"

	"heed/backend/api"
	"heed/backend/terminal"
	"heed/backend/terminal/vt"
)

// observer passes a terminal's bytes to its monitor and to the subscribers.
// Output waits until the entry is listed, so that nothing a program reports goes unpublished.
type observer struct{ *Entry }

func (o observer) Output(bytes int, events []vt.Event) {
	<-o.listed
	o.Monitor.Output(bytes, events)
	o.followMarks(events)
	for _, subscriber := range o.manager.subscribers {
		if subscriber.Output != nil {
			subscriber.Output(o.Entry)
		}
	}
}

func (o observer) Input(keys []byte) {
	const focusIn, focusOut = "\x1b[I", "\x1b[O"
	if string(keys) != focusIn && string(keys) != focusOut {
		o.lastKey.Store(time.Now().UnixNano())
	}
	isOwn := o.followKeys(keys)
	for _, subscriber := range o.manager.subscribers {
		if subscriber.Input != nil && !isOwn {
			subscriber.Input(o.Entry, keys)
		}
	}
	o.Monitor.Input(keys)
}

func (o observer) Exited(code int) {
	<-o.listed
	// The code goes out with the monitor's change, or for a moment the terminal would seem at rest and well.
	o.manager.mu.Lock()
	o.exitCode = &code
	hasFailedToStart := o.manager.entries[o.ID] == o.Entry && o.hasFailedToStart()
	o.manager.mu.Unlock()
	if hasFailedToStart {
		o.explainFailedStart(code)
	}
	o.Monitor.Exited(code)
	// Closing waits for this callback, so it cannot happen here.
	go o.exited(code)
}

// Serve attaches a view, until it leaves or the terminal closes.
func (e *Entry) Serve(ctx context.Context, conn terminal.FrameConn) error {
	return e.Terminal.Serve(ctx, observedView{conn, e})
}

type observedView struct {
	terminal.FrameConn

	entry *Entry
}

func (v observedView) Read(ctx context.Context) ([]byte, error) {
	frame, err := v.FrameConn.Read(ctx)
	if len(frame) > 0 && frame[0] == api.FrameResize {
		for _, subscriber := range v.entry.manager.subscribers {
			if subscriber.Resizing != nil {
				subscriber.Resizing(v.entry)
			}
		}
	}
	return frame, err
}

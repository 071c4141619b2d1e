package manager

import (
	"time"

	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// observer passes a terminal's bytes to its monitor and to the subscribers.
// Output waits until the entry is listed, so that nothing a program reports goes unpublished.
type observer struct{ *Entry }

func (o observer) Output(bytes int, events []vt.Event) {
	<-o.listed
	o.Monitor.Output(bytes, events)
	o.followMarks(events)
	o.manager.subscribers.output(o.Entry)
}

func (o observer) Input(keys input.Keys) {
	if keys.HasKey() || keys.Mouse {
		o.lastKey.Store(time.Now().UnixNano())
	}
	isOwn := o.followKeys(keys.Bytes)
	if !isOwn {
		o.manager.subscribers.input(o.Entry, keys)
	}
	o.Monitor.Input(keys)
}

func (o observer) Resizing() { o.manager.subscribers.resizing(o.Entry) }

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

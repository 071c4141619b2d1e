package testkit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
)

// Patience is how long a test waits for a condition: long, since only a failing test uses it up.
const Patience = time.Minute

const pollInterval = 10 * time.Millisecond

// Eventually waits until condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	await(t, condition, func() string { return what })
}

func await(t testing.TB, condition func() bool, describe func() string) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", describe())
		}
	}
}

// Must fails the test if err is set.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Open opens a terminal and returns its id.
func (d *Daemon) Open(request api.NewTerminal) string {
	d.t.Helper()
	terminal, err := d.Client.NewTerminal(context.Background(), request)
	Must(d.t, err)
	return terminal.ID
}

// OpenShell opens a shell, waits for its prompt and returns its id.
func (d *Daemon) OpenShell() string {
	d.t.Helper()
	id := d.Open(api.NewTerminal{})
	d.AwaitText(id, Prompt)
	return id
}

// Type sends raw keys.
func (d *Daemon) Type(id, keys string) {
	d.t.Helper()
	Must(d.t, d.Client.Type(context.Background(), id, keys))
}

// Terminal returns a terminal as it is now.
func (d *Daemon) Terminal(id string) api.Terminal {
	d.t.Helper()
	terminal, err := d.Client.Terminal(context.Background(), id)
	Must(d.t, err)
	return terminal
}

// Screen returns what a terminal shows.
func (d *Daemon) Screen(id string) string {
	d.t.Helper()
	lines, err := d.Client.Text(context.Background(), id, 0)
	Must(d.t, err)
	return strings.Join(lines, "\n")
}

// AwaitText waits until a terminal's screen holds text.
func (d *Daemon) AwaitText(id, text string) {
	d.t.Helper()
	await(d.t, func() bool { return strings.Contains(d.Screen(id), text) },
		func() string { return fmt.Sprintf("the screen shows %q; it shows:\n%s", text, d.Screen(id)) })
}

// Await waits until a terminal meets condition, and returns it.
func (d *Daemon) Await(id, what string, condition func(api.Terminal) bool) api.Terminal {
	d.t.Helper()
	var terminal api.Terminal
	await(d.t, func() bool { terminal = d.Terminal(id); return condition(terminal) }, func() string {
		explanation, _, _ := d.Run("explain", id)
		problems, _ := d.Client.Problems(context.Background())
		return fmt.Sprintf("%s; the terminal is %+v\nthe problems are %+v\n%s\n%s", what, terminal, problems, explanation, d.Screen(id))
	})
	return terminal
}

// AwaitStatus waits until a terminal has the given state and attention.
func (d *Daemon) AwaitStatus(id string, state api.State, attention api.Attention) api.Terminal {
	d.t.Helper()
	return d.Await(id, fmt.Sprintf("it is %s with attention %s", state, attention), func(terminal api.Terminal) bool {
		return terminal.State == state && terminal.Attention == attention
	})
}

// Recorder keeps every event of one stream.
type Recorder struct {
	*client.EventStream
	t      testing.TB
	mu     sync.Mutex
	events []api.Event
}

// Record opens an event stream and keeps its events until the test ends.
func (d *Daemon) Record() *Recorder {
	d.t.Helper()
	stream, err := d.Client.Events(context.Background())
	Must(d.t, err)
	d.t.Cleanup(stream.Close)
	recorder := &Recorder{EventStream: stream, t: d.t}
	go func() {
		for {
			event, err := stream.Next(context.Background())
			if err != nil {
				return
			}
			recorder.mu.Lock()
			recorder.events = append(recorder.events, event)
			recorder.mu.Unlock()
		}
	}()
	return recorder
}

// Of returns the events of one type so far.
func (r *Recorder) Of(kind api.EventType) []api.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.events), func(event api.Event) bool { return event.Type != kind })
}

// Await waits for an event of one type that meets condition, and returns it.
func (r *Recorder) Await(kind api.EventType, condition func(api.Event) bool) api.Event {
	r.t.Helper()
	index := -1
	await(r.t, func() bool { index = slices.IndexFunc(r.Of(kind), condition); return index >= 0 },
		func() string { return fmt.Sprintf("the expected %s event comes; there were %+v", kind, r.Of(kind)) })
	return r.Of(kind)[index]
}

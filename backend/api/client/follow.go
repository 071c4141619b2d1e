package client

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
)

// presenceLife is how long the daemon believes a presence. An older one is not repeated to the next daemon.
const presenceLife = 2 * time.Minute

// Follower is an event stream that carries on through restarts and crashes of the daemon, and never starts one.
// After a gap it gives the new snapshot, and then a terminal, activity or closed event for each difference from before.
type Follower struct {
	// Snapshot is the state when following began.
	Snapshot api.Snapshot

	client *Client
	// due holds the events that are ready for Next.
	due []api.Event
	// terminals holds each terminal as it was last told, and activities the status that its last activity event ended in.
	terminals  map[string]api.Terminal
	activities map[string]api.Activity

	mu          sync.Mutex
	stream      *EventStream
	isClosed    bool
	presence    api.Presence
	presentedAt time.Time
}

// Follow opens an event stream that lasts until the daemon is stopped.
func (c *Client) Follow(ctx context.Context) (*Follower, error) {
	stream, err := c.Events(ctx)
	if err != nil {
		return nil, err
	}
	f := &Follower{
		Snapshot: stream.Snapshot, client: c, stream: stream,
		terminals: map[string]api.Terminal{}, activities: map[string]api.Activity{},
	}
	for _, terminal := range stream.Snapshot.Terminals {
		f.terminals[terminal.ID] = terminal
		f.activities[terminal.ID] = terminal.Activity
	}
	return f, nil
}

// Next waits for the next event. It gives ErrDisconnected once the terminals' programs have ended with the daemon.
func (f *Follower) Next(ctx context.Context) (api.Event, error) {
	for len(f.due) == 0 {
		event, err := f.stream.read(ctx)
		if err == nil {
			f.add(event)
		} else if !isCutOff(err) {
			return event, err
		} else if err := f.reconnect(ctx); err != nil {
			return event, err
		}
	}
	event := f.due[0]
	f.due = f.due[1:]
	return event, nil
}

// Present tells the daemon, and any that takes over from it, what the user is looking at. It may be called during Next.
func (f *Follower) Present(ctx context.Context, presence api.Presence) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.presence = presence
	f.presentedAt = time.Now()
	_ = f.stream.Present(ctx, presence) // Next deals with a lost connection
}

// Close ends the stream. It may be called during Next.
func (f *Follower) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.isClosed = true
	f.stream.Close()
}

// add notes what an event says, and passes it on.
func (f *Follower) add(event api.Event) {
	switch event.Type {
	case api.EventTerminal:
		f.terminals[event.Terminal.ID] = *event.Terminal
	case api.EventActivity:
		told := f.activities[event.TerminalID]
		if isSameStatus(told, *event.Activity) && told.ChangedAt.Equal(event.Activity.ChangedAt) {
			return // the snapshot came between this change and its event
		}
		f.activities[event.TerminalID] = *event.Activity
	case api.EventClosed:
		delete(f.terminals, event.TerminalID)
		delete(f.activities, event.TerminalID)
	default:
	}
	f.due = append(f.due, event)
}

func isSameStatus(a, b api.Activity) bool { return a.State == b.State && a.Attention == b.Attention }

func (f *Follower) reconnect(ctx context.Context) error {
	f.stream.Close()
	holder := f.Snapshot.Daemon.HolderPID
	if holder == 0 {
		return ErrDisconnected
	}
	var stream *EventStream
	err := persist(ctx, func() (err error) {
		stream, err = f.client.Events(ctx)
		return err
	})
	if err != nil {
		return asDisconnected(err)
	}
	// Under another holder the tabs are back, but with new shells.
	if stream.Snapshot.Daemon.HolderPID != holder || !f.adopt(ctx, stream) {
		stream.Close()
		return ErrDisconnected
	}
	return asDisconnected(f.catchUp(ctx, &stream.Snapshot))
}

// adopt reports whether the follower is still open to take the stream.
func (f *Follower) adopt(ctx context.Context, stream *EventStream) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isClosed {
		return false
	}
	f.stream = stream
	if time.Since(f.presentedAt) < presenceLife {
		_ = stream.Present(ctx, f.presence) // Next deals with a lost connection
	}
	return true
}

// catchUp makes the events that lead from what was last told to snapshot.
func (f *Follower) catchUp(ctx context.Context, snapshot *api.Snapshot) error {
	f.add(api.Event{Type: api.EventSnapshot, Snapshot: snapshot})
	gone := maps.Clone(f.terminals)
	for _, terminal := range snapshot.Terminals {
		delete(gone, terminal.ID)
		f.catchUpWith(terminal)
	}
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		last, err := f.client.Ended(ctx, id)
		if err == nil {
			f.catchUpWith(last)
		} else if refused, ok := errors.AsType[*Error](err); !ok || refused.Status != http.StatusNotFound {
			return err
		}
		f.add(api.Event{Type: api.EventClosed, TerminalID: id})
	}
	return nil
}

func (f *Follower) catchUpWith(terminal api.Terminal) {
	if terminal != f.terminals[terminal.ID] {
		f.add(api.Event{Type: api.EventTerminal, Terminal: &terminal})
	}
	if previous := f.activities[terminal.ID]; !isSameStatus(previous, terminal.Activity) {
		f.add(api.Event{
			Type: api.EventActivity, TerminalID: terminal.ID, Name: terminal.Title, Cwd: terminal.Cwd,
			Activity: &terminal.Activity, Previous: &previous,
		})
	}
}

// asDisconnected words the absence of a daemon for someone who was connected to one.
func asDisconnected(err error) error {
	if errors.Is(err, ErrNotRunning) {
		return ErrDisconnected
	}
	return err
}

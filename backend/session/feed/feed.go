// Package feed carries the daemon's events to its clients. It builds the snapshot
// from the same events, so a client never misses a change or sees one twice.
// It knows no WebSocket, and none of the packages whose events it carries.
package feed

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/session/layout"
	"heed/backend/sys/queue"
)

// maxWaiting drops a client that has stopped reading; merging keeps any other far below it.
const maxWaiting = 20 * api.MaxTerminals

// ErrStalled ends the stream of a client that does not read.
var ErrStalled = errors.New("the client stopped reading events")

// Feed is safe for concurrent use.
type Feed struct {
	mu        sync.Mutex
	state     api.Snapshot
	terminals map[string]api.Terminal
	clients   []*client
}

type client struct {
	events       *queue.Queue[api.Event]
	showsBanners bool
	// leavesRequests is set for a window that shows every banner but a request's.
	leavesRequests bool
	drop           context.CancelCauseFunc
}

// New returns a feed with nothing in it, whose snapshots announce the capabilities.
func New(capabilities ...api.Capability) *Feed {
	return &Feed{terminals: map[string]api.Terminal{}, state: api.Snapshot{Layout: api.Layout{Tabs: []api.Tab{}}, Capabilities: capabilities}}
}

// Publish sends events to every client, and no snapshot falls between them. It never blocks.
func (f *Feed) Publish(events ...api.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, event := range events {
		f.apply(event)
		for _, c := range f.clients {
			c.push(event)
		}
	}
}

// ToWindow sends an event to the newest window alone, and reports whether there is one, and that takes it.
func (f *Feed) ToWindow(event api.Event) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	isRequest := event.Notification != nil && event.Notification.Kind == api.AttentionNeedsInput
	for _, c := range slices.Backward(f.clients) {
		if isRequest && c.leavesRequests {
			return false
		}
		if c.showsBanners {
			c.push(event)
			return true
		}
	}
	return false
}

// Counts tells how many terminals and windows are open.
func (f *Feed) Counts() (terminals, windows int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.clients {
		if c.showsBanners {
			windows++
		}
	}
	return len(f.terminals), windows
}

// Has reports whether a terminal, a tab or a workspace has this id.
func (f *Feed) Has(id string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, isTerminal := f.terminals[id]
	return isTerminal ||
		slices.ContainsFunc(f.state.Layout.Tabs, func(tab api.Tab) bool { return tab.ID == id }) ||
		slices.ContainsFunc(f.state.Workspaces, func(workspace api.Workspace) bool { return workspace.ID == id })
}

// Terminals lists the terminals in tab order.
func (f *Feed) Terminals() []api.Terminal {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.inTabOrder()
}

func (f *Feed) inTabOrder() []api.Terminal {
	list := make([]api.Terminal, 0, len(f.terminals))
	for _, tab := range f.state.Layout.Tabs {
		for _, id := range layout.Terminals(tab.Root) {
			if terminal, isKnown := f.terminals[id]; isKnown {
				list = append(list, terminal)
			}
		}
	}
	return list
}

// Stream sends a snapshot and then each event, until ctx ends or send fails.
func (f *Feed) Stream(ctx context.Context, info api.DaemonInfo, showsBanners bool, send func(context.Context, api.Event) error) error {
	return f.stream(ctx, info, &client{showsBanners: showsBanners}, everyStep, send)
}

// StreamWithoutRequests is Stream for a window that leaves the banners of requests to the daemon, where they outlast it.
func (f *Feed) StreamWithoutRequests(ctx context.Context, info api.DaemonInfo, send func(context.Context, api.Event) error) error {
	return f.stream(ctx, info, &client{showsBanners: true, leavesRequests: true}, everyStep, send)
}

// StreamToViewer is Stream for another machine's daemon, which needs only each terminal's latest state, and may have a slow link.
func (f *Feed) StreamToViewer(ctx context.Context, info api.DaemonInfo, send func(context.Context, api.Event) error) error {
	return f.stream(ctx, info, &client{}, latestStates, send)
}

func (f *Feed) stream(ctx context.Context, info api.DaemonInfo, c *client, pace pacing, send func(context.Context, api.Event) error) error {
	ctx, drop := context.WithCancelCause(ctx)
	defer drop(nil)
	c.events = queue.New(merge)
	c.drop = drop
	f.join(c, info)
	defer f.leave(c)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.events.Ready():
		}
		batch, pause := pace(c.events.Take())
		for _, event := range batch {
			if err := send(ctx, event); err != nil {
				return err
			}
		}
		time.Sleep(pause)
	}
}

func (f *Feed) join(c *client, info api.DaemonInfo) {
	f.mu.Lock()
	defer f.mu.Unlock()
	snapshot := f.state
	snapshot.Daemon = info
	snapshot.Workspaces = orEmpty(snapshot.Workspaces)
	snapshot.Hooks = orEmpty(snapshot.Hooks)
	snapshot.Problems = orEmpty(snapshot.Problems)
	snapshot.Terminals = f.inTabOrder()
	c.push(api.Event{Type: api.EventSnapshot, Snapshot: &snapshot})
	f.clients = append(f.clients, c)
}

func (f *Feed) leave(c *client) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.clients = slices.DeleteFunc(f.clients, func(other *client) bool { return other == c })
}

func (f *Feed) apply(event api.Event) {
	switch event.Type {
	case api.EventTerminal:
		f.terminals[event.Terminal.ID] = *event.Terminal
	case api.EventClosed:
		delete(f.terminals, event.TerminalID)
	case api.EventLayout:
		f.state.Layout = *event.Layout
	case api.EventWorkspaces:
		f.state.Workspaces = event.Workspaces
	case api.EventSettings:
		f.state.Settings = *event.Settings
	case api.EventHooks:
		f.state.Hooks = event.Hooks
	case api.EventProblems:
		f.state.Problems = event.Problems
	case api.EventHosts:
		f.state.Hosts = event.Hosts
	default:
	}
}

func (c *client) push(event api.Event) {
	if c.events.Push(mergeKey(event), event) > maxWaiting {
		c.drop(ErrStalled)
	}
}

// mergeKey is shared by the events of which a client that has fallen behind needs only the last.
func mergeKey(event api.Event) string {
	kind := event.Type
	if kind == api.EventWithdraw {
		kind = api.EventBanner // whichever came last says whether the terminal has a banner
	}
	subject := event.TerminalID
	switch {
	case event.Terminal != nil:
		subject = event.Terminal.ID
	case event.Message != nil:
		subject = event.Message.ID
	case event.Notification != nil:
		subject = event.Notification.TerminalID
	}
	return string(kind) + subject
}

// merge keeps a chain of transitions whole: each one starts where the one before it ended.
func merge(older, newer api.Event) api.Event {
	newer.Previous = older.Previous
	return newer
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

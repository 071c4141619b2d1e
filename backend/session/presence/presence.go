// Package presence merges what each client says that the user is looking at, and editing.
// It knows terminals and messages only by their ids, and nothing of who listens.
package presence

import (
	"sync"
	"time"

	"heed/backend/api"
)

// focusLapse is how long focus holds without a new report: after it, the user counts as away.
const focusLapse = 2 * time.Minute

// Listeners hear each change, in order. They run under the lock, and must not call back.
type Listeners struct {
	Visible func(terminalID string, now bool)
	Focused func(terminalID string, now bool)
	Editing func(messageID string, now bool)
}

// Presence is safe for concurrent use.
type Presence struct {
	listeners Listeners

	mu      sync.Mutex
	clients map[*Client]struct{}
	merged  merged
}

// merged holds the ids that any client names.
type merged struct{ visible, focused, editing map[string]bool }

// Client is one connected client's latest report.
type Client struct {
	presence *Presence
	lapse    *time.Timer

	said    api.Presence
	heardAt time.Time
}

// New returns a presence with no clients.
func New(listeners Listeners) *Presence {
	return &Presence{listeners: listeners, clients: map[*Client]struct{}{}}
}

// IsFocused reports whether the user is looking at a terminal.
func (p *Presence) IsFocused(terminalID string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.merged.focused[terminalID]
}

// Join adds a client that has said nothing yet.
func (p *Presence) Join() *Client {
	c := &Client{presence: p}
	c.lapse = time.AfterFunc(focusLapse, func() { p.change(func() {}) })
	c.lapse.Stop()
	p.change(func() { p.clients[c] = struct{}{} })
	return c
}

// Report replaces what the client last said.
func (c *Client) Report(said api.Presence) {
	c.presence.change(func() {
		c.said = said
		c.heardAt = time.Now()
	})
	c.lapse.Reset(focusLapse)
}

// Leave withdraws all that the client said.
func (c *Client) Leave() {
	c.lapse.Stop()
	c.presence.change(func() { delete(c.presence.clients, c) })
}

func (p *Presence) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	next := p.merge()
	tellDifferences(p.merged.visible, next.visible, p.listeners.Visible)
	tellDifferences(p.merged.focused, next.focused, p.listeners.Focused)
	tellDifferences(p.merged.editing, next.editing, p.listeners.Editing)
	p.merged = next
}

func (p *Presence) merge() merged {
	m := merged{visible: map[string]bool{}, focused: map[string]bool{}, editing: map[string]bool{}}
	for c := range p.clients {
		if time.Since(c.heardAt) < focusLapse {
			m.focused[c.said.Focused] = true
		}
		m.visible[c.said.Focused] = true
		for _, id := range c.said.Visible {
			m.visible[id] = true
		}
		m.editing[c.said.Editing] = true
	}
	return m
}

func tellDifferences(before, after map[string]bool, tell func(id string, isIn bool)) {
	for id := range before {
		if id != "" && !after[id] {
			tell(id, false)
		}
	}
	for id := range after {
		if id != "" && !before[id] {
			tell(id, true)
		}
	}
}

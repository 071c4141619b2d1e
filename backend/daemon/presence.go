package daemon

import (
	"slices"
	"sync"
	"time"

	"heed/backend/api"
)

// focusLapse is how long focus holds without a heartbeat: after it, the user counts as away.
const focusLapse = 2 * time.Minute

// presence merges what each client says the user is looking at, and editing.
type presence struct {
	// The listeners join before any client connects, and must not call back.
	focusChanged, visibilityChanged []func(terminalID string, now bool)
	editingChanged                  []func(messageID string, now bool)

	mu                        sync.Mutex
	viewers                   map[*viewer]struct{}
	focused, visible, editing map[string]bool
}

// viewer is one client's last word.
type viewer struct {
	api.Presence

	heard time.Time
	lapse *time.Timer
}

func (p *presence) isFocused(terminalID string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.focused[terminalID]
}

// join returns the functions by which one client reports and leaves.
func (p *presence) join() (report func(api.Presence), leave func()) {
	v := &viewer{}
	v.lapse = time.AfterFunc(focusLapse, func() { p.change(func() {}) })
	v.lapse.Stop()
	p.change(func() { p.viewers[v] = struct{}{} })
	report = func(said api.Presence) {
		p.change(func() { v.Presence, v.heard = said, time.Now() })
		v.lapse.Reset(focusLapse)
	}
	return report, func() {
		v.lapse.Stop()
		p.change(func() { delete(p.viewers, v) })
	}
}

func (p *presence) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	focused, visible, editing := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for v := range p.viewers {
		if time.Since(v.heard) < focusLapse {
			focused[v.Focused] = true
		}
		for _, id := range append(slices.Clone(v.Visible), v.Focused) {
			visible[id] = true
		}
		editing[v.Editing] = true
	}
	for _, listener := range p.visibilityChanged {
		tellDifferences(p.visible, visible, listener)
	}
	for _, listener := range p.focusChanged {
		tellDifferences(p.focused, focused, listener)
	}
	for _, listener := range p.editingChanged {
		tellDifferences(p.editing, editing, listener)
	}
	p.focused, p.visible, p.editing = focused, visible, editing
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

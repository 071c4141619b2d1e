// Package standby pauses agents that rest out of sight, and wakes them before
// anything reaches them. It must not know what a message or a window is, only
// whether one is there. While it is off it keeps no timer and reads no process.
package standby

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/status/monitor"
	"heed/backend/terminal"
)

// Subject is a terminal as standby needs it.
type Subject struct {
	ID       string
	Terminal *terminal.Terminal
	Monitor  *monitor.Monitor
	// HasMail reports whether a message waits for the agent.
	HasMail func() bool
	// Show puts the flag on the tab, or takes it off.
	Show func(standby bool)
}

// Service watches over all terminals. It is safe for concurrent use.
type Service struct {
	// after is the idle time before a pause, or 0.
	after atomic.Int64

	mu       sync.Mutex
	sleepers map[string]*sleeper
	visible  map[string]bool
}

// New returns a warden that is turned off.
func New() *Service { return &Service{sleepers: map[string]*sleeper{}, visible: map[string]bool{}} }

// SetIdleTime sets how long an agent must rest before it is paused. 0 turns standby off and wakes everything.
func (w *Service) SetIdleTime(after time.Duration) {
	if time.Duration(w.after.Swap(int64(after))) == after {
		return
	}
	w.mu.Lock()
	sleepers := slices.Collect(maps.Values(w.sleepers))
	w.mu.Unlock()
	for _, s := range sleepers {
		s.review()
	}
}

// Changed takes each change of a terminal, in order. Prompted says that the user has just submitted a prompt.
func (w *Service) Changed(subject Subject, status monitor.Status, prompted bool) {
	w.mu.Lock()
	s := w.sleepers[subject.ID]
	if s == nil && status.AgentPID != 0 {
		s = &sleeper{Subject: subject, warden: w}
		w.sleepers[subject.ID] = s
	}
	w.mu.Unlock()
	if s != nil {
		s.follow(status, prompted)
		s.review()
	}
}

// SetVisible says whether any view shows a terminal.
func (w *Service) SetVisible(id string, visible bool) {
	w.mu.Lock()
	if w.visible[id] = visible; !visible {
		delete(w.visible, id)
	}
	w.mu.Unlock()
	w.Wake(id)
}

// Wake returns once a terminal's agent runs, and starts its idle time anew.
func (w *Service) Wake(id string) {
	if w.idleTime() == 0 {
		return
	}
	w.mu.Lock()
	s := w.sleepers[id]
	w.mu.Unlock()
	if s != nil {
		s.disturb()
	}
}

// Closed wakes a terminal's processes, so that they can take their hang-up, and forgets it.
func (w *Service) Closed(id string) {
	w.mu.Lock()
	s := w.sleepers[id]
	delete(w.sleepers, id)
	w.mu.Unlock()
	if s != nil {
		s.close()
	}
}

func (w *Service) idleTime() time.Duration { return time.Duration(w.after.Load()) }

func (w *Service) isVisible(id string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.visible[id]
}

package monitor

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
	"heed/backend/sys/text"
)

// A shared server runs the hooks of every terminal, so ancestry says nothing.
// Its events count once their conversation is bound to one terminal: the only
// one with that agent, in that folder, that has just been given that prompt.

const (
	// bindPatience is how long a prompt may take to show on its screen, and bindRetry how often that is checked.
	bindPatience = 4 * time.Second
	bindRetry    = 100 * time.Millisecond
	// submitWindow is how long after Enter its prompt's hook may come.
	submitWindow = 15 * time.Second
	// promptSample is how many characters from either end of a prompt are looked for.
	promptSample = 48
	// maxWaiting bounds the events that wait for a binding.
	maxWaiting = 256
)

// sharedEvents holds the events that wait for their conversation's terminal, in order.
type sharedEvents struct {
	mu       sync.Mutex
	waiting  []waitingCall
	retrying bool
}

type waitingCall struct {
	hookCall
	since time.Time
}

func (h *Hub) routeShared(call hookCall) {
	h.shared.mu.Lock()
	defer h.shared.mu.Unlock()
	if call.Conversation == "" || len(h.shared.waiting) >= maxWaiting {
		call.drop("a shared server's event that cannot be tied to a conversation")
		return
	}
	h.shared.waiting = append(h.shared.waiting, waitingCall{call, h.clock.Now()})
	h.deliverShared()
}

// deliverShared passes on all that can be, keeping each conversation's order.
func (h *Hub) deliverShared() {
	var left []waitingCall
	for at, call := range h.shared.waiting {
		isBehind := slices.ContainsFunc(left, func(w waitingCall) bool { return w.Conversation == call.Conversation })
		if isBehind || !h.settleShared(call, h.shared.waiting[at:]) {
			left = append(left, call)
		}
	}
	if h.shared.waiting = left; len(left) > 0 && !h.shared.retrying {
		h.shared.retrying = true
		h.clock.AfterFunc(bindRetry, func() {
			h.shared.mu.Lock()
			defer h.shared.mu.Unlock()
			h.shared.retrying = false
			h.deliverShared()
		})
	}
}

// settleShared delivers or drops an event, and reports false if it must wait. An
// Open waits for the prompt behind it, since the conversation may have moved to another terminal.
func (h *Hub) settleShared(call waitingCall, queue []waitingCall) bool {
	monitors := h.running()
	bound := only(monitors, func(m *Monitor) bool { return m.holds(call.hookCall) })
	target := bound
	if call.Child == "" && (call.Step == tracker.Open || call.Step == tracker.Submit) {
		target = findPrompted(monitors, bound, call.Conversation, queue)
		if target == nil && h.clock.Now().Sub(call.since) < bindPatience {
			return false
		}
	}
	if target == nil {
		call.drop("a shared server's event, whose conversation is bound to no terminal")
		return true
	}
	if bound != nil && bound != target {
		bound.update(func(time.Time) { bound.front.conversation, bound.edited = conversation{}, true })
	}
	target.update(func(now time.Time) {
		if target.front.launch.Provider == call.provider {
			target.takeHook(call.hookCall, now)
		}
	})
	return true
}

func findPrompted(monitors []*Monitor, bound *Monitor, conversationID string, queue []waitingCall) *Monitor {
	at := slices.IndexFunc(queue, func(w waitingCall) bool {
		return w.Conversation == conversationID && w.Step == tracker.Submit && w.Child == ""
	})
	switch {
	case at < 0:
		return nil
	case bound != nil && bound.isStartingTurn():
		return bound
	}
	return only(monitors, func(m *Monitor) bool { return m.wasGiven(queue[at].hookCall) })
}

// only returns the monitor that matches, or nil unless exactly one does. Each is asked under its lock.
func only(monitors []*Monitor, matches func(*Monitor) bool) *Monitor {
	var found []*Monitor
	for _, m := range monitors {
		m.mu.Lock()
		if matches(m) {
			found = append(found, m)
		}
		m.mu.Unlock()
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func (m *Monitor) holds(call hookCall) bool {
	return m.front.launch.Provider == call.provider && m.front.conversation.id == call.Conversation
}

func (m *Monitor) isStartingTurn() bool {
	return only([]*Monitor{m}, (*Monitor).mayBePrompted) != nil
}

// mayBePrompted allows for a prompt that came on the command line or from a queue, with no Enter just before it.
func (m *Monitor) mayBePrompted() bool {
	return m.tracked.State == api.StateWorking || m.hub.clock.Now().Sub(m.front.submitAt) < submitWindow ||
		m.front.conversation.promptAt.IsZero() && m.hub.clock.Now().Sub(m.groupAt) < submitWindow
}

// wasGiven reports whether the terminal shows a prompt that no earlier event has accounted for.
func (m *Monitor) wasGiven(prompt hookCall) bool {
	front := m.front
	if front.launch.Provider != prompt.provider || !m.mayBePrompted() || front.conversation.promptAt.After(front.submitAt) {
		return false
	}
	return sameFolder(front.workingFolder(), prompt.Folder) && shows(m.term.Screen().Lines, prompt.Text)
}

func (p *program) workingFolder() string {
	if filepath.IsAbs(p.launch.Folder) {
		return p.launch.Folder
	}
	return filepath.Join(p.cwd, p.launch.Folder)
}

func sameFolder(a, b string) bool {
	realA, errA := filepath.EvalSymlinks(a)
	realB, errB := filepath.EvalSymlinks(b)
	return a == b || errA == nil && errB == nil && realA == realB
}

// shows looks for either end of a text, however the screen has wrapped it.
func shows(lines []string, prompt string) bool {
	screen, letters := text.Squeeze(strings.Join(lines, "")), []rune(text.Squeeze(prompt))
	size := min(len(letters), promptSample)
	return size > 0 && (strings.Contains(screen, string(letters[:size])) || strings.Contains(screen, string(letters[len(letters)-size:])))
}

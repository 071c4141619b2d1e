package monitor

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
	"heed/backend/sys/lookup"
	"heed/backend/sys/text"
)

// A shared server's conversation is bound to the only terminal that runs its
// agent, in its folder, and has just been given its prompt.

const (
	// submitWindow is how long after Enter its prompt's hook may come.
	submitWindow = 15 * time.Second
	// promptSample is how many characters from either end of a prompt are looked for.
	promptSample = 48
)

// deliverFirst delivers or drops the first of a conversation's events, and reports false if it must wait.
// The start of a conversation waits for the prompt behind it, since it may be resumed in another terminal.
func (h *Hub) deliverFirst(waiting []waitingCall) bool {
	call := waiting[0]
	// The published status is read without a lock, so a terminal that cannot be meant delays nothing.
	candidates := slices.DeleteFunc(h.running(), func(m *Monitor) bool {
		status := m.Status()
		return status.Agent != call.provider || status.AgentPID == 0
	})
	bound := only(candidates, func(m *Monitor) bool { return m.Status().ConversationID == call.Conversation })
	target := bound
	if call.Child == "" && (call.Step == tracker.Open || call.Step == tracker.Submit) {
		target = findPrompted(candidates, bound, waiting)
		if target == nil && h.clock.Now().Sub(call.since) < bindPatience {
			return false
		}
	}
	if target == nil {
		call.drop("a shared server's event, whose conversation is bound to no terminal")
		return true
	}
	if bound != nil && bound != target {
		bound.leaveConversation(call.Conversation)
	}
	return target.takeShared(call.hookCall)
}

// findPrompted returns the terminal that was given the first prompt among a conversation's events, or nil.
func findPrompted(candidates []*Monitor, bound *Monitor, waiting []waitingCall) *Monitor {
	at := slices.IndexFunc(waiting, func(call waitingCall) bool { return call.Step == tracker.Submit && call.Child == "" })
	switch {
	case at < 0:
		return nil
	case bound != nil && bound.isStartingTurn():
		return bound
	}
	return only(candidates, func(m *Monitor) bool { return m.wasGiven(waiting[at].hookCall) })
}

// only returns the monitor that matches, or nil unless exactly one does.
func only(monitors []*Monitor, matches func(*Monitor) bool) *Monitor {
	var found []*Monitor
	for _, m := range monitors {
		if matches(m) {
			found = append(found, m)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// takeShared applies an event. It reports false if, since the terminal was chosen,
// its agent has gone or another conversation has claimed its prompt.
func (m *Monitor) takeShared(call hookCall) (taken bool) {
	m.update(func(now time.Time) {
		isBound := m.front.conversation.id == call.Conversation
		taken = m.front.launch.Provider == call.provider && (isBound || m.awaitsPrompt(now))
		if taken {
			m.takeHook(call, now)
		}
	})
	return taken
}

func (m *Monitor) leaveConversation(id string) {
	m.update(func(time.Time) {
		if m.front.conversation.id == id {
			m.front.conversation = conversation{}
			m.dirty = true
			m.urgent = true
		}
	})
}

func (m *Monitor) isStartingTurn() (may bool) {
	m.update(func(now time.Time) { may = m.mayBePrompted(now) })
	return may
}

// wasGiven reports whether the terminal shows a prompt. It holds no lock while it reads the screen and the folders.
func (m *Monitor) wasGiven(prompt hookCall) bool {
	var awaits bool
	var folder string
	var term Terminal
	m.update(func(now time.Time) {
		awaits = m.awaitsPrompt(now)
		folder = m.front.workingFolder()
		term = m.term
	})
	return awaits && shows(term.Screen().Lines, prompt.Text) && sameFolder(folder, prompt.Folder)
}

// awaitsPrompt reports whether the agent may have been given a prompt that no event has accounted for.
func (m *Monitor) awaitsPrompt(now time.Time) bool {
	return m.mayBePrompted(now) && !m.front.conversation.promptAt.After(m.front.submitAt)
}

// mayBePrompted allows for a prompt that came on the command line or from a queue, with no Enter just before it.
func (m *Monitor) mayBePrompted(now time.Time) bool {
	followsEnter := now.Sub(m.front.submitAt) < submitWindow
	hasJustStarted := m.front.conversation.promptAt.IsZero() && now.Sub(m.groupAt) < submitWindow
	return followsEnter || hasJustStarted || m.tracked.State == api.StateWorking
}

func (p *program) workingFolder() string {
	if filepath.IsAbs(p.launch.Folder) {
		return p.launch.Folder
	}
	return filepath.Join(p.cwd, p.launch.Folder)
}

func sameFolder(a, b string) bool {
	if a == b {
		return true
	}
	realA, errA := lookup.RealPath(a)
	realB, errB := lookup.RealPath(b)
	return errA == nil && errB == nil && realA == realB
}

// shows looks for either end of a text, however the screen has wrapped it.
func shows(lines []string, prompt string) bool {
	screen := text.Squeeze(strings.Join(lines, ""))
	letters := []rune(text.Squeeze(prompt))
	size := min(len(letters), promptSample)
	start := string(letters[:size])
	end := string(letters[len(letters)-size:])
	return size > 0 && (strings.Contains(screen, start) || strings.Contains(screen, end))
}

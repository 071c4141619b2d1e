package monitor

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/lookup"
	"heed/backend/sys/text"
)

// A shared server's conversation is bound to the only terminal that runs its
// agent, in its folder, and has just been given its prompt. Where events hold
// no prompt, the latest message that the server has saved takes its place.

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
	opens := call.Child == "" && (call.Step == tracker.Open || call.Step == tracker.Submit)
	target, mayWait := bound, true
	switch {
	case call.provider.ReadsSaved() && (opens || bound == nil):
		target = h.findShowing(candidates, bound, call.hookCall)
	case opens:
		target = findPrompted(candidates, bound, waiting)
	default:
		mayWait = false
	}
	if target == nil && mayWait && h.clock.Now().Sub(call.since) < bindPatience {
		return false
	}
	// An agent whose events hold no prompt does not say either when its terminal leaves a conversation.
	if target != nil || call.provider.ReadsSaved() {
		for _, m := range candidates {
			if m != target && m.Status().ConversationID == call.Conversation {
				m.leaveConversation(call.Conversation)
			}
		}
	}
	if target == nil {
		call.drop("a shared server's event, whose conversation is bound to no terminal")
		return true
	}
	return target.takeShared(call.hookCall)
}

// findShowing returns the terminal that has just been given a prompt, and shows what the server has saved of an event's conversation.
func (h *Hub) findShowing(candidates []*Monitor, bound *Monitor, call hookCall) *Monitor {
	if bound != nil && (bound.isStartingTurn() || bound.isBetweenEvents()) {
		return bound
	}
	possible := slices.DeleteFunc(slices.Clone(candidates), func(m *Monitor) bool { return !m.mayHaveCaused(call.Event) })
	if len(possible) == 0 {
		return nil
	}
	saved, isSaved := call.provider.ReadSaved(h.processes.Environ(call.server), call.Conversation)
	found := only(possible, func(m *Monitor) bool { return isSaved && m.wasGiven(saved.Text, saved.Folder) })
	if found != nil {
		found.noteFolder(saved.Folder)
	}
	return found
}

func (m *Monitor) noteFolder(folder string) {
	m.update(func(time.Time) {
		if m.front.launch.MakesFolder {
			m.front.ownFolder = folder
		}
	})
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
	return only(candidates, func(m *Monitor) bool { return m.wasGiven(waiting[at].Text, waiting[at].Folder) })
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
	m.readPane()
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

func (m *Monitor) isBetweenEvents() (is bool) {
	m.update(func(time.Time) { is = m.front.conversation.latest.leavesTurnOpen() })
	return is
}

// mayHaveCaused leaves out a terminal whose own conversation is in a turn, since its Enter only answered a request.
func (m *Monitor) mayHaveCaused(event agent.Event) (may bool) {
	m.update(func(now time.Time) {
		may = m.awaitsPrompt(now) && !m.front.conversation.latest.leavesTurnOpen() && !event.At.Before(m.front.submitAt.Truncate(time.Millisecond))
	})
	return may
}

// wasGiven reports whether the terminal shows a prompt. It holds no lock while it reads the screen and the folders.
func (m *Monitor) wasGiven(prompt, promptFolder string) bool {
	var awaits, isElsewhere bool
	var folder string
	var term Terminal
	m.update(func(now time.Time) {
		awaits = m.awaitsPrompt(now)
		folder = m.front.workingFolder()
		isElsewhere = m.front.launch.MakesFolder && m.front.ownFolder == ""
		term = m.term
	})
	return awaits && shows(term.Screen().Lines, prompt) && sameFolder(folder, promptFolder) != isElsewhere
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
	if p.ownFolder != "" {
		return p.ownFolder
	}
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

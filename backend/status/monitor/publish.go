package monitor

import (
	"cmp"
	"reflect"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
)

// A terminal may publish changeBurst changes at once, and one each changeCost
// after that. Beyond it, changes are merged, and told flushDelay later.
const (
	changeBurst = 256
	changeCost  = 4 * time.Millisecond
	flushDelay  = 30 * time.Millisecond
)

// Status is all that is known of a terminal's program.
type Status struct {
	api.Activity
	StateSince time.Time
	Turn       int
	Outcome    api.Outcome
	// LastMessage is whole, where hooks give it.
	LastMessage string

	// Agent is the agent in front, or nil. Its PID, Argv and Cwd are known only for a local one.
	Agent     *agent.Provider
	AgentPID  int
	AgentArgv []string
	AgentCwd  string
	// ServerPID is the shared server that the agent's hooks came from, or 0.
	ServerPID int
	// Headless is set for an agent with no interface, which takes no messages.
	Headless bool
	// Remote is set behind ssh, tmux and the like.
	Remote bool
	// Relay describes what the user works through, such as "ssh prod". Without Remote, a script in front has started it.
	Relay     string
	Subagents int
	// ConversationEmpty is set until a new conversation's first prompt. Agents save none before it.
	ConversationID    string
	ConversationEmpty bool

	// Program names what is in front, and ProgramTitle is its title without status glyphs.
	Program, ProgramTitle string
	Cwd                   string
	// Running is false at a shell's prompt, and after the end.
	Running bool
	// OtherShell is set while a shell other than the terminal's own is in front: one that it started, or that took its place.
	OtherShell bool
}

// Change is a step from one Status to the next.
type Change struct {
	Status, Previous Status
	// Announce is set once for each turn end or request that the user is not watching.
	Announce api.Attention
	// Prompt is what the user just submitted. FreshConversation says that its conversation began here.
	Prompt            string
	FreshConversation bool
}

// publisher queues changes under the monitor's lock, and delivers them outside it.
type publisher struct {
	onChange  func(Change)
	published Status
	// tracked is the tracker's part of published. edited is set when the rest may have changed.
	tracked tracker.Status
	edited  bool
	// announce and prompt wait for the next change. urgent lets it pass the rate limit.
	announce api.Attention
	prompt   string
	urgent   bool
	// paidUntil runs ahead of the clock by the cost of recent changes.
	paidUntil, flushAt time.Time

	queue      []Change
	delivering bool
}

func (m *Monitor) publish(now time.Time) {
	tracked := m.tracker.Status()
	if tracked == m.tracked && !m.edited && m.announce == "" && m.prompt == "" {
		m.urgent, m.flushAt = false, time.Time{}
		return
	}
	if !m.urgent && (m.paidUntil.Sub(now) > changeBurst*changeCost || len(m.queue) >= changeBurst) {
		if !m.flushAt.After(now) {
			m.flushAt = now.Add(flushDelay)
		}
		return
	}
	change := Change{Status: m.compose(tracked), Previous: m.published, Prompt: m.prompt}
	change.FreshConversation = m.prompt != "" && m.front.conversation.fresh
	if m.announce == tracked.Attention {
		change.Announce = m.announce
	}
	m.published, m.tracked, m.flushAt = change.Status, tracked, time.Time{}
	m.edited, m.urgent, m.announce, m.prompt = false, false, "", ""
	if change.Announce == "" && change.Prompt == "" && reflect.DeepEqual(change.Status, change.Previous) {
		return
	}
	if m.paidUntil.Before(now) {
		m.paidUntil = now
	}
	m.paidUntil, m.queue = m.paidUntil.Add(changeCost), append(m.queue, change)
}

func (m *Monitor) compose(tracked tracker.Status) Status {
	front := m.front
	status := Status{
		Activity: tracked.Activity, StateSince: tracked.StateSince, Turn: tracked.Turn, Outcome: tracked.Outcome,
		LastMessage: tracked.LastMessage, Subagents: tracked.Subagents,
		Agent: front.agent, Remote: front.trackedKind() == tracker.Relay,
		ConversationID: front.conversation.id, ConversationEmpty: front.conversation.fresh && front.conversation.promptAt.IsZero(),
		Program: front.name, ProgramTitle: front.title, Cwd: m.cwd,
		Running:    m.term != nil && !m.exited && (front.kind != tracker.Prompt || !m.rootIsShell),
		OtherShell: m.term != nil && !m.exited && front.kind == tracker.Prompt && !front.isOwnShell,
	}
	if status.Relay = front.relay; status.Remote {
		status.Relay = cmp.Or(front.relay, front.name)
	}
	if front.isLocalAgent() {
		status.AgentPID, status.AgentArgv, status.AgentCwd = front.pid, front.argv, front.cwd
		status.ServerPID, status.Headless = front.server, front.launch.Headless
	} else if shell := m.programs[front.parent]; shell != nil && !status.Remote {
		status.ProgramTitle = cmp.Or(front.title, shell.title)
	}
	return status
}

// deliverAndUnlock lets one goroutine at a time empty the queue, so that changes
// arrive in order and onChange may call back in.
func (m *Monitor) deliverAndUnlock() {
	defer m.mu.Unlock()
	if m.delivering {
		return
	}
	m.delivering = true
	for len(m.queue) > 0 {
		changes := m.queue
		m.queue = nil
		m.mu.Unlock()
		for _, change := range changes {
			m.onChange(change)
		}
		m.mu.Lock()
	}
	m.delivering = false
}

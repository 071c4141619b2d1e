package monitor

import (
	"fmt"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
)

// hookCall is one hook event on its way to a terminal.
type hookCall struct {
	agent.Event
	// name is how heed explain shows it.
	name string
	// provider is the agent that ran the hook. borrowed is set if the hook was installed for another.
	provider *agent.Provider
	borrowed bool
	// server is the shared server that ran the hook, or 0.
	server int
	// claimed is the terminal that the sender's environment names, or nil. It is only told of drops.
	claimed *Monitor
}

// Hook takes an agent's hook event. The event belongs to the sender's nearest
// agent, whatever terminal its environment names, so the sender must still be alive.
func (h *Hub) Hook(terminalID, agentID, event string, payload []byte, senderPID int) {
	call := hookCall{name: agentID + " " + event, claimed: h.named(terminalID)}
	home, lineage := h.home(h.processes.Lineage(senderPID))
	launch, above := nearestAgent(lineage)
	if home != nil && !launch.Server {
		call.claimed = home
	}
	if call.provider = launch.Provider; call.provider == nil {
		call.drop("no known agent ran this hook")
		return
	}
	var meaningful bool
	call.Event, meaningful = call.provider.ReadEvent(event, payload)
	call.borrowed = call.provider.ID != agentID
	switch {
	case call.borrowed && !call.provider.Borrows(agentID):
		call.drop(call.provider.Name + " ran another agent's hook")
	case !meaningful:
		call.drop("the event says nothing of the state")
	case launch.Server:
		call.server = above[0].PID
		h.routeShared(call)
	case home == nil:
		call.drop("its agent runs in none of Heed's terminals, or inside a multiplexer")
	default:
		home.update(func(now time.Time) { home.takeLocal(call, above, now) })
	}
}

func (call hookCall) drop(reason string) {
	if m := call.claimed; m != nil {
		m.update(func(now time.Time) { m.trail.drop(now, api.SourceHook, call.name, reason) })
	}
}

// nearestAgent returns the first agent in a lineage, and the lineage from that process up.
func nearestAgent(lineage []process.Info) (agent.Launch, []process.Info) {
	for at, info := range lineage {
		if launch, ok := agent.Identify(info.Argv, info.Executable); ok {
			return launch, lineage[at:]
		}
	}
	return agent.Launch{}, nil
}

func (m *Monitor) takeLocal(call hookCall, lineage []process.Info, now time.Time) {
	m.refresh(0, now)
	if !m.front.isOrLaunched(lineage) {
		m.trail.drop(now, api.SourceHook, call.name, fmt.Sprintf("its agent (%d) is not the program in front", lineage[0].PID))
		return
	}
	m.takeHook(call, now)
}

// isOrLaunched reports whether a lineage starts with this agent. Many agents are a
// launcher and its child, in one process group; a run nested in a tool is
// headless, or in a group of its own.
func (p *program) isOrLaunched(lineage []process.Info) bool {
	within, isBelow := upTo(lineage, p.pid)
	if !isBelow || !p.isLocalAgent() {
		return false
	}
	for _, info := range within[:len(within)-1] {
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		if info.Group != p.group || isAgent && (launch.Provider != p.agent || launch.Headless != p.launch.Headless) {
			return false
		}
	}
	return true
}

// takeHook applies an event that is known to be the front agent's.
func (m *Monitor) takeHook(call hookCall, now time.Time) {
	front := m.front
	if call.borrowed && front.ownHooks {
		m.trail.drop(now, api.SourceHook, call.name, front.agent.Name+" reports through its own hooks")
		return
	}
	front.ownHooks = front.ownHooks || !call.borrowed
	if front.server != call.server {
		front.server, m.edited = call.server, true
	}
	if call.Child == "" {
		m.followConversation(call.Event, now)
	}
	m.apply(call.Event.Event, api.SourceHook, call.name, now)
}

func (m *Monitor) followConversation(event agent.Event, now time.Time) {
	current := &m.front.conversation
	names := event.Step == tracker.Open || event.Step == tracker.Submit || current.id == ""
	if names && event.Conversation != "" && event.Conversation != current.id {
		*current, m.edited = conversation{id: event.Conversation, fresh: event.Fresh}, true
	}
	if event.Step == tracker.Submit {
		current.promptAt, m.prompt, m.edited, m.urgent = now, event.Text, true, true
	}
	if names {
		m.followCwd()
	}
}

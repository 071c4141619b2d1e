package monitor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
	"heed/backend/sys/shell"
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
	// isLate is set if the sender has gone.
	isLate bool
	// logTo is the terminal whose signal log shows the event if it is dropped, or nil.
	logTo *Monitor
}

// Hook takes an agent's hook event. The event belongs to the sender's nearest agent, whatever terminal its environment names.
func (h *Hub) Hook(terminalID, agentID, event string, payload []byte, sender Sender) {
	call := hookCall{name: agentID + " " + event, logTo: h.named(terminalID)}
	lineage := h.processes.Lineage(sender.PID)
	_, err := h.processes.Inspect(sender.PID)
	m, lineage := h.terminalOf(lineage)
	launch, above := nearestAgent(lineage)
	if err != nil && len(sender.Ancestors) > 0 {
		call.isLate = true
		m = cmp.Or(h.paneOf(sender.Ancestors), call.logTo) // which takes it only if its agent is among the ancestors
		launch, above = nearestAgent(sender.Ancestors)
	}
	if m != nil && !launch.Server {
		call.logTo = m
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
	case m == nil:
		call.drop("its agent runs in none of Heed's terminals, or inside a multiplexer that Heed cannot ask")
	default:
		m.readPane()
		m.update(func(now time.Time) { m.takeLocal(call, above, now) })
		m.awaitDelivery()
	}
}

func (call hookCall) drop(reason string) {
	if m := call.logTo; m != nil {
		m.update(func(now time.Time) { m.signals.drop(now, api.SourceHook, call.name, reason) })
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
	m.refreshFront(0, now)
	agentPID := lineage[0].PID
	switch {
	case call.isLate:
		lineage = m.front.recognise(lineage)
	case m.session != 0 && !isInTurn(m.tracked.State) && !m.front.ranHook(lineage) && m.followsJobs():
		m.scanFor(lineage, m.group, now) // an editor can hold several agents, and the tab follows the one that works
	}
	if !m.front.ranHook(lineage) {
		m.signals.drop(now, api.SourceHook, call.name, fmt.Sprintf("its agent (%d) is not the program in front", agentPID))
		return
	}
	m.takeHook(call, now)
}

// ranHook reports whether the agent that a lineage starts with is this one. Many agents
// are a launcher and its child, in one process group. Another agent that this one runs
// as a tool is told apart by being headless, or in a group of its own.
func (p *program) ranHook(lineage []process.Info) bool {
	within, isBelow := upTo(lineage, p.pid)
	if !isBelow || !p.isLocalAgent() {
		return false
	}
	// A shell script with the agent's name only launches it, perhaps in a sandbox with a session of its own.
	group, isInLauncher := p.group, isShellScript(within[len(within)-1])
	for _, info := range slices.Backward(within[:len(within)-1]) {
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		isSameAgent := launch.Provider == p.agent && launch.Headless == p.launch.Headless
		if isInLauncher {
			group, isInLauncher = info.Group, !isAgent || isShellScript(info)
		}
		if info.Group != group || isAgent && !isSameAgent {
			return false
		}
	}
	return true
}

func isShellScript(info process.Info) bool {
	return agent.ProgramIndex(info.Argv) > 0 && shell.Is(info.Argv[0])
}

// takeHook applies an event that is known to be the front agent's.
func (m *Monitor) takeHook(call hookCall, now time.Time) {
	front := m.front
	m.memo.hasNews = true
	if call.borrowed && front.ownHooks {
		m.signals.drop(now, api.SourceHook, call.name, front.agent.Name+" reports through its own hooks")
		return
	}
	front.ownHooks = front.ownHooks || !call.borrowed
	if front.server != call.server {
		front.server = call.server
		m.dirty = true
	}
	if call.Child == "" {
		m.followConversation(call.Event, now)
		if !front.conversation.latest.take(call.Event) {
			m.signals.drop(now, api.SourceHook, call.name, "a later event has overtaken it")
			return
		}
		if call.Step == tracker.Finish || call.Step == tracker.Fail {
			m.reply, m.urgent = call.Text, true
		}
	}
	m.apply(call.Event.Event, api.SourceHook, call.name, now)
}

func (m *Monitor) followConversation(event agent.Event, now time.Time) {
	current := &m.front.conversation
	namesConversation := event.Step == tracker.Open || event.Step == tracker.Submit || current.id == ""
	if namesConversation && event.Conversation != "" && event.Conversation != current.id {
		*current = conversation{id: event.Conversation, fresh: event.Fresh}
		m.dirty = true
		m.urgent = true // a shared server's next event looks for it in the published status
	}
	if event.Step == tracker.Submit {
		current.promptAt = now
		m.front.ownFolder = cmp.Or(event.OwnFolder, m.front.ownFolder)
		m.prompt = event.Text
		m.dirty = true
		m.urgent = true
	}
	if namesConversation {
		m.followCwd()
	}
}

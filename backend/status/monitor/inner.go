package monitor

import (
	"slices"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
)

// A job can hold further sessions: script and shell wrappers run a shell on a pty of their
// own, an editor runs its terminals so, and a sandbox may start a session with no pty.
// The program that holds one is its keeper.

// job is a process group that has a terminal.
type job struct {
	// above holds the ancestors within Heed's terminal, outermost first, and members has the leader first.
	above, members []process.Info
	// session is the leader of the inner session that the job is in, or 0, and within names the outermost keeper.
	session int
	within  string
}

func (j job) leader() process.Info { return j.members[0] }

// innermost returns the job that a job in front stands for: one with an agent, however deep, or whatever
// runs behind a wrapper, or else an editor's tmux.
// Of several agents it prefers the one in lineage, and then the one that is in front.
func (m *Monitor) innermost(outer job, lineage []process.Info) job {
	if _, _, holdsAgent := m.agentIn(outer); holdsAgent {
		return outer
	}
	var withAgent []job
	withoutAgent := outer
	for _, keeper := range outer.members {
		sessions := m.sessionsOf(keeper)
		for _, leader := range sessions {
			inner := m.jobIn(leader, keeper, outer)
			if len(inner.members) == 0 {
				continue
			}
			inner = m.innermost(inner, lineage)
			if len(sessions) == 1 && leader.FrontGroup > 0 && m.isWrapper(keeper) {
				return inner
			}
			if m.holdsAgentAtTerminal(inner) {
				withAgent = append(withAgent, inner)
			} else if isViewer(keeper) && m.showsTmux(inner.members) {
				withoutAgent = inner
			}
		}
	}
	if len(withAgent) == 0 {
		return withoutAgent
	}
	for _, preferred := range [][]process.Info{lineage, {{PID: m.front.pid}}} {
		for _, inner := range withAgent {
			info, _, _ := m.agentIn(inner)
			if _, isPreferred := upTo(preferred, info.PID); isPreferred {
				return inner
			}
		}
	}
	return withAgent[0]
}

// sessionsOf lists the leaders of the sessions that a process keeps. Those that a shell starts run in its background.
func (m *Monitor) sessionsOf(keeper process.Info) []process.Info {
	if agent.IsInteractiveShell(keeper.Argv) {
		return nil
	}
	return slices.DeleteFunc(m.hub.processes.Children(keeper.PID), func(child process.Info) bool { return child.Session != child.PID })
}

func (m *Monitor) jobIn(session, keeper process.Info, outer job) job {
	inner := m.readJob(session.PID, frontGroupOf(session))
	inner.session = session.PID
	if inner.within = outer.within; inner.within == "" {
		inner.within = programName(keeper)
	}
	return inner
}

// frontGroupOf returns the group that has a session's keyboard. One with no pty has no job control either.
func frontGroupOf(session process.Info) int {
	if session.FrontGroup > 0 {
		return session.FrontGroup
	}
	return session.Group
}

// isWrapper recognises a keeper that shows nothing but its one inner terminal: script,
// or whatever a start-up file has put in the place of the terminal's shell.
func (m *Monitor) isWrapper(keeper process.Info) bool {
	return isOneOf("script", keeper) || keeper.PID == m.root && m.rootIsShell && !isViewer(keeper) && !isRelay(keeper)
}

// holdsAgentAtTerminal leaves out an agent that its keeper uses as a tool, or talks to through pipes.
func (m *Monitor) holdsAgentAtTerminal(j job) bool {
	info, launch, found := m.agentIn(j)
	return found && !launch.Headless && (info.FrontGroup > 0 || m.hub.processes.ReadsTerminal(info.PID))
}

// hasInnerJobChanged reports whether another job has taken the inner terminal that the program in front is in.
func (m *Monitor) hasInnerJobChanged() bool {
	if m.session == 0 {
		return false
	}
	session, err := m.hub.processes.Inspect(m.session)
	return err != nil || frontGroupOf(session) != m.innerGroup
}

// isCutOff reports whether an agent is cut off from the terminal. It dies of that, but a moment after its keeper.
func (m *Monitor) isCutOff(p *program) bool {
	if !p.isLocalAgent() || p.within == "" {
		return false
	}
	_, isInTerminal := upTo(m.hub.processes.Lineage(p.pid), m.root)
	return !isInTerminal
}

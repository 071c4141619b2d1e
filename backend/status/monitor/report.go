package monitor

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
	"heed/backend/sys/shell"
)

// Report takes the state that a script gives with `heed report` or by HTTP. It holds for as
// long as the program that ran the sender lives. A senderPID of 0 means that the sender is not known.
func (m *Monitor) Report(state api.PlainState, senderPID int) {
	lineage := m.hub.processes.Lineage(senderPID)
	if owner, _ := m.hub.terminalOf(lineage); owner != nil && owner.pane != nil {
		m = owner // whatever terminal started tmux
	}
	m.update(func(now time.Time) {
		m.refreshFront(0, now)
		name := "report " + string(state)
		author, dropped := m.reporter(lineage)
		if author == nil {
			m.signals.drop(now, api.SourceHook, name, dropped)
			return
		}
		m.setPaused(author, false, now)
		m.apply(tracker.Plain{From: author.pid, State: state}, api.SourceHook, name, now)
	})
	m.awaitDelivery()
}

// reporter returns the program that a report speaks for, or why there is none.
func (m *Monitor) reporter(lineage []process.Info) (*program, string) {
	if m.exited {
		return nil, "the terminal's program has exited"
	}
	if len(lineage) == 0 {
		if shell := m.programs[m.front.parent]; shell != nil && isHTTPClient(m.front.name) {
			return shell, ""
		}
		return m.front, ""
	}
	within, inTerminal := upTo(lineage, m.root)
	switch {
	case !inTerminal && slices.ContainsFunc(lineage, isMultiplexer):
		return nil, "the sender runs inside a multiplexer, and no terminal is known to show it"
	case m.front.isLocalAgent() && slices.ContainsFunc(within, func(info process.Info) bool { return info.PID == m.front.pid }):
		return m.front, ""
	}
	return m.programFor(caller(within)), ""
}

// isHTTPClient recognises a program that only carries its caller's report to the URL.
func isHTTPClient(name string) bool {
	return slices.Contains([]string{"curl", "wget", "http", "xh"}, name)
}

// caller returns who ran the sender. A program that runs a command does so through sh -c, which is no caller.
func caller(lineage []process.Info) process.Info {
	callers := lineage[min(1, len(lineage)-1):]
	if len(callers) > 1 && isCommandShell(callers[0]) && len(callers[1].Argv) > 0 && !shell.Is(callers[1].Argv[0]) {
		return callers[1]
	}
	return callers[0]
}

func isCommandShell(info process.Info) bool {
	return agent.ProgramIndex(info.Argv) == 0 && shell.Is(info.Argv[0]) && !agent.IsInteractiveShell(info.Argv)
}

// upTo cuts a lineage after a process, and reports whether it holds that process.
func upTo(lineage []process.Info, pid int) ([]process.Info, bool) {
	if at := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == pid }); at >= 0 {
		return lineage[:at+1], true
	}
	return lineage, false
}

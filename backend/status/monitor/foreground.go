package monitor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
)

// The foreground can only change after a key, output or an exit. Each of them
// is followed by a few probes, probeDelay later and then at growing gaps up to
// lastProbeGap, so that an idle terminal costs nothing.
const (
	probeDelay   = 40 * time.Millisecond
	probeBackoff = 5
	lastProbeGap = time.Second
	// settledAge is when a job has started all that says what it is. From then on it is scanned once in lastProbeGap.
	settledAge = 2 * time.Second
)

// jobs is what the monitor knows of the terminal's processes.
type jobs struct {
	root                         int
	rootIsShell, exited, standby bool
	// programs holds the live ones, by pid. front is never nil.
	programs map[int]*program
	front    *program
	cwd      string

	// group has been in front since groupAt, and was last scanned at scannedAt.
	group              int
	groupAt, scannedAt time.Time
	probeAt            time.Time
	probeGap           time.Duration
}

func (m *Monitor) stir(now time.Time) {
	if m.probeAt.IsZero() || m.probeAt.Sub(now) > probeDelay {
		m.probeAt = now.Add(probeDelay)
	}
	m.probeGap = probeDelay
}

func (m *Monitor) probe(now time.Time) {
	if m.probeAt.IsZero() || now.Before(m.probeAt) {
		return
	}
	m.probeAt = time.Time{}
	if m.probeGap < lastProbeGap {
		m.probeGap *= probeBackoff
		m.probeAt = now.Add(m.probeGap)
	}
	if m.front.kind == tracker.Prompt {
		m.refresh(0, now)
	} else {
		m.refresh(lastProbeGap, now)
	}
}

// catchUp makes sure that the right program is in front before something is put down to it.
func (m *Monitor) catchUp(now time.Time) { m.refresh(probeDelay, now) }

// refresh scans if the foreground group has changed, or if it holds no known
// agent and the last scan is too old. Any scan of a job that is still starting is.
func (m *Monitor) refresh(maxAge time.Duration, now time.Time) {
	if m.term == nil || m.exited || m.standby {
		return
	}
	isStale := now.Sub(m.scannedAt) >= maxAge || now.Sub(m.groupAt) < settledAge
	if m.term.ForegroundGroup() != m.group || isStale && !m.front.isLocalAgent() {
		m.scan(now)
	}
}

func (m *Monitor) scan(now time.Time) {
	group := m.term.ForegroundGroup()
	above, members := m.readJob(group)
	if len(members) == 0 {
		// The job is over, and the shell is about to take the terminal back.
		above, members = m.readJob(m.root)
	}
	if group != m.group {
		m.group, m.groupAt = group, now
	}
	m.scannedAt = now
	// A process in the middle of an exec, or of its exit, shows no arguments.
	if len(members) == 0 || len(members[0].Argv) == 0 && members[0].PID == m.front.pid {
		return
	}
	before := m.front.asFront()
	next := m.identify(above, members)
	if next != m.front {
		m.checkPrograms(now)
		m.front, next.paused, m.edited = next, false, true
	}
	if next.asFront() != before {
		m.announceFront(now)
	}
	m.followCwd()
}

func (m *Monitor) announceFront(now time.Time) {
	m.edited = true
	m.apply(m.front.asFront(), api.SourceProcess, fmt.Sprintf("%s (%d) is in front", m.front.asFront().Name, m.front.pid), now)
}

// readJob returns a process group's members, and their ancestors within the terminal, outermost first.
func (m *Monitor) readJob(group int) (above, members []process.Info) {
	if group == m.root {
		return nil, m.hub.processes.Job(m.root, group)
	}
	lineage := m.hub.processes.Lineage(group)
	rootAt := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == m.root })
	if rootAt < 0 {
		return nil, m.hub.processes.Job(m.root, group)
	}
	above = lineage[1 : rootAt+1]
	slices.Reverse(above)
	return above, m.hub.processes.Job(lineage[0].Parent, group)
}

// identify picks the program that a job stands for: its outermost agent, or else its leader.
func (m *Monitor) identify(above, members []process.Info) *program {
	leader := members[0]
	for _, info := range slices.Concat(above, members) {
		if known := m.programs[info.PID]; known != nil && known.isLocalAgent() {
			if known.kind == tracker.Agent { // a relay may have had the guard while it was suspended
				m.term.ResetModesAfter(known.group)
			}
			return known
		}
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		// A program that the user talks to, and that runs a headless agent, uses it as a tool.
		isTool := launch.Headless && info.PID != leader.PID && m.front.pid == leader.PID && !m.front.submitAt.IsZero()
		if isAgent && !launch.Server && !isTool {
			return m.admitAgent(info, launch)
		}
	}
	p := m.admit(leader)
	p.name = programName(leader)
	// A subshell, and a command just before its exec, have their shell's arguments.
	isFork := len(above) > 0 && slices.Equal(above[len(above)-1].Argv, leader.Argv)
	// An exec keeps the process id, and changes the arguments.
	isOwnShell := leader.PID == m.root && m.rootIsShell && slices.Equal(leader.Argv, m.term.Argv())
	if relay := m.followRelay(leader, members); relay != p.relay || isOwnShell != p.isOwnShell {
		p.relay, p.isOwnShell, m.edited = relay, isOwnShell, true
	}
	switch {
	case isRelay(leader):
		p.kind = tracker.Relay
	case isOwnShell, agent.IsInteractiveShell(leader.Argv) && !isFork:
		p.kind = tracker.Prompt
	case slices.ContainsFunc(members, isViewer):
		p.kind = tracker.Viewer
	default:
		p.kind = tracker.Command
	}
	return p
}

func (m *Monitor) admitAgent(info process.Info, launch agent.Launch) *program {
	p := m.admit(info)
	p.agent, p.launch, p.argv, p.name, p.title = launch.Provider, launch, info.Argv, launch.Provider.Command, ""
	p.kind, p.conversation = tracker.Command, conversation{id: launch.Conversation}
	if !launch.Headless {
		p.kind = tracker.Agent
		m.term.ResetModesAfter(info.Group)
	}
	return p
}

// admit returns a process's program, and sees to it that its exit is noticed.
// The root's exit comes from the terminal, with its code and after its output.
func (m *Monitor) admit(info process.Info) *program {
	if p := m.programs[info.PID]; p != nil {
		return p
	}
	p := &program{pid: info.PID, parent: info.Parent, group: info.Group, name: programName(info), kind: tracker.Command}
	if p.pid != m.root {
		p.stopWatching = m.hub.processes.OnExit(p.pid, func() { m.update(func(now time.Time) { m.noteExit(p, now) }) })
	}
	m.programs[p.pid] = p
	return p
}

func (m *Monitor) noteExit(p *program, now time.Time) {
	if m.programs[p.pid] != p {
		return
	}
	m.dismiss(p, now)
	if p == m.front {
		m.scan(now)
		m.stir(now)
	}
}

func (m *Monitor) dismiss(p *program, now time.Time) {
	p.stopWatching()
	delete(m.programs, p.pid)
	m.apply(tracker.Exit{PID: p.pid}, api.SourceProcess, fmt.Sprintf("%s (%d) exited", p.name, p.pid), now)
}

// checkPrograms finds out why the front changed, before the tracker hears that it did.
func (m *Monitor) checkPrograms(now time.Time) {
	for _, p := range m.programs {
		info, err := m.hub.processes.Inspect(p.pid)
		switch {
		case p.pid == m.root:
		case errors.Is(err, process.ErrGone) || err == nil && p.isLocalAgent() && len(info.Argv) == 0:
			m.dismiss(p, now)
		case err == nil:
			m.setPaused(p, info.Stopped, now)
		}
	}
}

func (m *Monitor) setPaused(p *program, paused bool, now time.Time) {
	if p.paused == paused {
		return
	}
	p.paused = paused
	how := "continues"
	if paused {
		how = "is suspended"
	}
	m.apply(tracker.Pause{PID: p.pid, Paused: paused}, api.SourceProcess, fmt.Sprintf("%s (%d) %s", p.name, p.pid, how), now)
}

// followCwd takes an agent's folder, or else the shell's: a command's own moves are not the user's.
func (m *Monitor) followCwd() {
	pid := m.front.pid
	if shell := m.programs[m.front.parent]; shell != nil && m.front.kind != tracker.Prompt && !m.front.isLocalAgent() {
		pid = shell.pid
	}
	if folder, err := m.hub.processes.Cwd(pid); err == nil && (folder != m.cwd || folder != m.front.cwd) {
		m.cwd, m.front.cwd, m.edited = folder, folder, true
	}
}

// release stops all watching of processes.
func (m *Monitor) release() {
	for _, p := range m.programs {
		if p.stopWatching != nil {
			p.stopWatching()
		}
	}
	clear(m.programs)
	m.probeAt = time.Time{}
}

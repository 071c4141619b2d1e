package monitor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
)

// jobs is what the monitor knows of the terminal's processes. A job is one process
// group, such as a pipeline, and the job "in front" is the one that has the keyboard.
type jobs struct {
	// root is the terminal's first process, and exited is set once it has ended.
	root        int
	rootIsShell bool
	exited      bool
	standby     bool
	// awaitsLastWords keeps an agent in front that ended while no daemon ran, until what it said meanwhile has been taken.
	awaitsLastWords bool
	// programs holds the live ones, by pid.
	programs map[int]*program
	// front is never nil.
	front *program
	cwd   string
	// tmux is the tmux client in front, or nil. paneChangedAt is when the status last turned to another pane, or from one.
	tmux          *tmuxClient
	paneChangedAt time.Time

	// group has been in front since groupAt, and was last scanned at scannedAt.
	group              int
	groupAt, scannedAt time.Time
	// session leads the inner session that front is in, or is 0, and innerGroup has its keyboard.
	session, innerGroup int
	probeAt             time.Time
	probeGap            time.Duration
}

// scan reads the processes of the group that has the terminal, and tells the tracker of any new program in front.
func (m *Monitor) scan(group int, now time.Time) { m.scanFor(nil, group, now) }

// scanFor is scan that, of several agents in inner terminals, takes the one in a lineage.
func (m *Monitor) scanFor(lineage []process.Info, group int, now time.Time) {
	inFront := m.readJob(m.root, group)
	if group != m.group {
		m.group = group
		m.groupAt = now
	}
	m.scannedAt = now
	if len(inFront.members) == 0 {
		return
	}
	inFront = m.innermost(inFront, lineage)
	if inFront.session != 0 && inFront.leader().Group != m.innerGroup {
		m.groupAt = now
	}
	m.session, m.innerGroup = inFront.session, inFront.leader().Group
	// A process in the middle of an exec, or of its exit, shows no arguments.
	if leader := inFront.leader(); leader.PID == m.front.pid && len(leader.Argv) == 0 {
		return
	}
	before := m.front.asFront()
	next := m.identify(inFront)
	next.within = inFront.within
	if next != m.front {
		m.leaveTmux(now)
		m.checkPrograms(next, now)
		next.paused = false
		m.front = next
		m.dirty = true
	}
	if next.asFront() != before {
		m.tellFront(now)
	}
	m.followTmux(inFront.members, now)
	m.followCwd()
}

func (m *Monitor) tellFront(now time.Time) {
	m.dirty = true
	m.apply(m.front.asFront(), api.SourceProcess, fmt.Sprintf("%s (%d) is in front", m.front.asFront().Name, m.front.pid), now)
}

// readJob reads a process group of the session that a process leads.
func (m *Monitor) readJob(session, group int) job {
	if found := m.readGroup(session, group); len(found.members) > 0 {
		return found
	}
	// The job is over, and the shell is about to take the terminal back.
	return m.readGroup(session, session)
}

func (m *Monitor) readGroup(session, group int) job {
	if group == m.root {
		return job{members: m.hub.processes.Job(m.root, group)}
	}
	lineage, isInTerminal := upTo(m.hub.processes.Lineage(group), m.root)
	if !isInTerminal {
		return job{members: m.hub.processes.Job(session, group)}
	}
	above := lineage[1:]
	slices.Reverse(above)
	return job{above: above, members: m.hub.processes.Job(lineage[0].Parent, group)}
}

// identify picks the program that a job stands for: its outermost agent, or else its leader.
func (m *Monitor) identify(j job) *program {
	info, launch, holdsAgent := m.agentIn(j)
	known := m.programs[info.PID]
	switch {
	case !holdsAgent:
		return m.leaderProgramFor(j.above, j.members)
	case known == nil || !known.isLocalAgent():
		return m.agentProgramFor(info, launch)
	case known.kind == tracker.Agent:
		// While the agent was suspended, the terminal may have been told to watch a relay's modes instead.
		m.term.ResetModesAfter(known.group)
	}
	return known
}

// agentIn finds a job's outermost agent. One that has given its terminal to tmux, as claude --tmux does, only launches another.
// If it has reported anything, it is the agent itself, and tmux is only its editor.
func (m *Monitor) agentIn(j job) (process.Info, agent.Launch, bool) {
	hasSpoken := func(info process.Info) bool { return m.programs[info.PID].hasSpoken() }
	if m.showsTmux(j.members) && !slices.ContainsFunc(j.members, hasSpoken) {
		return process.Info{}, agent.Launch{}, false
	}
	leaderTookLine := m.front.pid == j.leader().PID && !m.front.submitAt.IsZero()
	for _, info := range slices.Concat(j.above, j.members) {
		if known := m.programs[info.PID]; known != nil && known.isLocalAgent() {
			return info, known.launch, true
		}
		launch, isAgent := agent.Identify(info.Argv, info.Executable)
		// A program that the user talks to, and that runs a headless agent, uses it as a tool.
		isTool := launch.Headless && info.PID != j.leader().PID && leaderTookLine
		if isAgent && !launch.Server && !isTool {
			return info, launch, true
		}
	}
	return process.Info{}, agent.Launch{}, false
}

// leaderProgramFor describes a job that holds no agent.
func (m *Monitor) leaderProgramFor(above, members []process.Info) *program {
	leader := members[0]
	p := m.programFor(leader)
	if p.isLocalAgent() { // until it started tmux
		p.agent, p.launch, p.argv, p.conversation = nil, agent.Launch{}, nil, conversation{}
	}
	p.name = programName(leader)
	// A subshell, and a command just before its exec, have their shell's arguments.
	isFork := len(above) > 0 && slices.Equal(above[len(above)-1].Argv, leader.Argv)
	// An exec keeps the process id, and changes the arguments.
	isOwnShell := leader.PID == m.root && m.rootIsShell &&
		(slices.Equal(leader.Argv, m.term.Argv()) || loginenv.IsHeir(leader, m.hub.processes.Environ))
	if relay := m.followRelay(leader, members); relay != p.relay || isOwnShell != p.isOwnShell {
		p.relay = relay
		p.isOwnShell = isOwnShell
		m.dirty = true
	}
	switch {
	case isRelay(leader):
		p.kind = tracker.Relay
	case isOwnShell, agent.IsInteractiveShell(leader.Argv) && !isFork:
		p.kind = tracker.Shell
	case slices.ContainsFunc(members, isViewer):
		p.kind = tracker.Viewer
	default:
		p.kind = tracker.Command
	}
	return p
}

func (m *Monitor) agentProgramFor(info process.Info, launch agent.Launch) *program {
	p := m.programFor(info)
	p.agent = launch.Provider
	p.launch = launch
	p.argv = info.Argv
	p.name = launch.Provider.Command
	p.title, p.relay = "", ""
	p.conversation = conversation{id: launch.Conversation}
	p.kind = tracker.Command
	if !launch.Headless {
		p.kind = tracker.Agent
		m.term.ResetModesAfter(info.Group)
	}
	return p
}

// programFor returns a process's program, and sees to it that its exit is noticed.
// The root's exit comes from the terminal, with its code and after its output.
func (m *Monitor) programFor(info process.Info) *program {
	if p := m.programs[info.PID]; p != nil {
		return p
	}
	p := &program{pid: info.PID, birth: info.Birth, parent: info.Parent, group: info.Group, name: programName(info), kind: tracker.Command}
	if p.pid != m.root {
		m.watch(p)
	}
	m.programs[p.pid] = p
	return p
}

func (m *Monitor) watch(p *program) {
	p.stopWatching = m.hub.processes.OnExit(p.pid, func() { m.update(func(now time.Time) { m.noteExit(p, now) }) })
}

func (p *program) unwatch() {
	if p.stopWatching != nil {
		p.stopWatching()
	}
}

func (m *Monitor) noteExit(p *program, now time.Time) {
	if m.programs[p.pid] != p {
		return
	}
	m.forgetProgram(p, now)
	if p == m.front {
		m.scan(m.term.ForegroundGroup(), now)
		m.scheduleProbe(now)
	}
}

func (m *Monitor) forgetProgram(p *program, now time.Time) {
	p.unwatch()
	delete(m.programs, p.pid)
	m.apply(tracker.Exit{PID: p.pid}, api.SourceProcess, fmt.Sprintf("%s (%d) exited", p.name, p.pid), now)
}

// checkPrograms tells the tracker of exits and suspensions, which it must hear of before the new program in front.
// The exit of next is left to its watch, which has the terminal scanned again.
func (m *Monitor) checkPrograms(next *program, now time.Time) {
	for _, p := range m.programs {
		info, err := m.hub.processes.Inspect(p.pid)
		isExiting := err == nil && p.isLocalAgent() && len(info.Argv) == 0
		switch {
		case p.pid == m.root:
		case p != next && (errors.Is(err, process.ErrGone) || isExiting || m.isCutOff(p)):
			m.forgetProgram(p, now)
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
	if shell := m.programs[m.front.parent]; shell != nil && m.front.kind != tracker.Shell && !m.front.isLocalAgent() {
		pid = shell.pid
	}
	if folder, err := m.hub.processes.Cwd(pid); err == nil && (folder != m.cwd || folder != m.front.cwd) {
		m.cwd = folder
		m.front.cwd = folder
		m.dirty = true
	}
}

// forgetPrograms stops all watching of processes.
func (m *Monitor) forgetPrograms() {
	for _, p := range m.programs {
		p.unwatch()
	}
	clear(m.programs)
	m.probeAt = time.Time{}
	if m.tmux != nil {
		m.tmux.server.leave(m.tmux)
		m.tmux = nil
	}
}

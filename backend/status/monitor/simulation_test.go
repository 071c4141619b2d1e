package monitor

import (
	"maps"
	"slices"
	"sync"
	"time"

	"heed/backend/sys/process"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// fakeClock stands still until it is advanced, and runs timers on the goroutine that advances it.
type fakeClock struct {
	mu     sync.Mutex
	now    time.Time
	timers []*fakeTimer
}

type fakeTimer struct {
	at   time.Time
	fire func()
}

func (c *fakeClock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *fakeClock) AfterFunc(delay time.Duration, f func()) func() {
	c.mu.Lock()
	defer c.mu.Unlock()
	timer := &fakeTimer{c.now.Add(max(delay, 0)), f}
	c.timers = append(c.timers, timer)
	slices.SortStableFunc(c.timers, func(a, b *fakeTimer) int { return a.at.Compare(b.at) })
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.timers = slices.DeleteFunc(c.timers, func(other *fakeTimer) bool { return other == timer })
	}
}

func (c *fakeClock) advance(by time.Duration) {
	end := c.Now().Add(max(by, 0))
	for timer := c.next(end); timer != nil; timer = c.next(end) {
		timer.fire()
	}
}

// next moves the time to the first timer and returns it, or to the end if none is due by then.
func (c *fakeClock) next(end time.Time) *fakeTimer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.timers) == 0 || c.timers[0].at.After(end) {
		c.now = end
		return nil
	}
	timer := c.timers[0]
	c.timers = c.timers[1:]
	c.now = timer.at
	return timer
}

// fakeProcesses is a table of processes, all of which work in fakeFolder.
type fakeProcesses struct {
	// environ is every process's.
	environ []string

	table   map[int]process.Info
	onExit  map[int]func()
	lastPID int
	// reads counts the walks of the table.
	reads int
	// afterRead, if set, is called at the end of the next walk.
	afterRead func()
}

const fakeFolder = "/project"

// start adds a process that leads a group of its own.
func (ps *fakeProcesses) start(parent int, argv ...string) int {
	ps.lastPID++
	ps.table[ps.lastPID] = process.Info{PID: ps.lastPID, Parent: parent, Group: ps.lastPID, Argv: argv, Birth: int64(ps.lastPID)}
	return ps.lastPID
}

func (ps *fakeProcesses) end(pid int) {
	delete(ps.table, pid)
	if exited := ps.onExit[pid]; exited != nil {
		exited()
	}
}

func (ps *fakeProcesses) exec(pid int, argv ...string) {
	info := ps.table[pid]
	info.Argv = argv
	ps.table[pid] = info
}

func (ps *fakeProcesses) setStopped(pid int, stopped bool) {
	info := ps.table[pid]
	info.Stopped = stopped
	ps.table[pid] = info
}

func (ps *fakeProcesses) Inspect(pid int) (process.Info, error) {
	if info, isAlive := ps.table[pid]; isAlive {
		return info, nil
	}
	return process.Info{}, process.ErrGone
}

func (ps *fakeProcesses) Lineage(pid int) []process.Info {
	info, isAlive := ps.table[pid]
	if !isAlive {
		return nil
	}
	return append([]process.Info{info}, ps.Lineage(info.Parent)...)
}

func (ps *fakeProcesses) Job(_, group int) []process.Info {
	ps.reads++
	var members []process.Info
	for _, pid := range slices.Sorted(maps.Keys(ps.table)) {
		if ps.table[pid].Group == group {
			members = append(members, ps.table[pid])
		}
	}
	if then := ps.afterRead; then != nil {
		ps.afterRead = nil
		then()
	}
	return members
}

func (ps *fakeProcesses) Children(int) []process.Info { return nil }
func (ps *fakeProcesses) ReadsTerminal(int) bool      { return true }
func (ps *fakeProcesses) Environ(int) []string        { return ps.environ }
func (ps *fakeProcesses) Cwd(int) (string, error)     { return fakeFolder, nil }
func (ps *fakeProcesses) HasWritten(int) bool         { return true }

func (ps *fakeProcesses) OnExit(pid int, exited func()) func() {
	ps.onExit[pid] = exited
	return func() { delete(ps.onExit, pid) }
}

// fakeTerminal has a real screen, of the size at which the traces were recorded.
type fakeTerminal struct {
	shell, foreground int
	screen            *screen.Screen
	// parse, if set, is called for each reading of the screen.
	parse func()
}

func (t *fakeTerminal) PID() int                         { return t.shell }
func (t *fakeTerminal) Argv() []string                   { return []string{"bash"} }
func (t *fakeTerminal) ForegroundGroup() int             { return t.foreground }
func (t *fakeTerminal) LineMode() (canonical, echo bool) { return false, false }
func (t *fakeTerminal) ResetModesAfter(int)              {}

func (t *fakeTerminal) Screen() screen.Snapshot {
	if t.parse != nil {
		t.parse()
	}
	return t.screen.Snapshot()
}

// simulation is a real hub on a made-up machine.
type simulation struct {
	hub       *Hub
	clock     *fakeClock
	processes *fakeProcesses
}

func newSimulation() *simulation {
	clock := &fakeClock{now: time.Unix(1e9, 0)}
	processes := &fakeProcesses{table: map[int]process.Info{}, onExit: map[int]func(){}}
	return &simulation{newHub(clock, processes), clock, processes}
}

// hook has a process run a hook command.
func (s *simulation) hook(parent int, agentID, event string, payload []byte) {
	sender := s.processes.start(parent, "heed", "hook")
	s.hub.Hook("", agentID, event, payload, Sender{PID: sender})
	s.processes.end(sender)
}

// tab is a real monitor on a made-up terminal that runs a shell.
type tab struct {
	*Monitor
	*simulation
	terminal *fakeTerminal
	changes  []Change
}

func (s *simulation) open(id string) *tab {
	shell := s.processes.start(0, "bash")
	t := &tab{simulation: s}
	t.terminal = &fakeTerminal{shell: shell, foreground: shell, screen: screen.New(vt.Size{Cols: 120, Rows: 36}, 0)}
	t.Monitor = s.hub.Watch(id, func(change Change) { t.changes = append(t.changes, change) })
	t.Bind(t.terminal, true)
	return t
}

func (t *tab) press(keys string) { t.Input(input.Classify([]byte(keys))) }

func (t *tab) print(text string) {
	t.terminal.screen.Write([]byte(text))
	t.Output(len(text), nil)
}

func (t *tab) emit(kind vt.Kind, text string) {
	t.Output(len(text), []vt.Event{{Kind: kind, Text: text}})
}

// launch has the shell start a job, which prints nothing yet.
func (t *tab) launch(argv ...string) (pid int) {
	t.terminal.foreground = t.processes.start(t.terminal.shell, argv...)
	return t.terminal.foreground
}

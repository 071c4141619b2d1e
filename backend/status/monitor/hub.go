package monitor

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/status/agent"
	"heed/backend/sys/guard"
	"heed/backend/sys/process"
)

// Hub holds every terminal's monitor, and finds the one that a hook event belongs to.
type Hub struct {
	clock       clock
	processes   processes
	longCommand atomic.Int64
	shared      sharedEvents
	guard       *guard.Guard
	listener    func(Step)

	mu   sync.Mutex
	byID map[string]*Monitor
	// byRoot holds the terminals whose first process still runs, by its pid.
	byRoot map[int]*Monitor

	// tmuxMu is taken before a server's lock, and covers the servers that are followed, by socket.
	tmuxMu      sync.Mutex
	tmuxServers map[string]*tmuxServer
}

// NewHub returns a hub with no terminals, which announces no ordinary command.
func NewHub() *Hub { return newHub(realClock{}, realProcesses{}) }

// ReportTo has a tracker's panic raise a problem. It must be called before Watch.
func (h *Hub) ReportTo(report func(problem string, cause error)) {
	h.guard = guard.New(guardedPart, report)
}

const guardedPart = "a terminal's status"

func newHub(clock clock, processes processes) *Hub {
	return &Hub{
		guard:       guard.New(guardedPart, func(string, error) {}),
		clock:       clock,
		processes:   processes,
		shared:      sharedEvents{queues: map[string]*conversationQueue{}},
		byID:        map[string]*Monitor{},
		byRoot:      map[int]*Monitor{},
		tmuxServers: map[string]*tmuxServer{},
	}
}

// SetLongCommand sets how long an ordinary command must run for its end to be announced; 0 is never.
func (h *Hub) SetLongCommand(threshold time.Duration) { h.longCommand.Store(int64(threshold)) }

// Watch starts a terminal's monitor. onChange is called in order, one call at a time, and may call back in.
func (h *Hub) Watch(id string, onChange func(Change)) *Monitor {
	m := &Monitor{hub: h, id: id, cancelTimer: func() {}}
	m.jobs = jobs{programs: map[int]*program{}, front: &program{}}
	m.onChange = onChange
	m.startTracker(h.clock.Now())
	m.lastTracked = m.tracked
	m.published.Store(new(m.currentStatus()))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byID[id] = m
	return m
}

func (h *Hub) bind(root int, m *Monitor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byID[m.id] == m {
		h.byRoot[root] = m
	}
}

func (h *Hub) unbind(m *Monitor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.byRoot, func(_ int, bound *Monitor) bool { return bound == m })
}

func (h *Hub) forget(m *Monitor) {
	h.mu.Lock()
	if h.byID[m.id] == m {
		delete(h.byID, m.id)
	}
	h.mu.Unlock()
	h.unbind(m)
}

// named returns a terminal's monitor, or nil.
func (h *Hub) named(id string) *Monitor {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byID[id]
}

func (h *Hub) running() []*Monitor {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.byRoot))
}

// Locate returns the terminal that a process runs in, or "". A process below an
// agent's shared server is in no terminal, since it may work for any of them.
func (h *Hub) Locate(pid int) (terminalID string, shared bool) {
	m, lineage := h.terminalOf(h.processes.Lineage(pid))
	shared = slices.ContainsFunc(lineage, func(info process.Info) bool {
		launch, _ := agent.Identify(info.Argv, info.Executable)
		return launch.Server
	})
	if m == nil || shared {
		return "", shared
	}
	return m.terminalID(), false
}

// terminalID is the id of the terminal that shows a monitor's status. For a tmux pane that none shows, it is "".
func (m *Monitor) terminalID() string {
	if m.pane == nil {
		return m.id
	}
	if client := m.pane.recentClient(); client != nil {
		return client.terminal.id
	}
	return ""
}

// terminalOf returns the terminal or tmux pane that a lineage runs in, or nil, and the part of the lineage within it.
func (h *Hub) terminalOf(lineage []process.Info) (*Monitor, []process.Info) {
	if m, within := h.knownTerminalOf(lineage); m != nil || !slices.ContainsFunc(lineage, isTmux) {
		return m, within
	}
	h.askTmux() // the pane may be new
	h.followPaneOf(lineage)
	return h.knownTerminalOf(lineage)
}

func (h *Hub) knownTerminalOf(lineage []process.Info) (*Monitor, []process.Info) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for at, info := range lineage {
		if m := h.byRoot[info.PID]; m != nil {
			return m, lineage[:at+1]
		}
	}
	return nil, lineage
}

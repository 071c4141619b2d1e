package monitor

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/sys/tmux"
)

// A program in tmux descends from tmux's server, and its reports, its title and a hidden window's
// screen reach no terminal of Heed's. So each pane gets a monitor of its own (tmux_pane.go), which this file
// feeds by asking the server. A terminal with a tmux client in front shows its session's most urgent pane (tmux_client.go).

// How long after one question to a server the next is asked.
const (
	// keyGap applies while a key waits to be counted for the right pane.
	keyGap = 50 * time.Millisecond
	// busyGap applies while an agent works, or its terminal prints. It is well within the tracker's idea of stillness.
	busyGap = 200 * time.Millisecond
	// quietGap applies after output from a session with no agent.
	quietGap = time.Second
	// idleGap finds work that a script has started in a hidden window, with an agent that has no hooks.
	idleGap = 3 * time.Second
)

// keyWatch is how long after a key an agent counts as busy. It may be slow to answer, and its window hidden by then.
const keyWatch = 5 * time.Second

// tmuxServer follows one server, from when a terminal attaches to it or a hook comes from it, until neither a terminal nor an agent is left.
type tmuxServer struct {
	tmux.Server
	hub *Hub

	// asking keeps the answers in order. It is taken before any monitor's lock.
	asking sync.Mutex
	// focusing does the same for changes of focus, which must not wait for an answer.
	focusing sync.Mutex

	// newcomers counts the panes that are being added with no client, which keep the server followed. It belongs to the hub's tmuxMu.
	newcomers int

	// mu is never held while another lock is taken.
	mu      sync.Mutex
	clients []*tmuxClient
	// answer is to the question that was asked at answerAt.
	answer   tmux.Answer
	answerAt time.Time
	// panes holds those of each session that a terminal has been attached to, and any that sent a hook, by their first process.
	panes map[int]*tmuxPane
	// askAt is when the next question is due, or zero.
	askedAt, askAt time.Time
	cancelAsk      func()
	// keyAt is when a pane last got a key.
	keyAt time.Time
}

// joinTmux adds a client to its server, and starts to follow that if need be.
func (h *Hub) joinTmux(address tmux.Server, client *tmuxClient) *tmuxServer {
	h.tmuxMu.Lock()
	defer h.tmuxMu.Unlock()
	s := h.serverAt(address)
	client.server = s
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients = append(s.clients, client)
	return s
}

// serverAt needs tmuxMu.
func (h *Hub) serverAt(address tmux.Server) *tmuxServer {
	if h.tmuxServers[address.Socket] == nil {
		h.tmuxServers[address.Socket] = &tmuxServer{Server: address, hub: h, panes: map[int]*tmuxPane{}, cancelAsk: func() {}}
	}
	return h.tmuxServers[address.Socket]
}

// followPaneOf starts to follow the pane that a lineage runs in. No terminal need be attached: one that comes in mid-turn then finds the state.
func (h *Hub) followPaneOf(lineage []process.Info) {
	at := slices.IndexFunc(lineage, isTmux)
	if at < 1 {
		return
	}
	address, described, isKnown := tmux.PaneOf(lineage[at-1], lineage[at])
	if !isKnown {
		return
	}
	h.tmuxMu.Lock()
	s := h.serverAt(address)
	s.newcomers++
	h.tmuxMu.Unlock()

	s.asking.Lock()
	s.addPane(described, nil)
	s.asking.Unlock()

	h.tmuxMu.Lock()
	s.newcomers--
	h.tmuxMu.Unlock()
	s.askWithin(quietGap)
}

func (s *tmuxServer) leave(client *tmuxClient) {
	s.mu.Lock()
	s.clients = slices.DeleteFunc(s.clients, func(other *tmuxClient) bool { return other == client })
	s.mu.Unlock()
	s.askWithin(busyGap)
}

// askTmux brings every server's panes up to date.
func (h *Hub) askTmux() {
	h.tmuxMu.Lock()
	servers := slices.Collect(maps.Values(h.tmuxServers))
	h.tmuxMu.Unlock()
	for _, s := range servers {
		s.ask()
	}
}

// askWithin has a question follow the last one after a gap, unless one is due sooner. It never waits.
func (s *tmuxServer) askWithin(gap time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	due := earliest(s.askAt, s.askedAt.Add(gap))
	if !due.Equal(s.askAt) {
		s.askAt = due
		s.cancelAsk()
		s.cancelAsk = s.hub.clock.AfterFunc(max(due.Sub(s.hub.clock.Now()), 0), s.hub.guard.Func(s.ask))
	}
}

func (s *tmuxServer) ask() {
	s.asking.Lock()
	defer s.asking.Unlock()
	s.mu.Lock()
	s.cancelAsk()
	s.askedAt, s.askAt = s.hub.clock.Now(), time.Time{}
	s.mu.Unlock()

	var withAgent []string
	for _, pane := range s.allPanes() {
		if pane.Status().Agent != nil {
			withAgent = append(withAgent, pane.paneID)
		}
	}
	// A server that gives no answer may only be slow, so its panes stay for as long as their processes do.
	if answer, err := s.Ask(withAgent); err == nil {
		s.take(answer)
	}
	for _, pane := range s.allPanes() {
		if pane.hasEnded() {
			s.removePane(pane)
		}
	}
	s.tellClients()
	s.planNext()
}

func (s *tmuxServer) take(answer tmux.Answer) {
	s.mu.Lock()
	s.answer, s.answerAt = answer, s.askedAt
	clients := slices.Clone(s.clients)
	s.mu.Unlock()
	for _, client := range clients {
		_, listed := s.sessionOf(client)
		for _, described := range listed {
			s.addPane(described, nil)
		}
	}
	s.refocus()
	for _, client := range clients { // keys go before the output that answers them
		client.terminal.update(func(time.Time) { client.passHeldKeys() })
	}
	for _, pane := range s.allPanes() {
		if at := slices.IndexFunc(answer.Panes, func(described tmux.Pane) bool { return described.PID == pane.pid }); at >= 0 {
			pane.take(answer.Panes[at], answer.Screens)
		}
	}
}

func (s *tmuxServer) planNext() {
	var hasAgent, isWorking bool
	for _, pane := range s.allPanes() {
		status := pane.Status()
		hasAgent = hasAgent || hasNews(status)
		isWorking = isWorking || status.Agent != nil && status.State == api.StateWorking
	}
	switch {
	case isWorking || hasAgent && s.awaitsEffectOfKey():
		s.askWithin(busyGap)
	case hasAgent:
		s.askWithin(idleGap)
	case s.retire():
		for _, pane := range s.allPanes() {
			s.removePane(pane)
		}
	}
}

func (s *tmuxServer) noteKey() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keyAt = s.hub.clock.Now()
}

func (s *tmuxServer) awaitsEffectOfKey() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hub.clock.Now().Sub(s.keyAt) < keyWatch
}

// retire stops following a server that no terminal is attached to.
func (s *tmuxServer) retire() bool {
	s.hub.tmuxMu.Lock()
	defer s.hub.tmuxMu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	isUnused := len(s.clients) == 0 && s.newcomers == 0
	if isUnused && s.hub.tmuxServers[s.Socket] == s {
		delete(s.hub.tmuxServers, s.Socket)
	}
	return isUnused
}

// sessionOf returns what tmux last said of a client, and of the panes of its session. Only tmux ties the two together.
func (s *tmuxServer) sessionOf(client *tmuxClient) (attached tmux.Client, panes []tmux.Pane) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, described := range s.answer.Clients {
		if described.PID == client.pid {
			attached = described
		}
	}
	for _, described := range s.answer.Panes {
		if attached.PID != 0 && described.Session == attached.Session {
			panes = append(panes, described)
		}
	}
	return attached, panes
}

func (s *tmuxServer) hasAnsweredSince(at time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.answerAt.Before(at)
}

// pane returns the pane with a first process, or nil.
func (s *tmuxServer) pane(pid int) *tmuxPane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.panes[pid]
}

func (s *tmuxServer) allPanes() []*tmuxPane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.panes))
}

// allClients has the one that was used last first. Of two on one session, that one calls the user.
func (s *tmuxServer) allClients() []*tmuxClient {
	s.mu.Lock()
	defer s.mu.Unlock()
	usedAt := map[int]int{}
	for _, described := range s.answer.Clients {
		usedAt[described.PID] = described.UsedAt
	}
	return slices.SortedStableFunc(slices.Values(s.clients), func(a, b *tmuxClient) int { return cmp.Compare(usedAt[b.pid], usedAt[a.pid]) })
}

func (s *tmuxServer) tellClients() {
	for _, client := range s.allClients() {
		client.terminal.update(client.terminal.followPanes)
	}
}

// refocus counts a pane as watched only while it shows in a terminal that is.
func (s *tmuxServer) refocus() {
	s.focusing.Lock()
	defer s.focusing.Unlock()
	isWatched := map[int]bool{}
	for _, client := range s.allClients() {
		_, listed := s.sessionOf(client)
		for _, described := range listed {
			isWatched[described.PID] = isWatched[described.PID] || described.IsShown && client.focused.Load()
		}
	}
	for _, pane := range s.allPanes() {
		if pane.isWatched != isWatched[pane.pid] {
			pane.isWatched = isWatched[pane.pid]
			pane.SetFocused(pane.isWatched)
		}
	}
}

// Now has each attached terminal write its memo, which holds those of its panes.
func (s *tmuxServer) Now() { s.writeMemos(MemoWriter.Now) }

// Soon is Now without the wait.
func (s *tmuxServer) Soon() { s.writeMemos(MemoWriter.Soon) }

func (s *tmuxServer) writeMemos(write func(MemoWriter)) {
	for _, client := range s.allClients() {
		if client.memoWriter != nil {
			write(client.memoWriter)
		}
	}
}

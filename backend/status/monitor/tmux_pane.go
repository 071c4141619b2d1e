package monitor

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/sys/tmux"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// tmuxPane is a monitor whose terminal is a pane.
type tmuxPane struct {
	*Monitor
	server *tmuxServer
	paneID string
	pid    int
	birth  int64
	// title and activity are what tmux said last. They belong to the server's lock for asking.
	title, activity string
	// isWatched belongs to its lock for focusing.
	isWatched bool
	// isClosing keeps the pane's last changes from its terminal, which is about to take its mark over.
	isClosing atomic.Bool

	// paneMu is never held while another lock is taken.
	paneMu sync.Mutex
	screen tmux.Screen
	// owedCall waits until a terminal is attached to this pane's session.
	owedCall api.Attention
	// client was attached to the pane's session at clientAt.
	client   *tmuxClient
	clientAt time.Time
}

// addPane starts a pane's monitor unless it has one, from a memo if there is one.
func (s *tmuxServer) addPane(described tmux.Pane, memo *paneMemo) {
	if s.pane(described.PID) != nil {
		return
	}
	info, err := s.hub.processes.Inspect(described.PID)
	if err != nil {
		return
	}
	p := &tmuxPane{server: s, paneID: described.ID, pid: info.PID, birth: info.Birth}
	p.Monitor = s.hub.Watch("pane "+strconv.Itoa(p.pid), p.takeChange)
	p.pane = p
	p.KeepMemo(s)
	s.mu.Lock()
	s.panes[p.pid] = p
	s.mu.Unlock()
	if memo != nil {
		p.owe(memo.OwedCall)
		p.Recall(memo.Memo, paneTerminal{p}, false)
	} else {
		p.Bind(paneTerminal{p}, false)
	}
}

// readPane has a pane's monitor take what was printed before a hook, so that the two count in their true order.
func (m *Monitor) readPane() {
	if m.pane != nil {
		m.pane.server.ask()
	}
}

func (p *tmuxPane) hasEnded() bool {
	info, err := p.hub.processes.Inspect(p.pid)
	return err != nil || info.Birth != p.birth
}

// recentClient is the terminal that shows the pane's session, or did until a moment ago, or nil.
func (p *tmuxPane) recentClient() *tmuxClient {
	p.paneMu.Lock()
	defer p.paneMu.Unlock()
	if p.hub.clock.Now().Sub(p.clientAt) > idleGap+quietGap {
		return nil
	}
	return p.client
}

// take turns the differences from tmux's last answer into output.
func (p *tmuxPane) take(described tmux.Pane, screens map[string]tmux.Screen) {
	var events []vt.Event
	if described.Title != p.title {
		events = append(events, vt.Event{Kind: vt.Title, Text: described.Title})
	}
	// Activity is the whole window's, so it serves only to find the agent in a pane whose screen is not read yet.
	hasPrinted := described.Activity != p.activity && p.Status().Agent == nil
	p.title, p.activity = described.Title, described.Activity
	if shown, isRead := screens[p.paneID]; isRead {
		p.paneMu.Lock()
		hasPrinted = shown.Styled != p.screen.Styled || !slices.Equal(shown.Lines, p.screen.Lines)
		p.screen = shown
		p.paneMu.Unlock()
	}
	if hasPrinted || len(events) > 0 {
		p.Output(0, events)
	}
	if hasPrinted && p.Status().Agent != nil {
		p.server.askWithin(busyGap)
	}
}

func (p *tmuxPane) takeChange(change Change) {
	if change.Announce != "" {
		p.owe(change.Announce)
		p.Announced(change.Announce)
	}
	if change.Status.Agent != change.Previous.Agent {
		p.paneMu.Lock()
		p.screen = tmux.Screen{}
		p.paneMu.Unlock()
	}
	if !p.isClosing.Load() && (hasNews(change.Status) || hasNews(change.Previous)) {
		p.server.tellClients()
		p.server.askWithin(busyGap)
	}
}

func (p *tmuxPane) owe(call api.Attention) {
	p.paneMu.Lock()
	defer p.paneMu.Unlock()
	p.owedCall = call
}

func (p *tmuxPane) owed() api.Attention {
	p.paneMu.Lock()
	defer p.paneMu.Unlock()
	return p.owedCall
}

// takeOwedCall returns the call once, and only while the pane still has that attention.
func (p *tmuxPane) takeOwedCall(attention api.Attention) api.Attention {
	p.paneMu.Lock()
	defer p.paneMu.Unlock()
	if p.owedCall != attention {
		return ""
	}
	p.owedCall = ""
	return attention
}

// hasNews picks the panes that a terminal may show: those with an agent, a script's report, or something unseen.
func hasNews(status Status) bool {
	return status.Agent != nil || status.Attention != api.AttentionNone || isInTurn(status.State) && status.Source != api.SourceGuess
}

func isInTurn(state api.State) bool { return state == api.StateWorking || state == api.StateBlocked }

// paneTerminal is a pane as its monitor sees it.
type paneTerminal struct{ pane *tmuxPane }

func (t paneTerminal) PID() int                         { return t.pane.pid }
func (t paneTerminal) Argv() []string                   { return nil }
func (t paneTerminal) LineMode() (canonical, echo bool) { return false, false }
func (t paneTerminal) ResetModesAfter(int)              {}

func (t paneTerminal) ForegroundGroup() int {
	root, _ := process.Inspect(t.pane.pid)
	return frontGroupOf(root)
}

func (t paneTerminal) Screen() screen.Snapshot {
	t.pane.paneMu.Lock()
	defer t.pane.paneMu.Unlock()
	return screen.Snapshot{Lines: t.pane.screen.Lines, CursorRow: t.pane.screen.CursorRow}
}

package monitor

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/sys/text"
	"heed/backend/sys/tmux"
)

// maxWindowName keeps a window's name to a part of the tab's line.
const maxWindowName = 40

// tmuxClient is the tmux client in front of a terminal.
type tmuxClient struct {
	terminal   *Monitor
	memoWriter MemoWriter
	pid        int
	server     *tmuxServer
	focused    atomic.Bool

	// The rest belongs to the terminal's lock.

	// shown is nil while no pane has news.
	shown *shownPane
	// turns holds each pane's count of turns, as far as the terminal's own count includes it.
	turns map[*tmuxPane]int
	tmuxKeys
}

// shownPane is the pane that a terminal's status stands for.
type shownPane struct {
	pane    *tmuxPane
	status  Status
	window  string
	hasKeys bool
}

// showsTmux reports whether a tmux client in a job has its terminal. In a pane, one that waits is a popup, such as an agent's editor.
func (m *Monitor) showsTmux(members []process.Info) bool {
	return m.pane == nil && slices.ContainsFunc(members, func(info process.Info) bool {
		return isTmux(info) && m.hub.processes.ReadsTerminal(info.PID)
	})
}

// followTmux joins the server of a tmux client in the job in front, and leaves the last one's.
func (m *Monitor) followTmux(members []process.Info, now time.Time) {
	// A client can be seen with the server that it is starting, which has its arguments and comes after it.
	at := slices.IndexFunc(members, isTmux)
	if at >= 0 && m.tmux != nil && m.tmux.pid == members[at].PID {
		return
	}
	m.leaveTmux(now)
	if at < 0 || m.pane != nil || m.front.isLocalAgent() {
		return
	}
	if address, ok := tmux.ServerOf(members[at]); ok {
		m.joinTmux(address, members[at].PID).askWithin(busyGap)
	}
}

func (m *Monitor) joinTmux(address tmux.Server, pid int) *tmuxServer {
	m.tmux = &tmuxClient{terminal: m, memoWriter: m.memo.writer, pid: pid, turns: map[*tmuxPane]int{}}
	m.tmux.focused.Store(m.focused)
	return m.hub.joinTmux(address, m.tmux)
}

func (m *Monitor) leaveTmux(now time.Time) {
	if m.tmux != nil {
		m.showPane(nil, now)
		m.tmux.server.leave(m.tmux)
		m.tmux = nil
	}
}

// followPanes has the terminal show the most urgent pane of its session.
func (m *Monitor) followPanes(now time.Time) {
	client := m.tmux
	if client == nil {
		return
	}
	candidates := client.panesWithNews(now)
	turns := map[*tmuxPane]int{}
	for _, candidate := range candidates {
		turns[candidate.pane] = candidate.status.Turn
		m.earlierTurns += max(candidate.status.Turn-client.turns[candidate.pane], 0)
	}
	client.turns = turns
	m.noteTrackerAnswers()
	if len(candidates) == 0 {
		m.showPane(nil, now)
		return
	}
	shown := slices.MinFunc(candidates, byUrgency)
	m.showPane(&shown, now)
	if m.shownPane() != nil {
		if call := shown.pane.takeOwedCall(shown.status.Attention); call != "" {
			m.announce, m.memo.unannounced, m.memo.hasNews = call, call, true
		}
	}
	for _, other := range candidates {
		if other.pane.takeOwedCall(other.status.Attention) != "" {
			m.paneCalls = append(m.paneCalls, other.standIn(Status{}))
			m.dirty, m.memo.hasNews = true, true
		}
	}
}

func (c *tmuxClient) panesWithNews(now time.Time) (found []shownPane) {
	_, listed := c.server.sessionOf(c)
	for _, described := range listed {
		pane := c.server.pane(described.PID)
		if pane == nil {
			continue
		}
		pane.paneMu.Lock()
		if pane.client == c || now.Sub(pane.clientAt) > quietGap {
			pane.client, pane.clientAt = c, now
		}
		pane.paneMu.Unlock()
		if status := pane.Status(); hasNews(status) {
			found = append(found, shownPane{pane, status, text.Line(described.Window, maxWindowName), described.HasKeys})
		}
	}
	return found
}

// byUrgency puts first, of equal marks, the newest. Of panes at rest it prefers the one that has the keys.
func byUrgency(a, b shownPane) int {
	markA, markB := api.MarkOf(a.status.Activity), api.MarkOf(b.status.Activity)
	switch {
	case markA != markB:
		return firstIf(api.MostUrgent(markA, markB) == markA)
	case markA == api.MarkIdle && a.hasKeys != b.hasKeys:
		return firstIf(a.hasKeys)
	}
	return cmp.Or(b.status.StateSince.Compare(a.status.StateSince), cmp.Compare(a.pane.pid, b.pane.pid))
}

func firstIf(isFirst bool) int {
	if isFirst {
		return -1
	}
	return 1
}

func (m *Monitor) showPane(shown *shownPane, now time.Time) {
	before := m.tmux.shown
	m.tmux.shown = shown
	if before == nil && shown == nil {
		return
	}
	m.dirty = true
	if before == nil || shown == nil || before.pane != shown.pane {
		m.paneChangedAt = now
	}
	if m.front.showsPane != (shown != nil) {
		m.front.showsPane = shown != nil
		m.front.agent = m.front.launch.Provider // and not one that a title from tmux has named
		m.tellFront(now)
	}
}

// shownPane is nil if the terminal shows its own status, as it does when it has a more urgent mark of its own.
func (m *Monitor) shownPane() *shownPane {
	if m.tmux == nil || m.tmux.shown == nil {
		return nil
	}
	shown := m.tmux.shown
	if mark := api.MarkOf(shown.status.Activity); api.MostUrgent(mark, api.MarkOf(m.tracked.Activity)) != mark {
		return nil
	}
	return shown
}

// withPane puts the shown pane's agent into the terminal's status. Its process is kept apart,
// since this terminal can neither type to it nor pause it.
func (m *Monitor) withPane(status Status) Status {
	if shown := m.shownPane(); shown != nil {
		status = shown.standIn(status)
	}
	if m.paneChangedAt.After(status.ChangedAt) {
		status.ChangedAt = m.paneChangedAt
	}
	return status
}

func (p shownPane) standIn(status Status) Status {
	turn := status.Turn
	status.Status, status.Agent, status.Headless = p.status.Status, p.status.Agent, p.status.Headless
	status.ConversationID, status.ConversationEmpty = p.status.ConversationID, p.status.ConversationEmpty
	status.LimitedUntil = p.status.LimitedUntil
	status.InPane = PaneAgent{PID: p.status.AgentPID, Root: p.pane.pid, Argv: p.status.AgentArgv, Cwd: p.status.AgentCwd}
	status.ProgramTitle = cmp.Or(p.status.ProgramTitle, status.ProgramTitle)
	status.Turn, status.Remote, status.Relay, status.TmuxWindow = turn, true, "tmux", p.window
	return status
}

// noteOutput asks tmux what has changed, since the client prints whenever the user switches windows.
func (c *tmuxClient) noteOutput() {
	if c.shown != nil {
		c.server.askWithin(busyGap)
	} else {
		c.server.askWithin(quietGap)
	}
}

// panesToMark returns the panes that a mark by hand is meant for: the one that is shown, or all if it clears the mark.
func (m *Monitor) panesToMark(attention api.Attention) (panes []*tmuxPane) {
	if shown := m.shownPane(); shown != nil && attention != api.AttentionNone {
		return []*tmuxPane{shown.pane}
	}
	if m.tmux != nil && attention == api.AttentionNone {
		for pane := range m.tmux.turns {
			panes = append(panes, pane)
		}
	}
	return panes
}

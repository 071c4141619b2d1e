package monitor

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
)

// closeWindow is how long after a key a pane's end counts as the user's doing.
const closeWindow = 5 * time.Second

// unknownExit stands for a pane's exit code, which only tmux learns. An agent that leaves its turn open has then failed.
const unknownExit = 1

// removePane leaves the pane's unseen mark with the terminal, unless the user has just closed it in a turn.
func (s *tmuxServer) removePane(p *tmuxPane) {
	last, wasAnnounced, hasDied := p.end()
	s.mu.Lock()
	delete(s.panes, p.pid)
	s.mu.Unlock()
	client := p.recentClient()
	if client == nil || last.Attention != api.AttentionFinished && last.Attention != api.AttentionFailed {
		return
	}
	client.terminal.update(func(now time.Time) {
		if !hasDied || now.Sub(client.keyAt) > closeWindow {
			client.terminal.takeOverMark(last, wasAnnounced, now)
		}
	})
}

// end closes the pane's monitor, and returns its last status, with the agent that it had.
func (p *tmuxPane) end() (last Status, wasAnnounced, hasDied bool) {
	p.isClosing.Store(true)
	before := p.Status()
	wasAnnounced = p.owed() == ""
	if before.Agent != nil {
		p.Exited(unknownExit)
	}
	last = p.Status()
	p.Close()
	last.Agent = before.Agent
	if hasDied = before.Agent != nil && isInTurn(before.State) && last.Outcome != api.OutcomeFinished; hasDied {
		if last.Outcome != api.OutcomeFailed {
			last.Detail = before.Agent.Name + " ended in the middle of a turn"
		}
		last.Outcome, last.Attention = api.OutcomeFailed, api.AttentionFailed
	}
	return last, wasAnnounced && before.Attention == last.Attention, hasDied
}

// takeOverMark makes a closed pane's mark the terminal's own, and calls the user even if a more urgent one is shown.
func (m *Monitor) takeOverMark(last Status, wasAnnounced bool, now time.Time) {
	isOutranked := m.tracked.Attention == api.AttentionFailed && last.Attention != api.AttentionFailed
	if !isOutranked {
		m.apply(tracker.ClosedPane{Outcome: last.Outcome, Detail: last.Detail}, api.SourceProcess, "a tmux pane ended", now)
	}
	m.followPanes(now)
	if !wasAnnounced && !m.focused {
		m.paneCalls = append(m.paneCalls, last)
		m.dirty, m.memo.hasNews = true, true
	}
}

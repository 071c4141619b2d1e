package monitor

import (
	"time"

	"heed/backend/api"
	"heed/backend/sys/tmux"
)

// tmuxMemo holds a terminal's tmux client, and the panes of its session.
type tmuxMemo struct {
	Server tmux.Server `json:"server"`
	Client tmux.Client `json:"client"`
	Panes  []paneMemo  `json:"panes"`
}

type paneMemo struct {
	tmux.Pane
	Birth    int64         `json:"birth"`
	Memo     Memo          `json:"memo"`
	OwedCall api.Attention `json:"owedCall,omitempty"`
}

func (c *tmuxClient) memo() *tmuxMemo {
	attached, listed := c.server.sessionOf(c)
	attached.PID = c.pid
	memo := &tmuxMemo{Server: c.server.Server, Client: attached}
	for _, described := range listed {
		if pane := c.server.pane(described.PID); pane != nil {
			memo.Panes = append(memo.Panes, paneMemo{Pane: described, Birth: pane.birth, Memo: pane.Memo(), OwedCall: pane.owed()})
		}
	}
	return memo
}

// recallTmux lets the memo stand for the server's answer until CatchUp asks.
func (m *Monitor) recallTmux(memo *tmuxMemo, now time.Time) {
	s := m.joinTmux(memo.Server, memo.Client.PID)
	for _, recalled := range memo.Panes {
		if info, err := m.hub.processes.Inspect(recalled.PID); err == nil && info.Birth == recalled.Birth {
			s.addPane(recalled.Pane, &recalled)
		}
		if pane := s.pane(recalled.PID); pane != nil {
			m.tmux.turns[pane] = pane.Status().Turn
		}
	}
	s.mu.Lock()
	s.answer.Clients = append(s.answer.Clients, memo.Client)
	for _, recalled := range memo.Panes {
		s.answer.Panes = append(s.answer.Panes, recalled.Pane)
	}
	s.mu.Unlock()
	m.front.showsPane = len(m.tmux.panesWithNews(now)) > 0
	m.followPanes(now)
	m.paneChangedAt = time.Time{}
}

func (s *tmuxServer) catchUp() {
	for _, pane := range s.allPanes() {
		pane.CatchUp()
	}
	s.askWithin(0)
}

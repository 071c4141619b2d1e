package monitor

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/osc7501"
	"heed/backend/status/tracker"
	"heed/backend/terminal/vt"
)

// Recall takes the place of Bind for a terminal that an earlier daemon watched. The status is then as
// the memo has it. What happened since follows from the output and the hooks that waited, and from CatchUp.
func (m *Monitor) Recall(memo Memo, term Terminal, isShell bool) {
	m.keys.bind(term)
	if !memo.Exited {
		m.hub.bind(term.PID(), m)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.hub.clock.Now()
	m.term = term
	m.root, m.rootIsShell = term.PID(), isShell
	m.cwd, m.exited, m.limit = memo.Cwd, memo.Exited, memo.Limit
	m.front = memo.Front.recall()
	for _, described := range memo.Others {
		m.programs[described.PID] = described.recall()
	}
	if m.front.pid != 0 {
		m.programs[m.front.pid] = m.front
	}

	m.earlierTurns, m.memo.unannounced = memo.EarlierTurns, memo.Unannounced
	m.tracker = tracker.Recall(memo.Tracker, m.rulesOf, now)
	m.noteTrackerAnswers()
	if memo.Tmux != nil {
		m.recallTmux(memo.Tmux, now)
	}
	m.lastTracked = m.tracked
	m.published.Store(new(m.currentStatus()))
	m.owedCall = memo.Unannounced
	m.awaitsLastWords = isInTurn(m.tracked.State) && !m.isAlive(m.front)
	m.signals.add(api.SignalRecord{At: now, Source: api.SourceProcess, Signal: "a new daemon took over", Used: true, Reason: "it goes on from the last one's memo"})
}

func (m *Monitor) rulesOf(pid int) *tracker.Rules {
	if p := m.programs[pid]; p != nil {
		return p.asFront().Rules
	}
	return nil
}

func (m *Monitor) isAlive(p *program) bool {
	info, err := m.hub.processes.Inspect(p.pid)
	return err == nil && info.Birth == p.birth
}

// Repeat takes events that the last daemon may or may not have taken. Only the last word
// on each subject counts, since to hear that again changes nothing, while a whole turn would be a second one.
func (m *Monitor) Repeat(events []vt.Event) {
	type subject struct {
		kind   vt.Kind
		record string
	}
	isSaid := map[subject]bool{}
	var last []vt.Event
	for _, event := range slices.Backward(events) {
		about := subject{kind: event.Kind}
		if event.Kind == vt.Status {
			report, _ := osc7501.Parse(event.Text)
			about.record = report.ID
		}
		if !isSaid[about] && event.Kind != vt.Bell && event.Kind != vt.Notification {
			isSaid[about] = true
			last = append(last, event)
		}
	}
	slices.Reverse(last)
	m.Output(0, last)
}

// CatchUp follows Recall, once the hooks that waited for this daemon have been taken. Only now does
// the monitor notice which programs have ended, since a turn may have finished before its agent exited.
func (m *Monitor) CatchUp() {
	var client *tmuxClient
	m.update(func(now time.Time) {
		m.awaitsLastWords = false
		if m.announce == "" && m.owedCall != "" {
			m.announce = m.owedCall
		}
		m.owedCall = ""
		for _, p := range m.programs {
			switch {
			case p.pid == m.root || p.stopWatching != nil:
			case m.isAlive(p):
				m.watch(p)
			default:
				m.forgetProgram(p, now)
			}
		}
		if m.followsJobs() {
			m.scan(m.term.ForegroundGroup(), now)
			m.scheduleProbe(now)
		}
		m.applyUnnamed(tracker.Tick{}, now)
		client = m.tmux
	})
	if client != nil {
		client.server.catchUp()
	}
}

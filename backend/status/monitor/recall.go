package monitor

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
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
	m.cwd, m.exited = memo.Cwd, memo.Exited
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
	m.lastTracked = m.tracked
	m.published.Store(new(m.currentStatus()))
	m.owedCall = memo.Unannounced
	isInTurn := m.tracked.State == api.StateWorking || m.tracked.State == api.StateBlocked
	m.awaitsLastWords = isInTurn && !m.isAlive(m.front)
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

// CatchUp follows Recall, once the hooks that waited for this daemon have been taken. Only now does
// the monitor notice which programs have ended, since a turn may have finished before its agent exited.
func (m *Monitor) CatchUp() {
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
	})
}

package monitor

import (
	"time"

	"heed/backend/status/tracker"
)

// A probe is a timed check of which program is in front. That can only change after
// a key, output or an exit. Each of them is followed by a few probes, probeDelay
// later and then at growing gaps up to lastProbeGap, so an idle terminal costs nothing.
const (
	probeDelay   = 40 * time.Millisecond
	probeBackoff = 5
	lastProbeGap = time.Second
	// settledAge is how long a job may take to start the process that says what it is, as npx does.
	settledAge = 2 * time.Second
)

func (m *Monitor) scheduleProbe(now time.Time) {
	m.probeAt = earliest(m.probeAt, now.Add(probeDelay))
	m.probeGap = probeDelay
}

func (m *Monitor) probeIfDue(now time.Time) {
	if m.probeAt.IsZero() || now.Before(m.probeAt) {
		return
	}
	m.probeAt = time.Time{}
	if m.probeGap < lastProbeGap {
		m.probeGap *= probeBackoff
		m.probeAt = now.Add(m.probeGap)
	}
	if m.front.kind == tracker.Shell {
		m.refreshFront(0, now)
	} else {
		m.refreshFront(lastProbeGap, now)
	}
}

// refreshFront scans the processes if another group has the terminal. It also scans a
// job that holds no agent yet, if that job has not settled or its last scan is maxAge old.
func (m *Monitor) refreshFront(maxAge time.Duration, now time.Time) {
	if !m.followsJobs() {
		return
	}
	group := m.term.ForegroundGroup()
	isStale := now.Sub(m.scannedAt) >= maxAge || now.Sub(m.groupAt) < settledAge
	mayHoldNewAgent := isStale && !m.front.isLocalAgent()
	if group != m.group || mayHoldNewAgent || m.hasInnerJobChanged() || isStale && m.hasAgentStartedTmux(now) {
		m.scan(group, now)
	}
}

// hasAgentStartedTmux looks below an agent that has reported nothing, since a launcher can have an agent's name.
func (m *Monitor) hasAgentStartedTmux(now time.Time) bool {
	if m.front.hasSpoken() {
		return false
	}
	m.scannedAt = now
	return m.showsTmux(m.hub.processes.Job(m.front.pid, m.front.group))
}

func (m *Monitor) followsJobs() bool {
	return m.term != nil && !m.exited && !m.standby && !m.awaitsLastWords
}

package monitor

import (
	"time"

	"heed/backend/status/tracker"
	"heed/backend/sys/soon"
)

// A probe is a timed check of which program is in front. That can only change after
// a key, output or an exit. Each of them is followed by a few probes, probeDelay
// later and then at growing gaps up to lastProbeGap, so an idle terminal costs nothing.
// A job that has settled and only prints gets just the last of them.
const (
	probeDelay   = 40 * time.Millisecond
	probeBackoff = 5
	lastProbeGap = time.Second
	// staleAge is when a job with no agent is scanned again. It is just under lastProbeGap, since timers are not exact.
	staleAge = lastProbeGap - probeDelay
	// settledAge is how long a job may take to start the process that says what it is, as npx does.
	settledAge = 2 * time.Second
)

func (m *Monitor) scheduleProbe(now time.Time) {
	m.probeAt = earliest(m.probeAt, now.Add(probeDelay))
	m.probeGap = probeDelay
}

// probeAfterOutput spares a job that has settled the first probes, since a spinner would never let them end.
// Whoever takes the terminal from such a job shows at its first output, or at the probe that follows.
func (m *Monitor) probeAfterOutput(now time.Time) {
	isSettled := m.front.kind != tracker.Shell && m.session == 0 && now.Sub(m.groupAt) >= settledAge
	if !isSettled || !m.followsJobs() || m.term.ForegroundGroup() != m.group {
		m.scheduleProbe(now)
		return
	}
	m.probeAt = earliest(m.probeAt, now.Add(soon.UntilBeat(now)))
	m.probeGap = min(m.probeGap, lastProbeGap/probeBackoff)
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
		m.refreshFront(staleAge, now)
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

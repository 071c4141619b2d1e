package monitor

import (
	"log"
	"runtime/debug"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
)

// panicLogGap keeps a tracker that panics at every signal from filling the log.
const panicLogGap = time.Minute

// tracking is a terminal's tracker, with what it takes to replace one that has panicked.
type tracking struct {
	tracker *tracker.Tracker
	// tracked and trackerDeadline are the tracker's answers after the last signal.
	tracked         tracker.Status
	trackerDeadline time.Time

	focused bool
	// earlierTurns is what replaced trackers had counted, so that a turn's number is never used again.
	earlierTurns  int
	panicLoggedAt time.Time
}

// apply gives the tracker one signal, and logs it under a name for heed explain.
// A signal with no name is logged only if it changes the state.
func (m *Monitor) apply(signal tracker.Signal, source api.Source, name string, now time.Time) {
	before := m.tracked
	result := m.askTracker(signal, now)
	after := m.tracked
	if result.Announce != "" {
		m.announce = result.Announce
	}
	hasChanged := after.State != before.State || after.Outcome != before.Outcome
	if name == "" && hasChanged {
		source = after.Source
		name = "now " + string(after.State)
	}
	switch {
	case name == "":
	case result.Dropped != "":
		m.signals.drop(now, source, name, result.Dropped)
	default:
		m.signals.add(api.SignalRecord{At: now, Source: source, Signal: name, Used: true, Reason: after.Rule})
	}
}

// applyUnnamed is for the signals that come too often to be logged.
func (m *Monitor) applyUnnamed(signal tracker.Signal, now time.Time) {
	m.apply(signal, api.SourceNone, "", now)
}

func (m *Monitor) askTracker(signal tracker.Signal, now time.Time) (result tracker.Result) {
	if !m.tryTracker(now, func() { result = m.stepTracker(signal, now) }) {
		m.replaceTracker(now)
		return tracker.Result{Dropped: "the tracker failed, and was replaced; see the daemon's log"}
	}
	return result
}

func (m *Monitor) trackerWantsScreen(now time.Time) (wants bool) {
	if !m.tryTracker(now, func() { wants = m.tracker.WantsScreen(now) }) {
		m.replaceTracker(now)
	}
	return wants
}

func (m *Monitor) stepTracker(signal tracker.Signal, now time.Time) tracker.Result {
	m.tracker.LongCommand = time.Duration(m.hub.longCommand.Load())
	result := m.tracker.Apply(signal, now)
	m.noteTrackerAnswers()
	return result
}

func (m *Monitor) noteTrackerAnswers() {
	m.tracked = m.tracker.Status()
	m.tracked.Turn += m.earlierTurns
	m.trackerDeadline = m.tracker.Deadline()
}

// tryTracker runs a call into the tracker, and reports whether it returned. A
// panic must not end the daemon, since every agent would end with it.
func (m *Monitor) tryTracker(now time.Time, call func()) (returned bool) {
	defer func() {
		if cause := recover(); cause != nil && now.Sub(m.panicLoggedAt) >= panicLogGap {
			m.panicLoggedAt = now
			log.Printf("terminal %s gets a new tracker after a panic: %v\n%s", m.id, cause, debug.Stack())
		}
	}()
	call()
	return true
}

// replaceTracker starts afresh with the program in front, and keeps any attention that the user has not seen.
func (m *Monitor) replaceTracker(now time.Time) {
	known := []tracker.Signal{m.front.asFront(), tracker.SetAttention(m.tracked.Attention), tracker.Focus(m.focused)}
	m.startTracker(now)
	wasTold := m.tryTracker(now, func() {
		for _, signal := range known {
			m.stepTracker(signal, now)
		}
	})
	if !wasTold {
		m.startTracker(now)
	}
}

func (m *Monitor) startTracker(now time.Time) {
	m.earlierTurns = m.tracked.Turn
	m.tracker = tracker.New(now)
	m.noteTrackerAnswers()
}

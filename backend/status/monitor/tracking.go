package monitor

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
)

// tracking is a terminal's tracker, with what it takes to replace one that has panicked.
type tracking struct {
	tracker *tracker.Tracker
	// tracked and trackerDeadline are the tracker's answers after the last signal.
	tracked         tracker.Status
	trackerDeadline time.Time

	focused bool
	// earlierTurns is what replaced trackers had counted, so that a turn's number is never used again.
	earlierTurns int
}

// apply gives the tracker one signal, and logs it under a name for heed explain.
// A signal with no name is logged only if it changes the state.
func (m *Monitor) apply(signal tracker.Signal, source api.Source, name string, now time.Time) {
	before := m.tracked
	result := m.askTracker(signal, now)
	after := m.tracked
	if result.Announce != "" {
		m.announce, m.memo.unannounced = result.Announce, result.Announce
	}
	hasChanged := after.State != before.State || after.Outcome != before.Outcome
	if name == "" && hasChanged {
		source = after.Source
		name = "now " + string(after.State)
	}
	m.memo.hasNews = m.memo.hasNews || after.Attention != before.Attention
	switch {
	case name == "":
	case result.Dropped != "":
		m.memo.isStale = true // a word that is outranked is noted all the same
		m.signals.drop(now, source, name, result.Dropped)
	default:
		m.memo.hasNews = true
		m.signals.add(api.SignalRecord{At: now, Source: source, Signal: name, Used: true, Reason: after.Rule})
	}
}

// applyUnnamed is for the signals that come too often to be logged.
func (m *Monitor) applyUnnamed(signal tracker.Signal, now time.Time) {
	m.apply(signal, api.SourceNone, "", now)
}

func (m *Monitor) askTracker(signal tracker.Signal, now time.Time) (result tracker.Result) {
	if !m.hub.guard.Run(func() { result = m.stepTracker(signal, now) }) {
		m.replaceTracker(now)
		return tracker.Result{Dropped: "the tracker failed, and was replaced; see the daemon's log"}
	}
	return result
}

func (m *Monitor) trackerWantsScreen(now time.Time) (wants bool) {
	if !m.hub.guard.Run(func() { wants = m.tracker.WantsScreen(now) }) {
		m.replaceTracker(now)
	}
	return wants
}

func (m *Monitor) stepTracker(signal tracker.Signal, now time.Time) tracker.Result {
	m.tracker.LongCommand = time.Duration(m.hub.longCommand.Load())
	m.tracker.KeysMayBeUnseen(m.pane != nil)
	result := m.tracker.Apply(signal, now)
	m.noteTrackerAnswers()
	return result
}

func (m *Monitor) noteTrackerAnswers() {
	m.tracked = m.tracker.Status()
	m.tracked.Turn += m.earlierTurns
	m.trackerDeadline = m.tracker.Deadline()
}

// replaceTracker starts afresh with the program in front, and keeps any attention that the user has not seen.
func (m *Monitor) replaceTracker(now time.Time) {
	known := []tracker.Signal{m.front.asFront(), tracker.SetAttention(m.tracked.Attention), tracker.Focus(m.focused)}
	m.startTracker(now)
	wasTold := m.hub.guard.Run(func() {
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

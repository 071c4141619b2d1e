// Package monitor joins a terminal's bytes, keys, processes and hook events to
// its activity.Tracker. It finds out which process a signal belongs to, and owns
// the timers. What a signal means is the tracker's business, and who hears of
// the result is the daemon's.
package monitor

import (
	"fmt"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// Monitor watches one terminal. It is a terminal.Observer, and safe for concurrent use.
type Monitor struct {
	hub *Hub
	id  string

	mu      sync.Mutex
	term    Terminal
	tracker *tracker.Tracker
	jobs
	publisher
	trail trail
	// A timer is set for timerAt, and only while something is due.
	cancelTimer func()
	timerAt     time.Time
	closed      bool
}

// update runs a step under the lock, and then tells of whatever it changed.
func (m *Monitor) update(step func(now time.Time)) {
	m.mu.Lock()
	if !m.closed {
		now := m.hub.clock.Now()
		step(now)
		m.publish(now)
		m.schedule(now)
	}
	m.deliverAndUnlock()
}

// apply gives the tracker one signal. It goes into the trail under its name, or,
// with none, only if it changes the state.
func (m *Monitor) apply(signal tracker.Signal, source api.Source, name string, now time.Time) {
	before := m.tracker.Status()
	m.tracker.LongCommand = time.Duration(m.hub.longCommand.Load())
	result := m.tracker.Apply(signal, now)
	after := m.tracker.Status()
	if result.Announce != "" {
		m.announce = result.Announce
	}
	if name == "" && (after.State != before.State || after.Outcome != before.Outcome) {
		source, name = after.Source, "now "+string(after.State)
	}
	switch {
	case name == "":
	case result.Dropped != "":
		m.trail.drop(now, source, name, result.Dropped)
	default:
		m.trail.add(api.SignalRecord{At: now, Source: source, Signal: name, Used: true, Reason: after.Rule})
	}
}

// schedule leaves a timer that is due too early alone, so that a flood of output does not keep moving it.
func (m *Monitor) schedule(now time.Time) {
	var due time.Time
	for _, at := range [...]time.Time{m.tracker.Deadline(), m.probeAt, m.flushAt} {
		if !at.IsZero() && (due.IsZero() || at.Before(due)) {
			due = at
		}
	}
	if due.IsZero() || !m.timerAt.IsZero() && !due.Before(m.timerAt) {
		return
	}
	m.timerAt = due
	m.cancelTimer()
	m.cancelTimer = m.hub.clock.AfterFunc(due.Sub(now), func() { m.update(m.tick) })
}

func (m *Monitor) tick(now time.Time) {
	m.timerAt = time.Time{}
	m.probe(now)
	var tick tracker.Tick
	if m.tracker.WantsScreen(now) {
		tick.Screen = m.readScreen()
	}
	m.apply(tick, api.SourceNone, "", now)
}

func (m *Monitor) readScreen() *tracker.Screen {
	if m.term == nil {
		return &tracker.Screen{}
	}
	shown := m.term.Screen()
	canonical, echo := m.term.LineMode()
	return &tracker.Screen{Lines: shown.Lines, CursorRow: shown.CursorRow, Secret: canonical && !echo}
}

// Bind gives the monitor its terminal. isShell says that the first process is the user's shell.
func (m *Monitor) Bind(term Terminal, isShell bool) {
	m.hub.bind(term.PID(), m)
	m.update(func(now time.Time) {
		m.term, m.root, m.rootIsShell, m.edited = term, term.PID(), isShell, true
		m.scan(now)
		m.stir(now)
	})
}

// Output takes note of one read from the pty.
func (m *Monitor) Output(_ int, events []vt.Event) {
	m.update(func(now time.Time) {
		m.stir(now)
		if len(events) > 0 {
			m.catchUp(now)
		}
		m.apply(tracker.Output{}, api.SourceNone, "", now)
		for _, event := range events {
			m.take(event, now)
			m.publish(now)
		}
	})
}

// Input takes note of the user's keys.
func (m *Monitor) Input(keys input.Keys) {
	m.update(func(now time.Time) {
		// A line counts for the program that reads it, which may have started without a word.
		if keys.Class == input.Submit {
			m.catchUp(now)
			m.front.submitAt = now
		}
		m.stir(now)
		m.apply(tracker.Keys(keys), api.SourceNone, "", now)
	})
}

// Resizing does nothing: a size says nothing of status.
func (m *Monitor) Resizing() {}

// Exited takes note of the end of the terminal's first process.
func (m *Monitor) Exited(code int) {
	m.hub.unbind(m)
	m.update(func(now time.Time) {
		m.apply(tracker.Hangup{Code: code}, api.SourceProcess, fmt.Sprintf("the terminal's program exited with %d", code), now)
		m.release()
		m.front, m.exited, m.edited, m.urgent = &program{name: m.front.name}, true, true, true
	})
}

// SetFocused says whether the user is looking at the terminal.
func (m *Monitor) SetFocused(focused bool) {
	m.update(func(now time.Time) { m.apply(tracker.Focus(focused), api.SourceNone, "", now) })
}

// SetAttention marks the terminal by hand, with no notification.
func (m *Monitor) SetAttention(attention api.Attention) {
	m.update(func(now time.Time) {
		m.apply(tracker.Mark(attention), api.SourceNone, "", now)
		m.urgent = true
	})
}

// Tell gives the tracker something that only the daemon knows. Name is how heed explain shows it.
func (m *Monitor) Tell(signal tracker.Signal, name string) {
	m.update(func(now time.Time) {
		m.apply(signal, api.SourceProcess, name, now)
		m.urgent = true
	})
}

// SetStandby says that Heed itself has stopped the agent, which is no suspension.
func (m *Monitor) SetStandby(standby bool) {
	m.update(func(now time.Time) {
		m.standby = standby
		m.stir(now)
	})
}

// Status returns the status of the latest Change.
func (m *Monitor) Status() Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.published
}

// Signals returns the most recent signals, oldest first.
func (m *Monitor) Signals() []api.SignalRecord {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.trail.records()
}

// Close ends the watch. Call it before closing the terminal: a close by the user is no failure.
func (m *Monitor) Close() {
	m.hub.forget(m)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed, m.queue = true, nil
	m.release()
	m.cancelTimer()
}

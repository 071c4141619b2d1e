// Package monitor turns what happens in a terminal (output, keys, processes and
// hook events) into signals for that terminal's tracker, and publishes the status
// that results. It finds out which process each signal belongs to, and owns the
// timers. It must not know what a signal means, nor who hears of the status.
//
// Locks, outermost first: a conversation's delivery lock, a tmux server's lock for asking, Monitor.mu,
// that of a tmux pane's monitor, the terminal's own. Those of Hub, sharedEvents and keyQueue are never held while another is taken.
package monitor

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/status/screentext"
	"heed/backend/status/tracker"
	"heed/backend/terminal/vt"
)

// Monitor watches one terminal. It is a terminal.Observer, and safe for concurrent use.
type Monitor struct {
	hub  *Hub
	id   string
	keys keyQueue
	// pane is set if the monitor is a tmux pane's, and not a terminal's.
	pane *tmuxPane

	// mu can be held while the screen is parsed, so neither Input nor Status takes it.
	mu   sync.Mutex
	term Terminal
	tracking
	jobs
	publisher
	signals signalLog
	memo    memoState
	// A timer is set for timerAt, and only while something is due.
	timerAt     time.Time
	cancelTimer func()
	closed      bool
}

// update is the one way to change a monitor. It runs a step under the lock, after
// the keys that came before it, and then tells of whatever has changed.
func (m *Monitor) update(step func(now time.Time)) {
	m.mu.Lock()
	keys := m.keys.takeAll()
	if !m.closed {
		now := m.hub.clock.Now()
		for _, key := range keys {
			m.takeKey(key, now)
			m.publish(now)
		}
		step(now)
		m.publish(now)
		m.setTimer(now)
		m.writeMemo(now)
	}
	m.deliverAndUnlock()
}

// timerSlack is how much too early a timer may be, so that a flood of output does not keep moving it.
const timerSlack = 50 * time.Millisecond

// setTimer also puts a timer off, since each one that fires for nothing wakes several threads.
func (m *Monitor) setTimer(now time.Time) {
	due := earliest(m.trackerDeadline, m.probeAt, m.flushAt)
	if early := due.Sub(m.timerAt); due.IsZero() || early >= 0 && early < timerSlack {
		return
	}
	m.timerAt = due
	m.cancelTimer()
	m.cancelTimer = m.hub.clock.AfterFunc(due.Sub(now), func() { m.update(m.tick) })
}

// earliest ignores zero times, which stand for "never".
func earliest(times ...time.Time) (first time.Time) {
	for _, at := range times {
		if first.IsZero() || !at.IsZero() && at.Before(first) {
			first = at
		}
	}
	return first
}

// tick reads the screen under the lock, so that output which the reading has missed reaches the tracker after it.
func (m *Monitor) tick(now time.Time) {
	m.timerAt = time.Time{}
	m.probeIfDue(now)
	var tick tracker.Tick
	if m.trackerWantsScreen(now) {
		tick.Screen = m.readScreen()
	}
	m.applyUnnamed(tick, now)
}

func (m *Monitor) readScreen() *screentext.Screen {
	if m.term == nil {
		return &screentext.Screen{}
	}
	shown := m.term.Screen()
	canonical, echo := m.term.LineMode()
	return &screentext.Screen{Lines: shown.Lines, CursorRow: shown.CursorRow, Secret: canonical && !echo, InEditor: isViewerName(m.front.within)}
}

// Bind gives the monitor its terminal. isShell says that the first process is the user's shell.
func (m *Monitor) Bind(term Terminal, isShell bool) {
	m.hub.bind(term.PID(), m)
	m.keys.bind(term)
	m.update(func(now time.Time) {
		m.term = term
		m.root = term.PID()
		m.rootIsShell = isShell
		m.dirty = true
		m.scan(term.ForegroundGroup(), now)
		m.scheduleProbe(now)
	})
}

// Output takes note of one read from the pty.
func (m *Monitor) Output(_ int, events []vt.Event) {
	m.update(func(now time.Time) {
		m.probeAfterOutput(now)
		if slices.ContainsFunc(events, m.mayBeFromNewProgram) {
			m.refreshFront(probeDelay, now)
		} else if len(events) > 0 {
			m.refreshFront(lastProbeGap, now)
		}
		if m.tmux != nil {
			m.tmux.noteOutput()
		}
		m.applyUnnamed(tracker.Output{}, now)
		for _, event := range events {
			m.takeEvent(event, now)
			m.publish(now)
		}
	})
}

// Resizing does nothing: a size says nothing of status.
func (m *Monitor) Resizing() {}

// Exited takes note of the end of the terminal's first process.
func (m *Monitor) Exited(code int) {
	m.hub.unbind(m)
	m.update(func(now time.Time) {
		m.apply(tracker.Hangup{Code: code}, api.SourceProcess, fmt.Sprintf("the terminal's program exited with %d", code), now)
		m.forgetPrograms()
		m.front = &program{name: m.front.name}
		m.exited = true
		m.dirty = true
		m.urgent = true
	})
}

// SetFocused says whether the user is looking at the terminal.
func (m *Monitor) SetFocused(focused bool) {
	var client *tmuxClient
	m.update(func(now time.Time) {
		m.focused = focused
		m.applyUnnamed(tracker.Focus(focused), now)
		if client = m.tmux; client != nil {
			client.focused.Store(focused)
		}
	})
	if client != nil {
		client.server.refocus()
	}
}

// SetAttention marks the terminal by hand, with no notification.
func (m *Monitor) SetAttention(attention api.Attention) {
	var panes []*tmuxPane
	m.update(func(now time.Time) {
		if panes = m.panesToMark(attention); len(panes) == 0 || attention == api.AttentionNone {
			m.applyUnnamed(tracker.SetAttention(attention), now)
		}
		m.urgent = true
	})
	for _, pane := range panes {
		pane.SetAttention(attention)
	}
}

// Tell gives the tracker something that only the daemon knows. Name is how heed explain shows it.
func (m *Monitor) Tell(signal tracker.Signal, name string) {
	m.update(func(now time.Time) {
		m.apply(signal, api.SourceProcess, name, now)
		m.urgent = true
	})
}

// SetStandby says that Heed itself has stopped the agent, which must not be taken for the user's Ctrl-Z.
func (m *Monitor) SetStandby(standby bool) {
	m.update(func(now time.Time) {
		m.standby = standby
		m.scheduleProbe(now)
	})
}

// Status returns the status of the latest Change. It never waits.
func (m *Monitor) Status() Status { return *m.published.Load() }

// Rule names what decides the state now.
func (m *Monitor) Rule() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if shown := m.shownPane(); shown != nil {
		return "in tmux window " + shown.window + ": " + shown.pane.Rule()
	}
	return m.tracked.Rule
}

// Signals returns the most recent signals, oldest first.
func (m *Monitor) Signals() []api.SignalRecord {
	m.mu.Lock()
	defer m.mu.Unlock()
	records := m.signals.records()
	if shown := m.shownPane(); shown != nil {
		records = append(records, shown.pane.Signals()...)
		slices.SortStableFunc(records, func(a, b api.SignalRecord) int { return a.At.Compare(b.At) })
	}
	return records
}

// Close ends the watch. Call it before closing the terminal: a close by the user is no failure.
func (m *Monitor) Close() {
	m.hub.forget(m)
	defer m.tellListener(Step{Closed: true})
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	m.undelivered = nil
	m.forgetPrograms()
	m.cancelTimer()
}

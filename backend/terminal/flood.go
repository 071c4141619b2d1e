package terminal

import "time"

const (
	// floodRate, in bytes a second, is far above any agent's output, and below what xterm.js can parse.
	floodRate = 2_500_000
	// floodPause is how often a hidden view checks that a flood goes on.
	floodPause = 100 * time.Millisecond
	// floodGlance is how often a visible view checks, and so how late the prompt after Ctrl-C can be.
	floodGlance = 4 * time.Millisecond
	// floodLull ends a flood that no key has touched. A busy machine makes shorter ones.
	floodLull = 20 * time.Millisecond
	// keyEffect is how long a key may take to end a flood.
	keyEffect = 100 * time.Millisecond
	// skimPause is how often a visible view is shown a flood of plain lines.
	skimPause = 200 * time.Millisecond
	// batchPause is how often a visible view is sent a flood of repaints.
	batchPause = 66 * time.Millisecond
	// refillAfter lets a view paint a flood's last screen before the scrollback is sent.
	refillAfter = 50 * time.Millisecond
	// smallOutput is more than a prompt or a spinner, and less than what a skim leaves of a flood.
	smallOutput = 4 << 10
)

// floodMeter tells a flood from ordinary output.
type floodMeter struct {
	since    time.Time
	revision uint64
	flooding bool
}

// isUnderWay judges by the last whole period, and by what has come since.
func (m *floodMeter) isUnderWay(revision uint64, now time.Time, period time.Duration) bool {
	elapsed := now.Sub(m.since)
	fast := float64(revision-m.revision) > floodRate*max(elapsed, period).Seconds()
	if elapsed >= period {
		m.since, m.revision, m.flooding = now, revision, fast
	}
	return fast || m.flooding
}

// skim is the state of a visible view that has fallen a whole scrollback behind a flood.
// It gets only the latest screen, now and then, and one replay when the flood is over.
type skim struct {
	// activeAt is when the flood last ran, or the view was last seen parsing it.
	activeAt, shownAt, typedAt time.Time
	wasBusy                    bool
}

// batch is the state of a visible view under a flood that it cannot skip. It gets every byte, in few large frames.
type batch struct {
	meter    floodMeter
	underWay bool
	sentAt   time.Time
}

// jump skips what a view would lose anyway or, while it skims, all but the screen.
func (t *Terminal) jump(v *view) {
	if v.reader.Jump(t.scrollback) && v.live && v.visible && v.skim == nil {
		v.skim = &skim{activeAt: time.Now()}
	}
	if v.skim != nil {
		v.reader.Jump(0)
	}
}

// pace decides whether a view sits out a flood for now, and returns when to decide again, or zero.
func (t *Terminal) pace(v *view, closing bool) (again time.Duration) {
	now := time.Now()
	if v.skim != nil && (closing || !v.visible) {
		t.rewind(v)
	}
	v.batch.underWay = v.batch.meter.isUnderWay(t.journal.Rough(), now, floodPause) && v.visible && v.live && !closing
	switch v.paused = false; {
	case v.skim != nil:
		return t.paceSkim(v, now)
	case v.batch.underWay && now.Sub(v.batch.sentAt) < batchPause && v.reader.Backlog() < batched.backlog:
		v.paused = true
		return floodGlance
	case !v.visible && !closing && v.flood.isUnderWay(t.journal.End(), now, floodPause):
		// It would spend the program's processor on lines that nobody sees.
		v.paused = true
		return floodPause
	}
	return 0
}

func (t *Terminal) paceSkim(v *view, now time.Time) (again time.Duration) {
	s := v.skim
	lull := floodLull
	if now.Sub(s.typedAt) < keyEffect {
		lull = floodGlance
	}
	flooding := v.flood.isUnderWay(t.journal.End(), now, lull) && v.reader.Backlog() == 0
	busy := v.unacknowledged > smallOutput
	if flooding || busy || s.wasBusy {
		s.activeAt = now
	}
	s.wasBusy = busy
	switch {
	case flooding && (busy || now.Sub(s.shownAt) < skimPause):
		v.paused = true
	case flooding:
		s.shownAt = now
	case busy:
		return 0 // its acknowledgement is the next news
	case now.Sub(s.activeAt) >= refillAfter:
		t.rewind(v)
	}
	return floodGlance
}

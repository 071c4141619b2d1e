package pace

import (
	"testing"
	"time"
)

// rig is one view of a terminal, on a clock of its own.
type rig struct {
	Pacer

	t     *testing.T
	facts Facts
}

func newRig(t *testing.T, visible bool) *rig {
	r := &rig{t: t, facts: Facts{Now: time.Unix(1000, 0)}}
	r.SetVisible(visible, r.facts.Now)
	r.Step(r.facts)
	r.ReplayEnded()
	return r
}

// Each of these lets time pass, with or without output, and takes a step.

func (r *rig) quiet(span time.Duration) Decision {
	r.facts.Now = r.facts.Now.Add(span)
	return r.Step(r.facts)
}

func (r *rig) lines(span time.Duration) Decision {
	r.facts.Output += floodFor(span)
	return r.quiet(span)
}

func (r *rig) repaint(span time.Duration) Decision {
	r.facts.Unskippable += floodFor(span)
	return r.lines(span)
}

func floodFor(span time.Duration) uint64 { return uint64(2 * floodRate * span.Seconds()) }

func (r *rig) expect(got Decision, mode Mode, want Decision) {
	r.t.Helper()
	if r.Mode() != mode || got != want {
		r.t.Fatalf("mode %d with %+v, want mode %d with %+v", r.Mode(), got, mode, want)
	}
}

var (
	send        = Decision{}
	sendAndLook = Decision{Again: quickLook}
	holdAndLook = Decision{Hold: true, Again: quickLook}
	pause       = Decision{Hold: true, Again: floodPeriod}
	replay      = Decision{Replay: true}
)

// skimming returns a view that has just been shown a flood's latest screen.
func skimming(t *testing.T) *rig {
	r := newRig(t, true)
	r.Skipped(r.facts.Now)
	r.quiet(0)
	r.expect(r.lines(floodLull), Skimming, sendAndLook)
	return r
}

func TestAnAgentsOutputIsSentAsItComes(t *testing.T) {
	for _, visible := range []bool{true, false} {
		r := newRig(t, visible)
		for range 100 {
			r.facts.Output += 4 << 10
			r.facts.Unskippable += 4 << 10
			r.expect(r.quiet(10*time.Millisecond), Steady, send)
		}
	}
}

func TestAViewThatKeepsUpWithPlainLinesGetsThemAll(t *testing.T) {
	r := newRig(t, true)
	r.expect(r.lines(time.Second), Steady, send)
}

func TestAFloodOfRepaintsIsBatched(t *testing.T) {
	r := newRig(t, true)
	r.expect(r.repaint(floodPeriod), Batching, send)
	if r.FrameBytes() != large.frame {
		t.Error("its frames are small")
	}
	r.Sending(1)
	r.expect(r.repaint(quickLook), Batching, holdAndLook)
	r.expect(r.repaint(batchInterval), Batching, send)
	r.Sending(1)
	r.facts.Backlog = large.backlog
	r.expect(r.repaint(quickLook), Batching, send)
	r.expect(r.quiet(time.Second), Steady, send)
}

func TestAHiddenViewSitsOutAFlood(t *testing.T) {
	for name, end := range map[string]func(*rig) Decision{
		"it is over":          func(r *rig) Decision { return r.quiet(floodPeriod) },
		"the view is shown":   func(r *rig) Decision { r.SetVisible(true, r.facts.Now); return r.lines(quickLook) },
		"the terminal closes": func(r *rig) Decision { r.facts.Closing = true; return r.lines(quickLook) },
	} {
		t.Run("until "+name, func(t *testing.T) {
			r := newRig(t, false)
			r.expect(r.lines(floodPeriod), Paused, pause)
			if r.WantsOutput() {
				t.Error("each read would wake it")
			}
			r.expect(end(r), Steady, send)
		})
	}
}

func TestOnlyAWatchedViewSkims(t *testing.T) {
	hidden, replaying, batching := newRig(t, false), newRig(t, true), newRig(t, true)
	replaying.ReplayBegan()
	batching.repaint(floodPeriod)
	for r, want := range map[*rig]Mode{hidden: Steady, replaying: Steady, batching: Skimming} {
		if r.Skipped(r.facts.Now); r.Mode() != want {
			t.Errorf("mode %d, want %d", r.Mode(), want)
		}
	}
}

func TestSkimmingShowsAScreenNowAndThenAndEndsInAReplay(t *testing.T) {
	r := skimming(t)
	r.expect(r.lines(floodLull), Skimming, holdAndLook)
	r.expect(r.lines(skimInterval), Skimming, sendAndLook)
	r.Sending(2 * smallOutput)
	r.expect(r.lines(skimInterval), Skimming, holdAndLook)
	r.expect(r.quiet(time.Second), Skimming, send)
	r.Acknowledged(2*smallOutput, r.facts.Now)
	r.expect(r.quiet(time.Second), Skimming, sendAndLook)
	r.expect(r.quiet(replayAfter), Steady, replay)
	r.expect(r.quiet(0), Steady, send)
}

func TestAfterAKeyAShortGapEndsAFlood(t *testing.T) {
	r := skimming(t)
	r.expect(r.quiet(quickLook), Skimming, holdAndLook)
	r.Typed(r.facts.Now)
	r.expect(r.quiet(quickLook), Skimming, sendAndLook)
}

func TestSkimmingEndsWhenNobodyWatches(t *testing.T) {
	r := skimming(t)
	r.SetVisible(false, r.facts.Now)
	r.expect(r.lines(floodPeriod), Paused, Decision{Replay: true, Hold: true, Again: floodPeriod})

	r = skimming(t)
	r.facts.Closing = true
	r.expect(r.lines(quickLook), Steady, replay)

	r = skimming(t)
	r.ReplayBegan()
	r.expect(r.lines(quickLook), Steady, send)
}

func TestAViewGetsAWindowOfOutputAtATime(t *testing.T) {
	r := newRig(t, true)
	if r.Sending(usual.window); !r.IsFull() || r.WantsOutput() {
		t.Error("it takes more than a window")
	}
	if r.Acknowledged(1, r.facts.Now); r.IsFull() {
		t.Error("an acknowledgement made no room")
	}
	r.Acknowledged(1<<30, r.facts.Now)
	if r.Sending(usual.window); !r.IsFull() {
		t.Error("acknowledging too much earned it credit")
	}
}

func TestAProgramWaitsOnlyForAVisibleViewThatAnswers(t *testing.T) {
	const behind = MaxBacklog + 1
	if newRig(t, false).Trails(behind) {
		t.Error("it waits for a hidden view")
	}
	r := newRig(t, true)
	start := r.facts.Now
	if r.CheckStall(start.Add(time.Hour)); !r.Trails(behind) || r.Trails(MaxBacklog) {
		t.Error("a view that owes nothing is not waited for at the limit")
	}
	r.Sending(1)
	if next := r.CheckStall(start.Add(time.Second)); !next.Equal(start.Add(StallAfter)) || !r.Trails(behind) {
		t.Errorf("it gave up early, or checks again at %v", next)
	}
	if r.CheckStall(start.Add(StallAfter)); r.Trails(behind) {
		t.Error("it waits for a stalled view")
	}
	if r.Acknowledged(1, start.Add(time.Minute)); !r.Trails(behind) {
		t.Error("an acknowledgement did not end the stall")
	}
}

func TestTheReaderRestsOnlyBesideAProgramAtFullSpeed(t *testing.T) {
	var reads Reads
	now := time.Unix(1000, 0)
	for i, read := range []struct {
		after time.Duration
		bytes int
		want  Rest
	}{
		{0, 80, Rest{}},
		{fullSpeedSpan, fullSpeedBytes, Rest{Yield: true}},
		{0, 80, Rest{Sleep: true}},
		{0, fullRead, Rest{}},
		{fullSpeedSpan, 80, Rest{}},
		{time.Second, fullSpeedBytes, Rest{}},
	} {
		now = now.Add(read.after)
		if got := reads.Step(read.bytes, now); got != read.want {
			t.Errorf("read %d: %+v, want %+v", i, got, read.want)
		}
	}
}

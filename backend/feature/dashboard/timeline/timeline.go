// Package timeline records how a terminal spent its recent hours, in bounded
// room. Time is an argument: it has no clock, timer or I/O.
package timeline

import (
	"slices"
	"time"

	"heed/backend/api"
)

const (
	// Window is a working day.
	Window = 8 * time.Hour
	// MaxSpans is about as many stretches as the dashboard's bar can tell apart.
	MaxSpans = 200
)

// PhaseOf counts a terminal as waiting while it is blocked, or holds news that the user has not seen.
func PhaseOf(activity api.Activity) api.Phase {
	switch {
	case activity.State == api.StateWorking:
		return api.PhaseWorking
	case activity.State == api.StateBlocked, activity.Attention != api.AttentionNone && activity.Attention != "":
		return api.PhaseWaiting
	default:
		return api.PhaseIdle
	}
}

// Timeline is empty at its zero value, and is not safe for concurrent use.
type Timeline struct{ spans []api.Span }

// Enter notes the phase from now on, and reports whether it is a new one.
func (t *Timeline) Enter(phase api.Phase, now time.Time) (isNew bool) {
	// Truncating also drops the monotonic clock, which stands still while the machine sleeps.
	now = now.Truncate(time.Millisecond)
	if len(t.spans) > 0 {
		last := t.spans[len(t.spans)-1]
		if last.Phase == phase {
			return false
		}
		if now.Before(last.Start) {
			now = last.Start
		}
	}
	t.spans = append(slices.Delete(t.spans, 0, t.firstInWindow(now)), api.Span{Phase: phase, Start: now})
	if len(t.spans) > MaxSpans {
		t.dropShortest()
	}
	return true
}

// Spans returns the stretches of the last Window, oldest first.
func (t *Timeline) Spans(now time.Time) []api.Span {
	spans := append([]api.Span{}, t.spans[t.firstInWindow(now):]...)
	if from := now.Add(-Window).Truncate(time.Millisecond); len(spans) > 0 && spans[0].Start.Before(from) {
		spans[0].Start = from
	}
	return spans
}

func (t *Timeline) firstInWindow(now time.Time) int {
	first := 0
	for first+1 < len(t.spans) && now.Sub(t.spans[first+1].Start) >= Window {
		first++
	}
	return first
}

// dropShortest gives the shortest stretch to the one before it, so that a
// program whose state flickers cannot push the long stretches out.
func (t *Timeline) dropShortest() {
	length := func(i int) time.Duration { return t.spans[i+1].Start.Sub(t.spans[i].Start) }
	shortest := 1
	for i := 2; i < len(t.spans)-1; i++ {
		if length(i) < length(shortest) {
			shortest = i
		}
	}
	t.spans = slices.CompactFunc(slices.Delete(t.spans, shortest, shortest+1), func(a, b api.Span) bool { return a.Phase == b.Phase })
}

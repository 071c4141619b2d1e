package timeline_test

import (
	"slices"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/feature/dashboard/timeline"
)

func at(offset time.Duration) time.Time { return time.Unix(1_700_000_000, 0).Add(offset) }

func TestWaitingIsBlockedOrUnseen(t *testing.T) {
	for activity, want := range map[api.Activity]api.Phase{
		{State: api.StateWorking, Attention: api.AttentionNone}:       api.PhaseWorking,
		{State: api.StateBlocked, Attention: api.AttentionNeedsInput}: api.PhaseWaiting,
		{State: api.StateBlocked, Attention: api.AttentionNone}:       api.PhaseWaiting,
		{State: api.StateIdle, Attention: api.AttentionFinished}:      api.PhaseWaiting,
		{State: api.StateIdle, Attention: api.AttentionFailed}:        api.PhaseWaiting,
		{State: api.StateIdle, Attention: api.AttentionNone}:          api.PhaseIdle,
		{State: api.StateUnknown, Attention: api.AttentionNone}:       api.PhaseIdle,
	} {
		if got := timeline.PhaseOf(activity); got != want {
			t.Errorf("%+v is %s, want %s", activity, got, want)
		}
	}
}

func TestOnlyChangesWithinTheWindowAreKept(t *testing.T) {
	var line timeline.Timeline
	line.Enter(api.PhaseIdle, at(0))
	line.Enter(api.PhaseWorking, at(time.Hour))
	line.Enter(api.PhaseWorking, at(3*time.Hour))
	line.Enter(api.PhaseWaiting, at(4*time.Hour))
	want := []api.Span{{Phase: api.PhaseWorking, Start: at(2 * time.Hour)}, {Phase: api.PhaseWaiting, Start: at(4 * time.Hour)}}
	if got := line.Spans(at(timeline.Window + 2*time.Hour)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAClockSetBackKeepsTheOrder(t *testing.T) {
	var line timeline.Timeline
	line.Enter(api.PhaseIdle, at(time.Hour))
	line.Enter(api.PhaseWorking, at(0))
	if spans := line.Spans(at(time.Hour)); spans[1].Start.Before(spans[0].Start) {
		t.Errorf("got %v", spans)
	}
}

func TestFlickerIsBoundedAndKeepsTheLongStretches(t *testing.T) {
	var line timeline.Timeline
	line.Enter(api.PhaseIdle, at(0))
	line.Enter(api.PhaseWaiting, at(time.Hour))
	for i := range 20 * timeline.MaxSpans {
		line.Enter([]api.Phase{api.PhaseWorking, api.PhaseIdle}[i%2], at(2*time.Hour+time.Duration(i)*time.Millisecond))
	}
	spans := line.Spans(at(3 * time.Hour))
	if len(spans) > timeline.MaxSpans || spans[len(spans)-1].Phase != api.PhaseIdle {
		t.Errorf("%d spans, the last %v", len(spans), spans[len(spans)-1])
	}
	if spans[1] != (api.Span{Phase: api.PhaseWaiting, Start: at(time.Hour)}) || spans[2].Start.Sub(at(2*time.Hour)) > 5*time.Second {
		t.Errorf("the hour of waiting became %v", spans[1:3])
	}
}

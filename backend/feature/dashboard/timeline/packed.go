package timeline

import (
	"slices"
	"time"

	"heed/backend/api"
)

// phases gives each phase its number in a Packed timeline, so the list is only ever added to.
var phases = []api.Phase{api.PhaseIdle, api.PhaseWorking, api.PhaseWaiting}

// Packed is a timeline in few bytes of JSON. Each span is its phase's number, and the
// milliseconds from the start of the span before it, or from 1970 for the first.
type Packed [][2]int64

// Pack returns all that the timeline holds.
func (t *Timeline) Pack() Packed {
	packed := make(Packed, len(t.spans))
	var previous int64
	for i, span := range t.spans {
		start := span.Start.UnixMilli()
		packed[i] = [2]int64{int64(slices.Index(phases, span.Phase)), start - previous}
		previous = start
	}
	return packed
}

// Unpack passes over the phases that only a later version knows.
func (p Packed) Unpack() Timeline {
	var t Timeline
	var start int64
	for _, span := range p {
		start += span[1]
		if phase := span[0]; phase >= 0 && phase < int64(len(phases)) {
			t.Enter(phases[phase], time.UnixMilli(start))
		}
	}
	return t
}

package monitor

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/sys/text"
)

const (
	// trailLength covers a few turns with their tools.
	trailLength = 100
	// maxSignalName keeps a caller's own words, such as an event's name, to a line.
	maxSignalName = 100
)

// trail keeps the most recent signals for heed explain. It holds no prompts and no output.
type trail struct {
	ring []api.SignalRecord
	// oldest is where the ring starts once it is full.
	oldest int
}

func (t *trail) add(record api.SignalRecord) {
	record.Signal = text.Printable(record.Signal[:min(len(record.Signal), maxSignalName)])
	if len(t.ring) > 0 {
		last := &t.ring[(t.oldest+len(t.ring)-1)%len(t.ring)]
		if last.Signal == record.Signal && last.Reason == record.Reason {
			last.At = record.At
			return
		}
	}
	if len(t.ring) < trailLength {
		t.ring = append(t.ring, record)
		return
	}
	t.ring[t.oldest], t.oldest = record, (t.oldest+1)%trailLength
}

func (t *trail) drop(at time.Time, source api.Source, signal, reason string) {
	t.add(api.SignalRecord{At: at, Source: source, Signal: signal, Reason: reason})
}

func (t *trail) records() []api.SignalRecord {
	return append(slices.Clone(t.ring[t.oldest:]), t.ring[:t.oldest]...)
}

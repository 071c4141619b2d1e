package monitor

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/sys/text"
)

const (
	// signalLogLength covers a few turns with their tools.
	signalLogLength = 100
	// maxSignalName keeps a caller's own words, such as an event's name, to a line.
	maxSignalName = 100
)

// signalLog keeps the most recent signals for heed explain. It holds no prompts and no output.
type signalLog struct {
	ring []api.SignalRecord
	// oldest is where the ring starts once it is full.
	oldest int
}

// add only moves the time of the last record if the new one repeats it.
func (l *signalLog) add(record api.SignalRecord) {
	record.Signal = text.Printable(record.Signal[:min(len(record.Signal), maxSignalName)])
	if len(l.ring) > 0 {
		last := &l.ring[(l.oldest+len(l.ring)-1)%len(l.ring)]
		if last.Signal == record.Signal && last.Reason == record.Reason {
			last.At = record.At
			return
		}
	}
	if len(l.ring) < signalLogLength {
		l.ring = append(l.ring, record)
		return
	}
	l.ring[l.oldest] = record
	l.oldest = (l.oldest + 1) % signalLogLength
}

func (l *signalLog) drop(at time.Time, source api.Source, signal, reason string) {
	l.add(api.SignalRecord{At: at, Source: source, Signal: signal, Reason: reason})
}

func (l *signalLog) records() []api.SignalRecord {
	return append(slices.Clone(l.ring[l.oldest:]), l.ring[:l.oldest]...)
}

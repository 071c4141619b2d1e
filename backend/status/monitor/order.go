package monitor

import (
	"time"

	"heed/backend/status/agent"
	"heed/backend/status/tracker"
)

// maxOvertaking is how far one hook can get ahead of another. A longer step back is the clock being set.
const maxOvertaking = 5 * time.Second

// latestEvent is the newest event of a conversation's main agent.
type latestEvent struct {
	step tracker.Step
	turn string
	at   time.Time
}

// take reports false for an event that a later one of its turn has overtaken, as can happen where the agent does not wait for its hooks.
func (l *latestEvent) take(event agent.Event) bool {
	if behind := l.at.Sub(event.At); event.Turn == l.turn && behind > 0 && behind < maxOvertaking {
		return false
	}
	*l = latestEvent{event.Step, event.Turn, event.At}
	return true
}

func (l *latestEvent) leavesTurnOpen() bool {
	return l.step == tracker.Submit || l.step == tracker.Work || l.step == tracker.Ask || l.step == tracker.Answered
}

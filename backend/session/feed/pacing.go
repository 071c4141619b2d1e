package feed

import (
	"time"

	"heed/backend/api"
	"heed/backend/sys/queue"
)

const (
	// floodPause spaces full batches, so that one terminal's flood of changes cannot swamp the page.
	floodPause = 100 * time.Millisecond
	// viewerPause follows each event for a viewer, which so gets at most half of what it reads in a second.
	viewerPause = 2 * time.Millisecond
)

// pacing picks what to send of the events that wait, and says how long to pause after that.
type pacing func(waiting []api.Event) (batch []api.Event, pause time.Duration)

func everyStep(waiting []api.Event) ([]api.Event, time.Duration) {
	if len(waiting) >= queue.Backlog {
		return waiting, floodPause
	}
	return waiting, 0
}

// latestStates keeps a flood of changes from queueing on the link, in front of another terminal's dot.
// It leaves out the events that a viewer makes for itself.
func latestStates(waiting []api.Event) (batch []api.Event, pause time.Duration) {
	places := map[string]int{}
	for _, event := range waiting {
		if event.Type == api.EventActivity || event.Type == api.EventNotify || event.Type == api.EventHosts {
			continue
		}
		if event.Type == api.EventTerminal {
			if place, isWaiting := places[event.Terminal.ID]; isWaiting {
				batch[place] = event
				continue
			}
			places[event.Terminal.ID] = len(batch)
		}
		if event.Type == api.EventClosed {
			delete(places, event.TerminalID)
		}
		batch = append(batch, event)
	}
	return batch, time.Duration(len(batch)) * viewerPause
}

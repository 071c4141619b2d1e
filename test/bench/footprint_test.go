//go:build bench

package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

const (
	someTerminals, manyTerminals = 50, 500
	// comeToRest covers the last saves of scrollback, and the collection of garbage in the daemon and the page.
	comeToRest = 20 * time.Second
	// idleWindow is the period of WebKit's own memory check, so that it counts exactly once.
	idleWindow = 30 * time.Second
	// A timer with a period of up to idleWindow/stillParts would wake the daemon in every part.
	stillParts = 2

	listRuns, eventRuns = 31, 201
)

func partName(t *testing.T, pid int) string {
	return "of which " + labelled(t, fmt.Sprintf("/proc/%d/status", pid), "Name")
}

func measureScale(t *testing.T, r *report) {
	d := testkit.Start(t, withProfile(t))
	id, reports := openReporter(t, d)
	opened := 1
	measureWith := func(count int) (memory, listing, event float64) {
		for ; opened < count; opened++ {
			d.OpenShell()
		}
		time.Sleep(comeToRest / 5)
		memory = megabytesHeld(t, daemonProcesses(t, d)...)
		listing = collect(listRuns, func() float64 {
			start := time.Now()
			testkit.Must(t, d.Command("ls").Run())
			return millisecondsSince(start)
		}).median()
		return memory, listing, timeEvents(t, d, id, func(sequence string) { write(t, reports, sequence) }).median()
	}
	memory, listing, event := measureWith(someTerminals)
	moreMemory, moreListing, moreEvent := measureWith(manyTerminals)
	const with50 = "with 50"
	r.add("500 terminals: the daemon's memory", moreMemory, "MB", atMost(moreMemory/memory, 10, "×"), figures{with50: memory})
	r.add("500 terminals: heed ls", moreListing, "ms", atMost(moreListing/listing, 10, "×"), figures{with50: listing})
	r.add("500 terminals: report to event", moreEvent, "ms", atMost(moreEvent/event, 2, "×"), figures{with50: event})
}

// timeEvents times a watched terminal's reports, each until a client has its event.
func timeEvents(t *testing.T, d *testkit.Daemon, id string, send func(sequence string)) samples {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	defer cancel()
	events, err := d.Client.Events(ctx)
	testkit.Must(t, err)
	defer events.Close()
	testkit.Must(t, events.Present(ctx, api.Presence{Focused: id}))
	return collect(eventRuns, func() float64 {
		sequence, state := reportBusy, api.StateWorking
		if d.Terminal(id).State == state {
			sequence, state = reportIdle, api.StateIdle
		}
		time.Sleep(keyGap)
		start := time.Now()
		send(sequence)
		for {
			event, err := events.Next(ctx)
			testkit.Must(t, err)
			if event.Type == api.EventActivity && event.TerminalID == id && event.Activity.State == state {
				return millisecondsSince(start)
			}
		}
	})
}

//go:build bench

package bench

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

const (
	startRuns = 7
	bareWails = "bare Wails"

	someTerminals, manyTerminals = 50, 500
	// comeToRest covers the last saves of scrollback, and the collection of garbage in the daemon and the page.
	comeToRest = 20 * time.Second
	// idleWindow is the period of WebKit's own memory check, so that it counts exactly once.
	idleWindow = 30 * time.Second
	// A timer with a period of up to idleWindow/stillParts would wake the daemon in every part.
	stillParts = 2

	listRuns, eventRuns = 31, 201
)

func blankPage(t *testing.T) []string {
	page, err := filepath.Abs("testdata/blank")
	testkit.Must(t, err)
	return bareWindow(page)
}

// measureStart gives Heed no head start: each run begins with no daemon and no saved tab.
func measureStart(t *testing.T, r *report) {
	s := newStage(t)
	timeStart := func(argv []string) func() float64 {
		return func() float64 {
			time.Sleep(settling)
			start := time.Now()
			w := s.open(argv)
			delay := millisecondsSince(start)
			w.close()
			opened, _ := s.Client.Terminals(context.Background()) // only Heed's window leaves a daemon
			for _, terminal := range opened {
				testkit.Must(t, s.Client.CloseTerminal(context.Background(), terminal.ID))
			}
			s.Stop()
			return delay
		}
	}
	delays := medians(interleave(startRuns, map[string]func() float64{
		heed: timeStart(heedWindow(s)), bareWails: timeStart(blankPage(t)),
		"Alacritty": timeStart(alacritty(s, "bash", "-l")), "VTE": timeStart(vte(s)),
	}))
	own := delays.takeOwn()
	r.add("start until the prompt is painted", own, "ms", atMost(own/delays[bareWails], 1.5, "×"), delays)
}

// measureFifty shows each terminal in turn, so that the page holds all that it is willing to.
func measureFifty(t *testing.T, r *report) {
	s := newStage(t)
	// The two windows never run together, since they would share the cost of their libraries.
	bare := s.open(blankPage(t))
	time.Sleep(comeToRest / 5)
	floor := megabytesHeld(t, windowProcesses(bare.process.PID)...)
	bare.close()

	testkit.WriteFile(t, filepath.Join(s.Home, "flood"), floodTail(scrollback))
	w, first := s.openHeed()
	s.fillOnScreen(first)
	for range someTerminals - 1 {
		s.fillOnScreen(s.OpenShell())
	}
	time.Sleep(comeToRest)

	daemon, page := daemonProcesses(t, s.Daemon), windowProcesses(w.process.PID)
	all := slices.Concat(page, daemon)
	held := megabytesHeld(t, all...)
	beside := figures{bareWails: floor}
	for _, pid := range all {
		beside[partName(t, pid)] += megabytesHeld(t, pid)
	}
	r.add("memory, 50 full terminals", held, "MB", atMost(held/floor, 2, "×"), beside)

	before := map[int]usage{}
	for _, pid := range all {
		before[pid] = usageOf(t, pid)
	}
	wakeUps := collect(stillParts, func() float64 { return wakeUpsIn(t, idleWindow/stillParts, daemon...) })
	share, shares := 0.0, figures{}
	for _, pid := range all {
		busy, _ := usageOf(t, pid).since(before[pid])
		part := 100 * busy.Seconds() / idleWindow.Seconds()
		share += part
		shares[partName(t, pid)] += part
	}
	r.add("CPU, 50 idle terminals", share, "%", atMost(share, 0.5, "%"), shares)
	r.add("the idle daemon's wake-ups in 15 s", slices.Min(wakeUps), "", atMost(slices.Min(wakeUps), 0, ""), figures{"in the busier 15 s": slices.Max(wakeUps)})
}

func partName(t *testing.T, pid int) string {
	return "of which " + labelled(t, fmt.Sprintf("/proc/%d/status", pid), "Name")
}

func (s *stage) fillOnScreen(id string) {
	s.Type(id, "hold; flood\r")
	testkit.Eventually(s.t, "the shell holds", func() bool { return s.Screen(id) == "" })
	testkit.Must(s.t, s.Client.Focus(context.Background(), id))
	s.awaitNoBar()
	s.Type(id, "\r")
	s.awaitBar()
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

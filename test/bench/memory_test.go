//go:build bench

package bench

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/testkit"
)

const (
	// memoryReadings are a second apart, since a busy program's memory rises and falls with its collections.
	memoryReadings = 11

	longRun = 30 * time.Minute
	// longRunParts cuts the long run up. The first part is left out, since the busy terminals' journals are still filling.
	longRunParts = 6
	switchEvery  = 3 * time.Second
	// level allows for the rise and fall that remains in a part's median.
	level = 1.05
)

// bareMemory closes its window again. Beside Heed's, it would share the cost of their libraries.
func (s *stage) bareMemory() float64 {
	bare := s.open(blankPage(s.t))
	defer bare.close()
	time.Sleep(comeToRest / 5)
	return megabytesHeld(s.t, windowProcesses(bare.process.PID)...)
}

// openFifty shows each terminal in turn, so that the page holds all that it is willing to.
func (s *stage) openFifty() (w *window, ids []string) {
	testkit.WriteFile(s.t, filepath.Join(s.Home, "flood"), floodTail(scrollback))
	w, first := s.openHeed()
	s.fillOnScreen(first)
	ids = []string{first}
	for len(ids) < someTerminals {
		id := s.OpenShell()
		s.fillOnScreen(id)
		ids = append(ids, id)
	}
	return w, ids
}

func (s *stage) fillOnScreen(id string) {
	s.Type(id, "hold; flood\r")
	testkit.Eventually(s.t, "the shell holds", func() bool { return s.Screen(id) == "" })
	testkit.Must(s.t, s.Client.Focus(s.t.Context(), id))
	s.awaitNoBar()
	s.Type(id, "\r")
	s.awaitBar()
}

// makeBusy replays an agent in each of these shells, shows each once, and stays on Claude Code.
func (s *stage) makeBusy(ids []string) {
	for i, line := range agentLines(s.t, s.Daemon, len(ids)) {
		s.Type(ids[i], line+"\r")
	}
	s.glanceAt(ids, "claude")
}

func memoryParts(t *testing.T, pids []int, bare float64) figures {
	parts := figures{bareWails: bare}
	for _, pid := range pids {
		parts[partName(t, pid)] += megabytesHeld(t, pid)
	}
	return parts
}

func measureFifty(t *testing.T, r *report) {
	s := newStage(t)
	bare := s.bareMemory()
	w, ids := s.openFifty()
	time.Sleep(comeToRest)

	all := w.heedProcesses()
	held := megabytesHeld(t, all...)
	r.add("memory, 50 full terminals", held, "MB", atMost(held/bare, 2, "×"), memoryParts(t, all, bare))
	reportIdleLoad(t, r, all, daemonProcesses(t, s.Daemon))

	s.makeBusy(ids[:busyAgents])
	time.Sleep(comeToRest)
	held = collect(memoryReadings, func() float64 {
		time.Sleep(time.Second)
		return megabytesHeld(t, all...)
	}).median()
	r.add("memory, 50 full terminals, ten busy", held, "MB", atMost(held/bare, 2, "×"), memoryParts(t, all, bare))
}

func reportIdleLoad(t *testing.T, r *report, all, daemon []int) {
	var wakeUps samples
	idle := loadsDuring(t, idleWindow, func() {
		wakeUps = collect(stillParts, func() float64 { return wakeUpsIn(t, idleWindow/stillParts, daemon...) })
	}, all)[0]
	r.add("CPU, 50 idle terminals", idle.total, "%", atMost(idle.total, 0.5, "%"), idle.parts)
	r.add("the idle daemon's wake-ups in 15 s", slices.Min(wakeUps), "", atMost(slices.Min(wakeUps), 0, ""), figures{"in the busier 15 s": slices.Max(wakeUps)})
}

// measureLongRun goes to a busy tab and to an idle one by turns, and so through all fifty.
func measureLongRun(t *testing.T, r *report) {
	if !strings.Contains(flag.Lookup("test.run").Value.String(), filepath.Base(t.Name())) {
		t.Skip("it takes half an hour, and runs only when it is asked for by name")
	}
	s := newStage(t)
	bare := s.bareMemory()
	w, ids := s.openFifty()
	groups := [][]string{ids[:busyAgents], ids[busyAgents:]}
	s.makeBusy(groups[0])

	all, switches := w.heedProcesses(), 0
	parts := collect(longRunParts, func() float64 {
		held := collect(int(longRun/longRunParts/switchEvery), func() float64 {
			group := groups[switches%len(groups)]
			testkit.Must(t, s.Client.Focus(t.Context(), group[switches/len(groups)%len(group)]))
			switches++
			time.Sleep(switchEvery)
			return megabytesHeld(t, all...)
		})
		t.Logf("median %.0f MB, at most %.0f; now %v", held.median(), held.quantile(1), memoryParts(t, all, bare))
		return held.median()
	})
	early, last := parts[1], parts[longRunParts-1]
	r.add("memory after 30 minutes of switching", last, "MB", atMost(last/bare, 2, "×"), memoryParts(t, all, bare))
	r.add("memory's growth in those 30 minutes", last, "MB", atMost(last/early, level, "×"), figures{"in minutes 5 to 10": early})
}

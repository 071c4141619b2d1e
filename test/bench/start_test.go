//go:build bench

package bench

import (
	"path/filepath"
	"testing"
	"time"

	"heed/backend/testkit"
)

const (
	startRuns = 7
	bareWails = "bare Wails"
)

func blankPage(t *testing.T) []string {
	page, err := filepath.Abs("testdata/blank")
	testkit.Must(t, err)
	return bareWindow(page)
}

// measureStart gives Heed no head start: each run begins with no daemon.
func measureStart(t *testing.T, r *report) {
	const restored = "50 restored"
	s, withTabs := newStage(t), newStage(t)
	putBack := withTabs.saveFullTabs(someTerminals)
	afresh := func(argv []string) func() float64 {
		return func() float64 {
			defer s.Stop()
			delay := s.timeStart(argv)
			opened, _ := s.Client.Terminals(t.Context()) // only Heed's window leaves a daemon
			for _, terminal := range opened {
				testkit.Must(t, s.Client.CloseTerminal(t.Context(), terminal.ID))
			}
			return delay
		}
	}
	delays := medians(interleave(startRuns, map[string]func() float64{
		heed: afresh(heedWindow(s)), bareWails: afresh(blankPage(t)),
		"Alacritty": afresh(alacritty(s, "bash", "-l")), "VTE": afresh(vte(s)),
		restored: func() float64 {
			defer withTabs.Stop()
			putBack()
			return withTabs.timeStart(heedWindow(withTabs))
		},
	}))
	own, ownRestored, floor := delays.takeOwn(), delays[restored], delays[bareWails]
	delete(delays, restored)
	r.add("start until the prompt is painted", own, "ms", atMost(own/floor, 1.5, "×"), delays)
	r.add("start with 50 restored full tabs", ownRestored, "ms", atMost(ownRestored/floor, 1.5, "×"), figures{bareWails: floor})
}

func (s *stage) timeStart(argv []string) float64 {
	time.Sleep(settling)
	start := time.Now()
	w := s.open(argv)
	defer w.close()
	return millisecondsSince(start)
}

// saveFullTabs leaves tabs with no prompt on their screens, so that a bar is always that of a new shell.
// The function that it returns makes their saved scrollback so again.
func (s *stage) saveFullTabs(count int) (putBack func()) {
	s.Launch()
	writeHistory(s.t, s.Daemon)
	var ids []string
	for range count {
		id := s.OpenShell()
		s.Type(id, "cat history; echo $((6*7))-done; read\r")
		ids = append(ids, id)
	}
	for _, id := range ids {
		s.AwaitText(id, "42-done")
	}
	s.Stop()
	saved := map[string]string{}
	for _, id := range ids {
		path := s.StatePath("scrollback", id)
		saved[path] = readText(s.t, path)
	}
	return func() {
		for path, content := range saved {
			testkit.WriteFile(s.t, path, content)
		}
	}
}

//go:build bench

package bench

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/testkit"
)

const (
	promptKeys = 200
	// promptShownAt is a moment of Claude Code's recording at which it shows a conversation and its prompt.
	promptShownAt = 15 * time.Second

	// promptProgram shows that screen, and turns a bar on and off with each key. Like Claude Code, it finds
	// the prompt's row from the top of the screen, and then visits the last row.
	promptProgram = `cat history; stty raw -echo; cat screen
		draw() { printf '\e[H\e[33B\e[0;%sm\e[K\e[0m> \e[36;1H\e[34;3H' "$1"; }
		while read -rsn 1 key; do
			case $key in q) draw '48;5;201' ;; z) draw 49 ;; esac
		done`
)

// recordedScreen is what an agent had written by some moment.
func recordedScreen(t *testing.T, agent string, until time.Duration) string {
	writes, err := readCast(castPaths(t)[agentIndex(t, agent)])
	testkit.Must(t, err)
	var screen strings.Builder
	for _, each := range writes {
		if each.at <= until {
			screen.WriteString(each.output)
		}
	}
	return screen.String()
}

func measurePrompt(t *testing.T, r *report) {
	s := newStage(t)
	_, shell := s.openHeed()
	agents := agentLines(t, s.Daemon, busyAgents)
	testkit.WriteFile(t, filepath.Join(s.Home, "screen"), recordedScreen(t, "claude", promptShownAt))
	prompt := s.Open(shellRunning(promptProgram))
	testkit.Must(t, s.Client.CloseTerminal(t.Context(), shell))
	s.awaitNoBar()
	time.Sleep(glance)

	timeKey := func() float64 {
		pauseOffBeat()
		delay := s.timeKeys('q')
		s.press('z')
		s.awaitNoBar()
		return delay
	}
	quiet := collect(promptKeys, timeKey)

	own := agentIndex(t, "claude")
	others := openAgents(s.Daemon, slices.Delete(agents, own, own+1))
	s.glanceAt(slices.Insert(others, own, prompt), "claude")
	time.Sleep(firstSaves)
	busy := collect(promptKeys, timeKey)

	p95 := busy.quantile(0.95)
	beside := figures{"quiet": quiet.quantile(0.95), "median": busy.median(), "quiet median": quiet.median()}
	r.add("key until painted in a prompt, p95, nine agents busy", p95, "ms", atMost(p95-beside["quiet"], frame, "ms more"), beside)
}

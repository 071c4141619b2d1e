//go:build bench

package bench

import (
	"fmt"
	"image/color"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"heed/backend/testkit"
)

const (
	// switchGap is a quick user's pace, and lets each terminal finish what the last switch began.
	switchGap = 700 * time.Millisecond
	// historyWaits is how often each way into the history is timed.
	historyWaits = 9
	// longestHistoryWait is in milliseconds.
	longestHistoryWait = 100

	// The bars of neighbouring tabs have these two of the 256 colours, and those in their history a third.
	evenBar, oddBar, oldBar = 201, 51, 226
	// oldWord stands beside the oldest bar.
	oldWord = "oldest"

	keyPageUp = 0xff55
)

var (
	tabColours = [2]color.RGBA{barColour, {G: 0xff, B: 0xff, A: 0xff}}
	oldColour  = color.RGBA{R: 0xff, G: 0xff, A: 0xff}
)

// fullTabLines returns shell lines that each fill a scrollback, with an old bar near its top and another a page up, and end with a bar.
func fullTabLines(t *testing.T, d *testkit.Daemon) (commands []string) {
	bar := func(colour int) string { return fmt.Sprintf("\x1b[48;5;%dm\x1b[K\x1b[m\n", colour) }
	history := oldWord + "\n" + bar(oldBar) + floodTail(scrollback-2*lines) + bar(oldBar) + floodTail(lines+lines/2)
	testkit.WriteFile(t, filepath.Join(d.Home, "history"), history)
	for i := range someTerminals {
		commands = append(commands, fmt.Sprintf(`cat history; printf '\033[48;5;%dm\033[K\033[m\n'; exec cat`, [...]int{evenBar, oddBar}[i%2]))
	}
	return commands
}

// switcher goes round the tabs of a window.
type switcher struct {
	*stage
	ids   []string
	shown int
}

func (s *switcher) awaitColour(want color.RGBA) {
	s.watch("the tab's bar is painted", func() bool { return s.showsColour(want) })
}

// next returns the milliseconds from the start of pressing a key until the next tab's bar is painted.
func (s *switcher) next(press func()) float64 {
	time.Sleep(switchGap)
	pauseOffBeat()
	s.shown++
	start := time.Now()
	press()
	s.awaitColour(tabColours[s.shown%2])
	return millisecondsSince(start)
}

func (s *switcher) pressNext() { s.press(keyControl, keyPageDown) }

// rounds times each tab once with a key from the X server, and once with one from a new xdotool.
// The moment that a tab is painted, it is sent a key.
func (s *switcher) rounds() (direct, withTool samples) {
	round := func(press func()) samples {
		return collect(someTerminals, func() float64 {
			defer s.press('x')
			return s.next(press)
		})
	}
	return round(s.pressNext), round(func() { s.Output("xdotool", "key", "ctrl+Next") })
}

func openFullTabs(t *testing.T) *switcher {
	s := newStage(t)
	_, shell := s.openHeed()
	ids := openAgents(s.Daemon, fullTabLines(t, s.Daemon))
	testkit.Must(t, s.Client.CloseTerminal(t.Context(), shell))
	testkit.Must(t, s.Client.Focus(t.Context(), ids[0]))
	time.Sleep(comeToRest)
	return &switcher{stage: s, ids: ids}
}

func measureSwitch(t *testing.T, r *report) {
	type rounds struct{ direct, withTool samples }
	own := alone(t, heed, func(t *testing.T) (each rounds) {
		s := openFullTabs(t)
		each.direct, each.withTool = s.rounds()
		for _, id := range s.ids {
			testkit.Eventually(t, "each tab has taken its two keys", func() bool { return strings.HasSuffix(strings.TrimSpace(s.Screen(id)), "\nxx") })
		}
		return each
	})
	peer := alone(t, "tmux", func(t *testing.T) (each rounds) {
		s := newStage(t)
		startTmuxWith(t, s.Daemon, fullTabLines(t, s.Daemon))
		testkit.Must(t, command(s.Daemon, tmux(t, s.Daemon, "bind-key", "-n", "C-NPage", "next-window")...).Run())
		s.open(alacritty(s, tmux(t, s.Daemon, "attach-session", "-t", ":0")...))
		time.Sleep(firstSaves)
		each.direct, each.withTool = (&switcher{stage: s}).rounds()
		return each
	})
	add := func(measure string, own, peer samples) {
		const name = "tmux in Alacritty"
		median, p95 := own.median(), own.quantile(0.95)
		r.add(measure+", median", median, "ms", atMost(median/peer.median(), 1.5, "×"), figures{name: peer.median()})
		r.add(measure+", p95", p95, "ms", atMost(p95-peer.quantile(0.95), 2*frame, "ms more"), figures{name: peer.quantile(0.95)})
	}
	add("switch among 50 full tabs", own.direct, peer.direct)
	add("the same with xdotool's start", own.withTool, peer.withTool)
}

// measureAfterSwitch presses its keys the moment that the new tab is painted, which is sooner than any user can.
func measureAfterSwitch(t *testing.T, r *report) {
	s := openFullTabs(t)
	timeKeys := func(keys ...xproto.Keysym) float64 {
		start := time.Now()
		s.press(keys...)
		s.awaitColour(oldColour)
		return millisecondsSince(start)
	}
	pageUp := func() float64 { return timeKeys(keyShift, keyPageUp) }
	find := func() float64 {
		start := time.Now()
		s.press(keyControl, keyShift, 'f')
		return millisecondsSince(start) + timeKeys(keyEnter)
	}
	s.press(keyControl, keyShift, 'f')
	time.Sleep(settling)
	s.Output("xdotool", "type", oldWord) // a bar that opens has the last text
	s.awaitColour(oldColour)

	for _, way := range []struct {
		name  string
		enter func() float64
	}{{"a page up", pageUp}, {"Find of the oldest line", find}} {
		after := func(rest time.Duration) func() float64 {
			return func() float64 {
				s.next(s.pressNext)
				time.Sleep(rest)
				return way.enter()
			}
		}
		const later = "a second later"
		taken := interleave(historyWaits, map[string]func() float64{heed: after(0), later: after(time.Second)})
		slowest, usual := taken[heed].quantile(1), taken[later].median()
		r.add(way.name+" straight after a switch, the slowest", slowest, "ms", atMost(slowest-usual, longestHistoryWait, "ms more"),
			figures{"median": taken[heed].median(), later: usual})
	}
}

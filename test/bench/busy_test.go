//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"heed/backend/testkit"
	"heed/test/desktop"
)

const (
	busyAgents, crowdOfAgents = 10, 30
	// busyWindow holds the longest recording once.
	busyWindow = 30 * time.Second
	// glance is how long each tab is shown before the clock starts.
	glance = 500 * time.Millisecond

	detachedTmux = "detached tmux"
)

// load is the share of one core that some processes used, in per cent.
type load struct {
	total float64
	parts figures
}

// loadsOf watches several groups of processes through the same span.
func loadsOf(t *testing.T, span time.Duration, groups ...[]int) []load {
	return loadsDuring(t, span, func() { time.Sleep(span) }, groups...)
}

// loadsDuring is loadsOf for a caller that has something to watch itself, for as long as the span.
func loadsDuring(t *testing.T, span time.Duration, watch func(), groups ...[]int) []load {
	before := map[int]usage{}
	for _, pid := range slices.Concat(groups...) {
		before[pid] = usageOf(t, pid)
	}
	watch()
	loads := make([]load, len(groups))
	for i, pids := range groups {
		loads[i].parts = figures{}
		for _, pid := range pids {
			busy, _ := usageOf(t, pid).since(before[pid])
			share := 100 * busy.Seconds() / span.Seconds()
			loads[i].total += share
			loads[i].parts[partName(t, pid)] += share
		}
	}
	return loads
}

// beside returns the parts, and another subject's total.
func (l load) beside(name string, other load) figures {
	l.parts[name] = other.total
	return l.parts
}

// heedProcesses are all of Heed's, without the programs in its terminals.
func (w *window) heedProcesses() []int {
	return slices.Concat(windowProcesses(w.process.PID), daemonProcesses(w.t, w.Daemon))
}

// openBusyHeed shows each of ten agents once, as a user would have, and then stays on one.
func (s *stage) openBusyHeed(program, agent string) *window {
	w := s.open([]string{program})
	shell := w.fitHeed()
	ids := openAgents(s.Daemon, agentLines(s.t, s.Daemon, busyAgents))
	testkit.Must(s.t, s.Client.CloseTerminal(s.t.Context(), shell))
	s.glanceAt(ids, agent)
	time.Sleep(firstSaves)
	return w
}

// glanceAt shows each of the terminals that run agentLines, and then stays on one agent's.
func (s *stage) glanceAt(ids []string, agent string) {
	for _, id := range append(slices.Clip(ids), ids[agentIndex(s.t, agent)]) {
		testkit.Must(s.t, s.Client.Focus(s.t.Context(), id))
		time.Sleep(glance)
	}
}

// startTmuxWith runs each line in a window of a server with no client, and returns that server's pid.
func startTmuxWith(t *testing.T, d *testkit.Daemon, commands []string) int {
	run := func(args ...string) string {
		output, err := command(d, tmux(t, d, args...)...).Output()
		testkit.Must(t, err)
		return strings.TrimSpace(string(output))
	}
	run("new-session", "-d", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(lines), commands[0])
	for _, line := range commands[1:] {
		run("new-window", "-d", line)
	}
	return int(number(t, run("display-message", "-p", "#{pid}")))
}

// alone runs a measure as a test of its own, so that all its programs have ended before the next begins.
func alone[Result any](t *testing.T, name string, measure func(*testing.T) Result) (result Result) {
	if !t.Run(name, func(t *testing.T) { result = measure(t) }) {
		t.FailNow()
	}
	return result
}

func busyHeedLoad(t *testing.T, name, program, agent string) load {
	return alone(t, name, func(t *testing.T) load {
		return loadsOf(t, busyWindow, newStage(t).openBusyHeed(program, agent).heedProcesses())[0]
	})
}

func measureBusy(t *testing.T, r *report) {
	own := busyHeedLoad(t, heed, desktop.Built("heed-desktop"), "claude")
	peer := alone(t, "tmux", func(t *testing.T) load {
		s := newStage(t)
		server := startTmuxWith(t, s.Daemon, agentLines(t, s.Daemon, busyAgents))
		client := s.Start(alacritty(s, tmux(t, s.Daemon, "attach-session", "-t", fmt.Sprint(":", agentIndex(t, "claude")))...)...)
		time.Sleep(firstSaves)
		return loadsOf(t, busyWindow, append(windowProcesses(client.PID), server))[0]
	})
	r.add("CPU, ten busy agents, Claude Code shown", own.total, "%", atMost(own.total/peer.total, 1.5, "×"), own.beside("tmux in Alacritty", peer))
}

func measureOpenCode(t *testing.T, r *report) {
	released := releasedWindow(t)
	own := busyHeedLoad(t, heed, desktop.Built("heed-desktop"), "opencode")
	peer := busyHeedLoad(t, "release", released, "opencode")
	r.add("CPU, ten busy agents, OpenCode shown", own.total, "%", atMost(own.total/peer.total, 0.5, "×"), own.beside(theRelease, peer))
}

// releasedWindow builds the whole release from git's history into the development cache, unless that has been done.
func releasedWindow(t *testing.T) string {
	cache, err := os.UserCacheDir()
	testkit.Must(t, err)
	folder := filepath.Join(cache, "heed-dev", "window-"+lastWithoutHolder)
	program := filepath.Join(folder, "build", "bin", "heed-desktop")
	if _, err := os.Stat(program); err == nil {
		return program
	}
	const script = `mkdir -p "$1" && git -C ../.. archive "$2" | tar -x -C "$1" && make -C "$1" build VERSION="$2"`
	if output, err := exec.CommandContext(t.Context(), "sh", "-c", script, "sh", folder, lastWithoutHolder).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", theRelease, err, output)
	}
	return program
}

// measureBackground runs tmux at the same time, since neither draws and both leave most of the machine idle.
func measureBackground(t *testing.T, r *report) {
	startPeer := func(t *testing.T, count int) []int {
		d := testkit.Prepare(t, withProfile(t))
		return []int{startTmuxWith(t, d, agentLines(t, d, count))}
	}
	compare := func(t *testing.T, measure string, own, peer []int) {
		loads := loadsOf(t, busyWindow, own, peer)
		r.add(measure, loads[0].total, "%", atMost(loads[0].total/loads[1].total, 1.25, "×"), loads[0].beside(detachedTmux, loads[1]))
	}
	t.Run("ten", func(t *testing.T) {
		s := newStage(t)
		peer := startPeer(t, busyAgents)
		w := s.openBusyHeed(desktop.Built("heed-desktop"), "claude")
		s.Output("xdotool", "getactivewindow", "windowminimize", "--sync")
		time.Sleep(glance)
		compare(t, "CPU, ten busy agents, minimised", w.heedProcesses(), peer)
		w.close()
		compare(t, "CPU, ten busy agents, no window", daemonProcesses(t, s.Daemon), peer)
	})
	t.Run("thirty", func(t *testing.T) {
		peer := startPeer(t, crowdOfAgents)
		d := testkit.Start(t, withProfile(t))
		replayAgents(t, d, crowdOfAgents)
		compare(t, "CPU, thirty busy agents, no window", daemonProcesses(t, d), peer)
	})
}

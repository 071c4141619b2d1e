//go:build bench

package bench

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

const (
	replayedAgents, workingAgents = 30, 60
	// diskWindow is about as long as a recording.
	diskWindow    = 20 * time.Second
	spinnerWindow = 8 * time.Second

	notificationRuns = 15
	// notificationGap lets several rounds of saves pass during the samples.
	notificationGap = 500 * time.Millisecond

	savedTabs, savedRuns = 300, 3
)

// writeRate is in kB a second.
func writeRate(t *testing.T, d *testkit.Daemon, window time.Duration) float64 {
	pids := daemonProcesses(t, d)
	before := bytesWritten(t, pids...)
	time.Sleep(window)
	return (bytesWritten(t, pids...) - before) / 1000 / window.Seconds()
}

func measureDisk(t *testing.T, r *report) {
	agents, spinners := figures{}, figures{}
	for name, start := range map[string]func() *testkit.Daemon{
		heed:       func() *testkit.Daemon { return testkit.Start(t, withProfile(t)) },
		theRelease: func() *testkit.Daemon { return startRelease(t, withProfile(t)) },
	} {
		d, spinning := start(), start()
		writeHistory(t, spinning)
		for _, screen := range []string{"", `\033[?1049h`} {
			spinning.Open(shellRunning(`cat history; printf '` + screen + `'; while :; do printf '\r%s' $RANDOM; read -t .1; done`))
		}
		replayAgents(t, d, replayedAgents)
		agents[name] = writeRate(t, d, diskWindow)
		d.Stop()
		spinners[name] = writeRate(t, spinning, spinnerWindow)
		spinning.Stop()
	}
	if agents[theRelease] == 0 {
		t.Fatal("the file system of the temporary folder counts no writes: set TMPDIR to a folder on a disk")
	}
	own := agents.takeOwn()
	r.add("written for 30 replayed agents", own, "kB/s", atLeast(agents[theRelease]/own, 50), agents)
	own = spinners.takeOwn()
	r.add("written for a spinner on each screen", own, "kB/s", atMost(own, 0, "kB/s"), spinners)
}

// startOnSlowDisk has strace add 20 ms to each fsync. Its filter lets all other calls pass unseen.
func startOnSlowDisk(t *testing.T, options ...testkit.Option) *testkit.Daemon {
	d := testkit.Prepare(t, options...)
	program, traced := d.CLI, filepath.Join(d.Home, "traced")
	testkit.WriteFile(t, traced, "#!/bin/sh\nexec strace -D -f --seccomp-bpf -qq -o fsyncs -e trace=fsync -e signal=none -e inject=fsync:delay_enter=20ms '"+program+`' "$@"`)
	d.CLI = traced
	d.Launch()
	d.CLI = program
	return d
}

func measureNotification(t *testing.T, r *report) {
	// The replayed agents have notifications too, and only the reporter's count.
	const config = `sound = false
banners = false
notifyCommand = 'grep -q the-reporter && echo >"$HOME/told"'
`
	d := startOnSlowDisk(t, withProfile(t), testkit.WithConfig(config))
	told, reports := pipe(t, d.Home, "told"), pipe(t, d.Home, "reports")
	id := d.Open(api.NewTerminal{Name: "the-reporter", Command: []string{"cat", reports.Name()}})
	timeNotification := func(meanwhile func()) float64 {
		write(t, reports, "\x1b]7501;state=working\a")
		d.Await(id, "it works", func(got api.Terminal) bool { return got.State == api.StateWorking })
		time.Sleep(notificationGap)
		meanwhile()
		start := time.Now()
		write(t, reports, "\x1b]7501;state=blocked\a")
		awaitByte(t, told)
		return millisecondsSince(start)
	}
	quiet := collect(notificationRuns, func() float64 { return timeNotification(func() {}) })

	replayAgents(t, d, workingAgents)
	busy := collect(notificationRuns, func() float64 {
		spare := d.Open(shellRunning("cat history; exec cat"))
		return timeNotification(func() { testkit.Must(t, d.Client.CloseTerminal(t.Context(), spare)) })
	})
	if readText(t, filepath.Join(d.Home, "fsyncs")) == "" {
		t.Error("strace delayed no fsync")
	}
	slowest := slices.Max(busy)
	r.add("the slowest notification with 60 agents and a slow disk", slowest, "ms", atMost(slowest-quiet.median(), 100, "ms more"),
		figures{"median": busy.median(), "quiet": quiet.median()})
}

// measureSavedTabs copies one terminal's scrollback, as the daemon saved it, to all tabs.
func measureSavedTabs(t *testing.T, r *report) {
	d := testkit.Start(t, withProfile(t))
	writeHistory(t, d)
	ids := make([]string, savedTabs)
	for i := range ids {
		ids[i] = d.OpenShell()
	}
	d.Type(ids[0], "cat history; echo $((6*7))-done\r")
	d.AwaitText(ids[0], "42-done")
	d.Stop()
	like := func(model string) func() float64 {
		saved := readText(t, d.StatePath("scrollback", model))
		return func() float64 {
			for _, id := range ids {
				testkit.WriteFile(t, d.StatePath("scrollback", id), saved)
			}
			return timeColdStart(t, d)
		}
	}
	const empty = "300 empty ones"
	withFull := like(ids[0])
	delays := medians(interleave(savedRuns, map[string]func() float64{empty: like(ids[1]), heed: withFull}))
	own := delays.takeOwn()
	r.add("first answer with 300 saved full tabs", own, "ms", atMost(own/delays[empty], 2, "×"), delays)

	d.Launch() // the full tabs had the last turn
	if text, err := d.Client.Text(t.Context(), ids[savedTabs-1], scrollback); err != nil || len(text) < scrollback {
		t.Errorf("%d lines came back (%v)", len(text), err)
	}
}

//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"heed/backend/testkit"
	"heed/test/release"
)

const (
	// lastWithoutHolder is the release in which the daemon was the programs' parent, and rewrote scrollback whole.
	lastWithoutHolder = "5a457af"
	theRelease        = "release " + lastWithoutHolder

	restartRuns = 7
	// holderRest is each of the spans in which the holder must not wake.
	holderRest = 5 * time.Second
	// sameSpeed allows for the spread between two runs of one build.
	sameSpeed = 1.1
)

// startRelease runs the daemon of the release that the holder is compared with.
func startRelease(t *testing.T, options ...testkit.Option) *testkit.Daemon {
	d := testkit.Prepare(t, options...)
	d.CLI, _ = release.Build(t, lastWithoutHolder)
	d.Launch()
	return d
}

// spinUntil asks as often as is fair to the daemon, with which it shares the cores.
func spinUntil(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(testkit.Patience); !condition(); time.Sleep(glanceEvery / 2) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// timeColdStart returns the milliseconds until a new daemon's first answer, and stops it again.
func timeColdStart(t *testing.T, d *testkit.Daemon) float64 {
	time.Sleep(settling)
	daemon := d.Command("daemon", "run")
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	start := time.Now()
	testkit.Must(t, daemon.Start())
	spinUntil(t, "the daemon answers", func() bool {
		_, err := d.Client.Terminals(t.Context())
		return err == nil
	})
	delay := millisecondsSince(start)
	d.Stop()
	testkit.Must(t, daemon.Wait())
	return delay
}

// writeHistory makes the file "history", which fills a scrollback.
func writeHistory(t *testing.T, d *testkit.Daemon) {
	testkit.WriteFile(t, filepath.Join(d.Home, "history"), floodTail(scrollback))
}

func measureRestart(t *testing.T, r *report) {
	const fullTerminal = "cat history; " + echoProgram
	d, empty := testkit.Start(t, withProfile(t)), testkit.Prepare(t, withProfile(t))
	writeHistory(t, d)
	ids := make([]string, someTerminals)
	for i := range ids {
		ids[i] = d.Open(shellRunning(fullTerminal))
		testkit.Must(t, command(d, tmux(t, d, "new-session", "-d", "-x", fmt.Sprint(columns), "-y", fmt.Sprint(lines), fullTerminal)...).Run())
		d.AwaitText(ids[i], "<>")
	}
	time.Sleep(comeToRest / 2)

	var untilAll samples
	echo := func(id, key string) {
		d.Type(id, key)
		spinUntil(t, "the key echoes", func() bool { return strings.Contains(d.Screen(id), key) })
	}
	const cold = "cold start"
	delays := medians(interleave(restartRuns, map[string]func() float64{
		cold: func() float64 { return timeColdStart(t, empty) },
		heed: func() float64 {
			time.Sleep(settling)
			key := fmt.Sprintf("_%d", len(untilAll))
			start := time.Now()
			d.Restart()
			echo(ids[len(ids)-1], key)
			delay := millisecondsSince(start)
			for _, id := range ids[:len(ids)-1] {
				echo(id, key)
			}
			untilAll = append(untilAll, millisecondsSince(start))
			return delay
		},
	}))
	own := delays.takeOwn()
	delays["until all 50 have echoed in turn"] = untilAll.median()
	r.add("restart with 50 full terminals, until a key echoes", own, "ms", atMost(own/delays[cold], 5, "×"), delays)
	if text, err := d.Client.Text(t.Context(), ids[0], scrollback+lines); err != nil || !holdsScrollback(strings.Join(text, "\n")) {
		t.Errorf("the restarts left %d lines of scrollback (%v)", len(text), err)
	}
	reportHolder(t, r, d)
}

func reportHolder(t *testing.T, r *report, d *testkit.Daemon) {
	time.Sleep(holderRest)
	pids := daemonProcesses(t, d)
	holder := pids[len(pids)-1]
	answer, err := command(d, tmux(t, d, "display-message", "-p", "#{pid}")...).Output()
	testkit.Must(t, err)
	server := int(number(t, strings.TrimSpace(string(answer))))

	// The resident size, since the holder would pay for all of its code if the daemon were another build.
	megabytes := func(label string) float64 {
		return number(t, strings.TrimSuffix(labelled(t, fmt.Sprintf("/proc/%d/status", holder), label), " kB")) * 1024 / 1e6
	}
	resident := megabytes("VmRSS")
	r.add("the holder's memory with 50 terminals", resident, "MB", atMost(resident, 15, "MB"),
		figures{
			"of which the program's file": megabytes("RssFile"), "its share": megabytesHeld(t, holder),
			"the daemon": megabytesHeld(t, pids[0]), "tmux": megabytesHeld(t, server),
		})

	before := usageOf(t, server)
	wakeUps := collect(stillParts, func() float64 { return wakeUpsIn(t, holderRest, holder) })
	_, ofTmux := usageOf(t, server).since(before)
	r.add("the idle holder's wake-ups in 5 s", slices.Min(wakeUps), "", atMost(slices.Min(wakeUps), 0, ""),
		figures{"in the busier 5 s": slices.Max(wakeUps), "tmux": ofTmux / stillParts})
}

// measureAgainstRelease has no window, which the holder does not touch.
func measureAgainstRelease(t *testing.T, r *report) {
	d := testkit.Start(t, withProfile(t))
	writeFlood(t, d.Home)
	floods, echoes := map[string]func() float64{}, map[string]func() float64{}
	for name, each := range map[string]*testkit.Daemon{heed: d, theRelease: startRelease(t, withProfile(t))} {
		if each != d {
			testkit.Must(t, os.Symlink(filepath.Join(d.Home, "flood"), filepath.Join(each.Home, "flood")))
		}
		line, speed := gatedFlood(t, each.Home, "heed")
		each.Open(shellRunning(line))
		id := each.Open(shellRunning(echoProgram))
		each.AwaitText(id, "<>")
		floods[name], echoes[name] = speed, attachAsPage(t, each, id).timeEcho
	}
	echoes["tmux"] = attachToTmux(t, d).timeEcho
	delays := medians(interleave(echoKeys, echoes))
	own := delays.takeOwn()
	r.add("key to echo, beside the release", own, "ms", atMost(own/delays[theRelease], sameSpeed, "×"), delays)

	speeds := medians(interleave(2*unseenRuns-1, floods))
	line, ofTmux := gatedFlood(t, d.Home, "tmux")
	testkit.Must(t, command(d, tmux(t, d, "new-window", "-d", line)...).Run())
	speeds["tmux"] = ofTmux() // once, since it takes several seconds
	own = speeds.takeOwn()
	r.add("flood, beside the release", own, "MB/s", atLeast(own/speeds[theRelease], 1/sameSpeed), speeds)
}

//go:build bench

package bench

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"heed/backend/testkit"
)

const (
	floodRuns     = 3
	unseenRuns    = 5
	redrawRuns    = 3
	interruptRuns = 7
	// copyTime keeps requests for a copy from piling up in the page.
	copyTime = 100 * time.Millisecond
	// floodBeforeInterrupt fills every buffer between the program and the screen.
	floodBeforeInterrupt = 700 * time.Millisecond
	// restAfterFlood lets Heed fill its scrollback, which would hold up the keys that start the next.
	restAfterFlood = time.Second
)

func measureFlood(t *testing.T, r *report) {
	var checked samples
	speeds := inEachTerminal(t, func(name string, w *window) float64 {
		writeFlood(w.t, w.Home)
		return collect(floodRuns, func() float64 {
			w.clearClipboard()
			painted := w.timeCommand("flood")
			if name == heed {
				// Heed paints the last screen before it fills the scrollback, so its clock runs on.
				start := time.Now()
				w.awaitScrollback()
				checked = append(checked, megabytesPerSecond(len(floodText()), painted+millisecondsSince(start)))
			}
			return megabytesPerSecond(len(floodText()), painted)
		}).median()
	})
	own := speeds.takeOwn()
	_, fastest := speeds.extremes()
	r.add("flood, until painted", own, "MB/s", atLeast(own/fastest, 1.75), speeds)
	r.add("flood, until its scrollback is copied too", checked.median(), "MB/s", atLeast(checked.median()/fastest, 1.5), nil)
}

func (w *window) clearClipboard() {
	w.Output("sh", "-c", "xclip -selection clipboard </dev/null >/dev/null 2>&1")
}

// awaitScrollback copies all that Heed's page holds, until that is the flood's end.
func (w *window) awaitScrollback() {
	w.t.Helper()
	testkit.Eventually(w.t, "the page holds the whole scrollback", func() bool {
		w.press(keyControl, keyShift, 'a')
		w.press(keyControl, keyShift, 'c')
		time.Sleep(copyTime)
		return holdsScrollback(w.Peek("xclip", "-selection", "clipboard", "-out"))
	})
}

func command(d *testkit.Daemon, argv ...string) *exec.Cmd {
	c := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	c.Env, c.Dir = append(slices.Clip(d.Env), "TERM=xterm-256color"), d.Home
	return c
}

// startOnPty runs a command on a pty of the common size until the test ends.
func startOnPty(t *testing.T, c *exec.Cmd) *os.File {
	master, err := pty.StartWithSize(c, &pty.Winsize{Cols: columns, Rows: lines})
	testkit.Must(t, err)
	t.Cleanup(func() {
		_ = c.Process.Kill()
		_ = c.Wait()
		master.Close()
	})
	return master
}

// gatedFlood returns a shell line that floods on demand, and the function that demands and times one.
func gatedFlood(t *testing.T, home, name string) (line string, speed func() float64) {
	start, end := pipe(t, home, name+"-start"), pipe(t, home, name+"-end")
	return "while read <" + name + "-start; do cat flood; echo >" + name + "-end; done", func() float64 {
		time.Sleep(settling)
		began := time.Now()
		write(t, start, "\n")
		awaitByte(t, end)
		return megabytesPerSecond(len(floodText()), millisecondsSince(began))
	}
}

func measureUnseenFlood(t *testing.T, r *report) {
	s := newStage(t)
	writeFlood(t, s.Home)
	line, bare := gatedFlood(t, s.Home, "bare")
	master := startOnPty(t, command(s.Daemon, "bash", "-c", line))
	go func() { _, _ = io.Copy(io.Discard, master) }()
	compare := func(measure string, speed func() float64) {
		speeds := medians(interleave(unseenRuns, map[string]func() float64{heed: speed, "bare pty": bare}))
		own := speeds.takeOwn()
		r.add(measure, own, "MB/s", atLeast(own/speeds["bare pty"], 0.7), speeds)
	}

	w, id := s.openHeed()
	line, speed := gatedFlood(t, s.Home, "heed")
	s.Type(id, line+"\r")
	hidden := s.Output("xdotool", "getactivewindow")
	s.Output("xdotool", "windowminimize", "--sync", hidden)
	compare("flood, window minimised", speed)
	s.Output("xdotool", "windowactivate", "--sync", hidden)
	w.awaitScrollback()

	w.close()
	compare("flood, no window", speed)
	text, err := s.Client.Text(context.Background(), id, scrollback+lines)
	testkit.Must(t, err)
	if !holdsScrollback(strings.Join(text, "\n")) {
		t.Errorf("the daemon does not hold the flood's end, but %d lines from %q", len(text), text[0])
	}
}

func measureRedraws(t *testing.T, r *report) {
	casts := loopedCasts(t)
	speeds := inEachTerminal(t, func(_ string, w *window) float64 {
		testkit.WriteFile(w.t, filepath.Join(w.Home, "casts"), casts)
		return collect(redrawRuns, func() float64 {
			speed := megabytesPerSecond(len(casts), w.timeCommand("play"))
			testkit.Eventually(w.t, "the shell is back", func() bool { return os.Remove(filepath.Join(w.Home, "played")) == nil })
			return speed
		}).median()
	})
	const direct = "xterm.js fed directly"
	s := newStage(t)
	s.open(bareWindow(xtermPage(t, casts)))
	time.Sleep(settling)
	speeds[direct] = collect(redrawRuns, func() float64 { return megabytesPerSecond(len(casts), s.timeCommand("play")) }).median()
	own := speeds.takeOwn()
	r.add("agents' redraws", own, "MB/s", noLower(own/speeds[direct]), speeds)
}

// xtermPage returns a folder with testdata/xterm, the casts, and the xterm.js and fonts that Heed's page uses.
func xtermPage(t *testing.T, casts string) string {
	const packages = "../../frontend/node_modules/@xterm/"
	folder := t.TempDir()
	testkit.Must(t, os.CopyFS(folder, os.DirFS("testdata/xterm")))
	testkit.Must(t, os.CopyFS(folder, os.DirFS("../../frontend/src/ui/theme/fonts")))
	for _, path := range []string{"xterm/lib/xterm.js", "xterm/css/xterm.css", "addon-unicode11/lib/addon-unicode11.js"} {
		testkit.WriteFile(t, filepath.Join(folder, filepath.Base(path)), readText(t, packages+path))
	}
	testkit.WriteFile(t, filepath.Join(folder, "casts"), casts)
	return folder
}

func measureInterrupt(t *testing.T, r *report) {
	delays := inEachTerminal(t, func(_ string, w *window) float64 {
		writeFlood(w.t, w.Home)
		return collect(interruptRuns, func() float64 {
			time.Sleep(restAfterFlood)
			w.enter("clear; endless")
			w.awaitNoBar()
			time.Sleep(floodBeforeInterrupt)
			pauseOffBeat()
			return w.timeKeys(keyControl, 'c')
		}).median()
	})
	own := delays.takeOwn()
	fastest, _ := delays.extremes()
	r.add("Ctrl-C in a flood, until painted", own, "ms", atMost(own-fastest, 2*frame, "ms more"), delays)
}

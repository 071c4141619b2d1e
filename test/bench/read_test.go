//go:build bench

package bench

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

const (
	shortHistory, longHistory = 1000, api.MaxScrollback
	readLines, readRuns       = 50, 31
	// repaintedBox is drawn under each line and erased for the next, as an agent on the main screen does with its prompt box.
	repaintedBox = "\x1b[2mWorking\x1b[0m\n> \x1b[2K\x1b[1A\x1b[2K\r"
)

func measureRead(t *testing.T, r *report) {
	d := testkit.Start(t, withProfile(t), testkit.WithConfig(fmt.Sprintf("scrollback = %d\n", longHistory)))
	withHistory := func(count int, lineEnd string) func() float64 {
		path := filepath.Join(t.TempDir(), "history")
		testkit.WriteFile(t, path, strings.ReplaceAll(floodTail(count), "\n", lineEnd)+"the end\n")
		id := d.Open(shellRunning("cat '" + path + "'; exec cat"))
		d.AwaitText(id, "the end")
		return func() float64 {
			return timeLines(t, d.Command("read", id, "--lines", strconv.Itoa(readLines)), readLines)
		}
	}
	compare := func(measure, lineEnd string) {
		const short = "with 1,000"
		times := medians(interleave(readRuns, map[string]func() float64{
			heed: withHistory(longHistory, lineEnd), short: withHistory(shortHistory, lineEnd),
		}))
		own := times.takeOwn()
		r.add(measure, own, "ms", atMost(own/times[short], 2, "×"), times)
	}
	compare("heed read --lines 50 after 200,000 lines", "\n")
	compare("heed read --lines 50 after 200,000 lines with repaints", "\n"+repaintedBox)
}

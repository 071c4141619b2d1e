//go:build bench

package bench

import (
	"context"
	"fmt"
	"image/color"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

const (
	keyEscape = 0xff1b

	diffOpenings = 15
	diffWindows  = 5
	diffPages    = 100
	// pageGap lets the last page's colours arrive during the next, as when a person skims.
	pageGap = 100 * time.Millisecond
	// beforeTurn keeps the commit out of the turn, which a daemon that has just started dates back by two seconds.
	beforeTurn = 3 * time.Second
	// linesMargin is how far from the window's right edge the changed lines have a background and no text.
	linesMargin = 24
)

// changedCheckout is a repository in which an agent is at work, so that each opening takes a snapshot.
type changedCheckout struct {
	*stage
	folder string
	window *window
	// edge is the column of the screen that is watched.
	edge int
}

// sourceFile gives Go in which runs of lines differ between the two versions. No two screens of it look alike.
func sourceFile(seed, changedLines int, version string) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var text strings.Builder
	for left, line := changedLines/2, 0; left > 0; {
		run := min(left, 1+random.IntN(5))
		left -= run
		for offset := range run + 1 + random.IntN(3) {
			name := "kept"
			if offset < run {
				name = version
			}
			line++
			fmt.Fprintf(&text, "var %s%d = sum(%d, \"x\")\n", name, line, seed)
		}
	}
	return text.String()
}

func newChangedCheckout(t *testing.T, files, changedLines int) *changedCheckout {
	s := newStage(t)
	c := &changedCheckout{stage: s, folder: filepath.Join(s.Home, "shop")}
	writeFiles := func(version string) {
		for n := range files {
			testkit.WriteFile(t, filepath.Join(c.folder, fmt.Sprintf("part%02d/file%04d.go", n/100, n)), sourceFile(n, changedLines/files, version))
		}
	}
	writeFiles("old")
	s.Output("sh", "-ec", `cd "$0"; git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm first`, c.folder)
	time.Sleep(beforeTurn)

	c.window = s.open(heedWindow(s))
	reports := pipe(t, s.Home, "reports")
	id := s.Open(api.NewTerminal{Cwd: c.folder, Command: []string{"bash", "-c", `printf '\e[48;5;201m\e[K\n\e[K\e[0m'; exec cat "$0"`, reports.Name()}})
	testkit.Must(t, s.Client.Focus(context.Background(), id))
	write(t, reports, reportBusy)
	testkit.Eventually(t, "the turn's start is noted", func() bool {
		_, _, code := s.Run("diff", id, "--since", "turn")
		return code == 0
	})
	writeFiles("new")
	diff, err := s.Client.Diff(context.Background(), id, api.SinceTurn)
	testkit.Must(t, err)
	if diff.Files != files || diff.Added+diff.Removed != changedLines {
		t.Fatalf("the diff is %+v, and should have %d files and %d lines", diff.DiffStat, files, changedLines)
	}
	c.edge = (s.Display.Bounds().Dx()+c.window.size().X)/2 - linesMargin
	return c
}

func (c *changedCheckout) timeGitDiff() float64 {
	return collect(diffOpenings, func() float64 {
		start := time.Now()
		_, err := command(c.Daemon, "git", "-C", c.folder, "diff").Output()
		testkit.Must(c.t, err)
		return millisecondsSince(start)
	}).median()
}

// added tells, down the panel's edge, where an added line is.
func (c *changedCheckout) added() (rows []bool) {
	isGreenish := func(p color.RGBA) bool { return p.G > p.R+6 && p.G > p.B }
	for y := 0; y < c.Display.Bounds().Dy(); y += barStep {
		// A count in the file list is green too, but not this wide.
		here := c.Display.At(c.edge, y)
		rows = append(rows, isGreenish(here) && here == c.Display.At(c.edge-100, y))
	}
	return rows
}

func (c *changedCheckout) showsLines() bool { return slices.Contains(c.added(), true) }

func (c *changedCheckout) open() float64 {
	time.Sleep(2 * settling)
	pauseOffBeat()
	start := time.Now()
	c.press(keyControl, keyShift, 'e')
	c.watch("the diff is painted", c.showsLines)
	return millisecondsSince(start)
}

func (c *changedCheckout) timeOpening() float64 {
	delay := c.open()
	time.Sleep(2 * settling)
	c.press(keyEscape)
	c.watch("the diff is gone", func() bool { return !c.showsLines() })
	return delay
}

// timeFirstOpening includes loading the diff library.
func (c *changedCheckout) timeFirstOpening() float64 {
	c.window.close()
	c.window = c.stage.open(heedWindow(c.stage))
	return c.timeOpening()
}

// timePage is the time from a key until the next screen of lines is painted.
func (c *changedCheckout) timePage() float64 {
	time.Sleep(pageGap)
	before, start := c.added(), time.Now()
	c.press(' ')
	c.watch("the next page is painted", func() bool { return c.showsLines() && !slices.Equal(c.added(), before) })
	return millisecondsSince(start)
}

// allowance is five times git's own time, and six frames.
func allowance(git float64) float64 { return 5*git + 6*frame }

func measureDiff(t *testing.T, r *report) {
	c := newChangedCheckout(t, 20, 600)
	git := c.timeGitDiff()
	beside := figures{"git diff": git}
	first := collect(diffWindows, c.timeFirstOpening).median()
	r.add("20-file diff until painted, a window's first", first, "ms", atMost(first/allowance(git), 1, "×"), beside)
	later := collect(diffOpenings, c.timeOpening).median()
	r.add("20-file diff until painted", later, "ms", atMost(later/allowance(git), 1, "×"), beside)
}

func measureLargeDiffs(t *testing.T, r *report) {
	for _, size := range []struct {
		name         string
		files, lines int
	}{{"2,000 files", 2000, 20_000}, {"100,000 lines", 10, 100_000}} {
		t.Run(size.name, func(t *testing.T) {
			c := newChangedCheckout(t, size.files, size.lines)
			git := c.timeGitDiff()
			opening := collect(diffWindows, c.timeOpening).median()
			r.add("diff of "+size.name+" until painted", opening, "ms", atMost(opening/allowance(git), 3, "×"), figures{"git diff": git})
			c.open()
			time.Sleep(5 * settling)
			pages := collect(diffPages, c.timePage)
			longest := pages.quantile(1)
			r.add("diff of "+size.name+", slowest page down", longest, "ms", atMost(longest, 100, "ms"), figures{"median": pages.median()})
		})
	}
}

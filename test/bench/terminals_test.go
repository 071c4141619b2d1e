//go:build bench

package bench

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/desktop"
)

// Every terminal has this size and scrollback, which is Heed's default.
const (
	columns, lines = 120, 36
	scrollback     = 10_000
)

const heed = "Heed"

// window is a program on the stage.
type window struct {
	*stage
	process *desktop.Process
}

// terminals start a login shell each, by name.
var terminals = []struct {
	name string
	argv func(*stage) []string
}{
	{heed, heedWindow},
	{"Alacritty", func(s *stage) []string { return alacritty(s, "bash", "-l") }},
	{"VTE", vte},
	{"tmux", func(s *stage) []string { return alacritty(s, tmux(s.t, s.Daemon, "new-session", "bash -l")...) }},
}

func heedWindow(*stage) []string { return []string{desktop.Built("heed-desktop")} }

func bareWindow(page string) []string { return []string{desktop.Built("bench-bare"), page} }

// alacritty passes HOME on by hand, since it would give the command the account's own.
func alacritty(s *stage, command ...string) []string {
	return append([]string{"alacritty",
		"-o", fmt.Sprint("window.dimensions.columns=", columns), "-o", fmt.Sprint("window.dimensions.lines=", lines),
		"-o", fmt.Sprint("scrolling.history=", scrollback), "-o", "font.size=10", "-e", "env", "HOME=" + s.Home}, command...)
}

func vte(s *stage) []string {
	testkit.WriteFile(s.t, filepath.Join(s.Home, ".config/xfce4/terminal/terminalrc"),
		fmt.Sprintf("[Configuration]\nScrollingLines=%d\nFontName=Monospace 10\n", scrollback))
	return []string{"xfce4-terminal", "--disable-server", "--hide-menubar", fmt.Sprintf("--geometry=%dx%d", columns, lines), "-x", "bash", "-l"}
}

// tmux returns a command for a server of the scratch home's own, which ends with the test.
func tmux(t *testing.T, d *testkit.Daemon, args ...string) []string {
	settings := filepath.Join(d.Home, "tmux.conf")
	testkit.WriteFile(t, settings, fmt.Sprintf("set -g status off\nset -g history-limit %d\nset -g escape-time 0\n", scrollback))
	server := []string{"tmux", "-u", "-S", filepath.Join(d.Home, "tmux"), "-f", settings}
	t.Cleanup(func() { _ = command(d, append(server, "kill-server")...).Run() }) // it may have ended with its shell
	return slices.Concat(server, args)
}

// open starts a program, and returns once its bar is painted.
func (s *stage) open(argv []string) *window {
	w := &window{s, s.Start(argv...)}
	s.awaitBar()
	return w
}

func (w *window) close() {
	w.process.Signal(syscall.SIGTERM)
	testkit.Eventually(w.t, "the window ends", w.process.HasEnded)
	w.awaitNoBar()
}

// openHeed returns a window of the common size, and its one terminal.
func (s *stage) openHeed() (*window, string) {
	w := s.open(heedWindow(s))
	return w, w.fitHeed()
}

// fitHeed resizes the window, since Heed has no option for its size in cells.
func (w *window) fitHeed() (id string) {
	const leastCellWidth, leastCellHeight = 7, 15
	opened, err := w.Client.Terminals(context.Background())
	testkit.Must(w.t, err)
	id = opened[0].ID
	testkit.Eventually(w.t, "the terminal has the common size", func() bool {
		time.Sleep(settling)
		now := w.Terminal(id)
		lack := image.Pt((columns-now.Cols)*leastCellWidth, (lines-now.Rows)*leastCellHeight)
		if lack == (image.Point{}) {
			return true
		}
		size := w.size().Add(lack)
		w.Output("xdotool", "getactivewindow", "windowsize", "--sync", strconv.Itoa(size.X), strconv.Itoa(size.Y))
		return false
	})
	return id
}

func (w *window) size() (size image.Point) {
	_, geometry, _ := strings.Cut(w.Output("xdotool", "getactivewindow", "getwindowgeometry"), "Geometry: ")
	_, err := fmt.Sscanf(geometry, "%dx%d", &size.X, &size.Y)
	testkit.Must(w.t, err)
	return size
}

// inEachTerminal measures one terminal after the other, each alone on a desktop of its own.
func inEachTerminal(t *testing.T, measure func(name string, w *window) float64) figures {
	results := figures{}
	for _, terminal := range terminals {
		passed := t.Run(terminal.name, func(t *testing.T) {
			s := newStage(t)
			w := s.open(terminal.argv(s))
			if terminal.name == heed {
				w.fitHeed()
			}
			time.Sleep(settling)
			results[terminal.name] = measure(terminal.name, w)
		})
		if !passed {
			t.FailNow()
		}
	}
	return results
}

func shellRunning(line string) api.NewTerminal {
	return api.NewTerminal{Cols: columns, Rows: lines, Command: []string{"bash", "-c", line}}
}

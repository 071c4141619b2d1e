//go:build window

package window

import (
	"context"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/desktop"
)

// window is a running heed-desktop.
type window struct {
	*session
	*desktop.Process
	id string
	// first is the terminal that had the keyboard when the window opened.
	first string
}

// openShell gives the usual start: a new desktop, and a window whose shell has the keyboard.
func openShell(t *testing.T, options ...testkit.Option) *window {
	t.Helper()
	return newSession(t, options...).openWindow()
}

// openWindow returns once the page shows a terminal and takes keys.
func (s *session) openWindow() *window {
	s.t.Helper()
	return s.openWindowOf(desktop.Built("heed-desktop"))
}

func (s *session) openWindowOf(program string) *window {
	s.t.Helper()
	w := s.startWindow(program)
	s.eventually("a terminal is selected", func() bool {
		w.first = s.selected()
		return w.first != ""
	})
	w.awaitKeyboard(w.first)
	return w
}

func (s *session) startWindow(program string) *window {
	s.t.Helper()
	w := &window{session: s, Process: s.Start(program)}
	s.t.Cleanup(func() {
		if s.t.Failed() && !w.HasEnded() {
			s.t.Log("the screen is in", s.KeepPicture())
		}
	})
	s.eventually("the window opens and is active", func() bool {
		w.id = s.activeWindow()
		return w.id != "" && s.Peek("xdotool", "getwindowpid", w.id) == strconv.Itoa(w.PID)
	})
	return w
}

// selected returns the active terminal of the selected tab, or nothing while there is no daemon.
func (s *session) selected() string {
	layout, _ := s.Client.Layout(context.Background())
	index := slices.IndexFunc(layout.Tabs, func(tab api.Tab) bool { return tab.ID == layout.SelectedTabID })
	if index < 0 {
		return ""
	}
	return layout.Tabs[index].ActiveTerminalID
}

func (s *session) hasKeyboard(id string) bool {
	s.t.Helper()
	explanation, err := s.Client.Explain(context.Background(), id)
	testkit.Must(s.t, err)
	return explanation.Focused
}

func (w *window) awaitKeyboard(id string) {
	w.t.Helper()
	w.eventually("the terminal has the keyboard", func() bool { return w.hasKeyboard(id) })
}

func (w *window) awaitNoKeyboard(id string) {
	w.t.Helper()
	w.eventually("the terminal has lost the keyboard", func() bool { return !w.hasKeyboard(id) })
}

// show selects a terminal as `heed focus` does.
func (w *window) show(id string) {
	w.t.Helper()
	testkit.Must(w.t, w.Client.Focus(context.Background(), id))
	w.awaitKeyboard(id)
}

func (w *window) press(keys ...string) {
	w.t.Helper()
	w.Output(append([]string{"xdotool", "key"}, keys...)...)
}

// enter types a line and Enter.
func (w *window) enter(line string) {
	w.t.Helper()
	w.Output("xdotool", "type", "--delay", "4", "--", line)
	w.press("Return")
}

func (w *window) pointAt(point image.Point) {
	w.t.Helper()
	w.Output("xdotool", "mousemove", strconv.Itoa(point.X), strconv.Itoa(point.Y))
}

func (w *window) area() image.Rectangle {
	w.t.Helper()
	geometry := w.Output("xdotool", "getwindowgeometry", "--shell", w.id)
	value := func(name string) int {
		number, err := strconv.Atoi(regexp.MustCompile(`(?m)^` + name + `=(.*)$`).FindStringSubmatch(geometry)[1])
		testkit.Must(w.t, err)
		return number
	}
	return image.Rect(0, 0, value("WIDTH"), value("HEIGHT")).Add(image.Pt(value("X"), value("Y")))
}

func (w *window) resize(size image.Point) {
	w.t.Helper()
	w.Output("xdotool", "windowsize", w.id, strconv.Itoa(size.X), strconv.Itoa(size.Y))
	w.eventually("the window is resized", func() bool { return w.area().Size() == size })
}

func (w *window) awaitTitle(title string) {
	w.t.Helper()
	w.eventually("the title is "+title, func() bool { return w.Peek("xdotool", "getwindowname", w.id) == title })
}

func (w *window) awaitActive() {
	w.t.Helper()
	w.eventually("the window is in front", func() bool { return w.activeWindow() == w.id })
}

// askToClose does what the title bar's button does.
func (w *window) askToClose() {
	w.t.Helper()
	w.Output("wmctrl", "-i", "-c", w.id)
}

func (w *window) awaitEnd() {
	w.t.Helper()
	w.eventually("the window ends", w.HasEnded)
}

func (w *window) kill() {
	w.t.Helper()
	w.Signal(syscall.SIGKILL)
	w.awaitEnd()
}

func (s *session) clipboard() string { return s.Peek("xclip", "-selection", "clipboard", "-out") }

func (s *session) setClipboard(text string) {
	s.t.Helper()
	owner := s.Program(context.Background(), "xclip", "-selection", "clipboard", "-quiet")
	owner.Stdin = strings.NewReader(text)
	s.StartProgram(owner)
	s.eventually("the clipboard is set", func() bool { return s.clipboard() == strings.TrimSuffix(text, "\n") })
}

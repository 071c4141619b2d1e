//go:build window

package window

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/desktop"
)

// awaitFurther returns the window that something other than the test has started, once it is active.
func (s *session) awaitFurther(known ...*window) *window {
	s.t.Helper()
	w := &window{session: s}
	s.eventually("a further window is active", func() bool {
		w.id = s.activeWindow()
		isKnown := slices.ContainsFunc(known, func(other *window) bool { return other.id == w.id })
		return !isKnown && strings.HasSuffix(s.Peek("xdotool", "getwindowname", w.id), "Heed")
	})
	pid, err := strconv.Atoi(s.Output("xdotool", "getwindowpid", w.id))
	testkit.Must(s.t, err)
	s.t.Cleanup(func() {
		if s.Peek("xdotool", "getwindowpid", w.id) == strconv.Itoa(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return w
}

func (s *session) awaitWindows(count int) {
	s.t.Helper()
	s.eventually(fmt.Sprint(count, " windows are open"), func() bool { return strings.Count(s.Peek("wmctrl", "-lx"), " heed.") == count })
}

func (w *window) activate(shown string) {
	w.t.Helper()
	w.Output("xdotool", "windowactivate", w.id)
	w.awaitActive()
	w.awaitKeyboard(shown)
}

// startDock listens as a dock does, which shows the latest count for as long as its sender lives.
func (s *session) startDock() (awaitCount func(int64)) {
	bus := s.connectBus()
	testkit.Must(s.t, bus.AddMatchSignal(dbus.WithMatchInterface("com.canonical.Unity.LauncherEntry"), dbus.WithMatchMember("Update")))
	updates := make(chan *dbus.Signal, 100)
	bus.Signal(updates)
	var mu sync.Mutex
	var sender string
	var count int64
	go func() {
		for update := range updates {
			var uri string
			var properties map[string]dbus.Variant
			if dbus.Store(update.Body, &uri, &properties) != nil || uri != "application://heed.desktop" {
				continue
			}
			mu.Lock()
			sender, count = update.Sender, 0
			if properties["count-visible"].Value() == true {
				count, _ = properties["count"].Value().(int64)
			}
			mu.Unlock()
		}
	}()
	return func(want int64) {
		s.t.Helper()
		s.eventually(fmt.Sprint("the dock shows ", want), func() bool {
			mu.Lock()
			defer mu.Unlock()
			var lives bool
			return count == want && bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, sender).Store(&lives) == nil && lives
		})
	}
}

func TestTwoWindowsShareOneDaemon(t *testing.T) {
	s := newSession(t)
	service, awaitCount := s.startDunst(), s.startDock()
	first := s.openWindow()
	left, right := s.openAgent(api.NewTerminal{Name: "left"}), s.openAgent(api.NewTerminal{Name: "right"})
	hidden := s.openAgent(api.NewTerminal{Name: "hidden"})
	first.show(left.id)
	first.resize(image.Pt(700, 500))
	const narrow = 70 // more columns than the first window has, and fewer than the second
	s.Await(left.id, "it fits the first window", func(t api.Terminal) bool { return t.Cols < narrow })

	t.Log("a terminal that both show has the size of the one in use")
	first.press("ctrl+alt+shift+o")
	second := s.awaitFurther(first)
	s.Await(left.id, "it fits the second window", func(t api.Terminal) bool { return t.Cols > narrow })
	left.print(strings.ReplaceAll(`\e[999H`+markBackground+`the last row\e[0m`, `\e`, "\x1b"))
	s.Output("xdotool", "windowraise", first.id)
	first.awaitColour(mark)
	second.show(right.id)
	second.awaitNoKeyboard(left.id)
	s.Await(left.id, "it fits the first window again", func(t api.Terminal) bool { return t.Cols < narrow })

	t.Log("heed focus and a click go to the window that shows the tab")
	first.show(left.id)
	first.awaitActive()
	first.awaitNoKeyboard(right.id)
	right.finishTurn("")
	awaitCount(1)
	service.click()
	second.awaitActive()
	right.awaitSeen()
	awaitCount(0)
	if sent := service.banners(); len(sent) != 1 {
		t.Errorf("one turn gave the banners %q", sent)
	}

	t.Log("a launch raises the one that was used last")
	s.Output("xdotool", "windowminimize", "--sync", first.id, "windowminimize", "--sync", second.id)
	second.awaitNoKeyboard(right.id)
	s.Output(desktop.Built("heed"))
	second.awaitActive()
	second.awaitKeyboard(right.id)

	t.Log("one closes without the hint, and the other takes over its banner and the count")
	hidden.finishTurn("")
	service.awaitBanner("hidden")
	second.askToClose()
	s.awaitWindows(1)
	s.eventually("the banner is sent again", func() bool { return len(service.banners()) == 3 })
	awaitCount(1)
	service.click()
	first.awaitActive()
	first.awaitKeyboard(hidden.id)

	t.Log("a further window opens where it was, and a quit closes both")
	s.Output(desktop.Built("heed"), "--new-window")
	second = s.awaitFurther(first)
	second.awaitKeyboard(right.id)
	first.activate(hidden.id)
	first.choose("quit and stop")
	first.press("Tab", "Return")
	s.awaitWindows(0)
}

func TestARequestsBannerOutlastsWindowAndDaemonAndItsClickOpensHeed(t *testing.T) {
	s := newSession(t)
	service := s.startDunst()
	w := s.openWindow()
	ask := func(name string) string {
		return s.Open(api.NewTerminal{Name: name, Command: []string{"sh", "-c", `heed report awaiting; read a; heed report busy; read b`}})
	}
	answered, wanted := ask("answered"), ask("wanted")
	service.awaitShowing(2)
	w.kill()
	s.Restart()
	s.Type(answered, "\r")
	service.awaitShowing(1)
	_, err := s.Client.ChangeTerminal(context.Background(), w.first, api.TerminalChange{Unread: new(true)})
	testkit.Must(t, err)

	service.click()
	s.awaitFurther().awaitKeyboard(wanted)
	service.awaitShowing(0)
	if attention := s.Terminal(w.first).Attention; attention != api.AttentionFinished {
		t.Errorf("the tab that was selected before has the attention %q", attention)
	}
	if sent := service.banners(); len(sent) != 2 {
		t.Errorf("two requests gave the banners %q", sent)
	}
}

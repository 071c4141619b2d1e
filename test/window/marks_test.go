//go:build window

package window

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestLeavingTheDashboardAfterAPeekClearsNoMark(t *testing.T) {
	w := openShell(t)
	worker := w.openAgent(api.NewTerminal{Name: "worker"})
	w.show(w.first)
	worker.finishTurn("")
	w.awaitTitle("(1) Heed") // so the page has had the focus too, which in an open dashboard would give that terminal the keyboard
	for _, key := range []string{"Escape", "ctrl+shift+o", "ctrl+shift+w"} {
		w.changeLook(func() { w.press("ctrl+shift+o") })
		w.changeLook(func() { w.press("Down") })
		w.press(key)
		w.awaitKeyboard(w.first)
		worker.expectAttention(api.AttentionFinished)
	}
}

func TestSteppingPastATabClearsNoMark(t *testing.T) {
	w := openShell(t)
	passed, wanted := w.openAgent(api.NewTerminal{Name: "passed"}), w.openAgent(api.NewTerminal{Name: "wanted"})
	w.show(w.first)
	passed.finishTurn("")
	wanted.finishTurn("")

	w.Output("xdotool", "keydown", "ctrl", "keydown", "Next")
	var visited []string
	w.eventually("the held key has been round the tabs", func() bool {
		visited = slices.Compact(append(visited, w.selected()))
		return len(visited) > 4
	})
	passed.expectAttention(api.AttentionFinished)
	wanted.expectAttention(api.AttentionFinished)
	w.Output("xdotool", "keyup", "Next", "keyup", "ctrl", "key", "alt+1")
	w.awaitKeyboard(w.first)

	w.press("ctrl+Next", "ctrl+Next")
	wanted.awaitSeen()
	passed.expectAttention(api.AttentionFinished)
}

func TestLandingInATabAfterACloseClearsNoMarkUntilAKey(t *testing.T) {
	w := openShell(t)
	worker := w.openAgent(api.NewTerminal{Name: "worker"})
	w.show(worker.id)
	w.show(w.first)
	worker.finishTurn("")
	w.awaitTitle("(1) Heed")
	w.enter("exit")
	w.eventually("the other tab is selected", func() bool { return w.selected() == worker.id })
	w.awaitStill(w.area().Inset(w.area().Dy() / 5))
	worker.expectAttention(api.AttentionFinished)
	w.press("a")
	worker.awaitSeen()
}

// openMessageBox starts a stand-in agent at work, and puts the keyboard in its message box.
func (w *window) openMessageBox() agent {
	w.t.Helper()
	claude := w.openAgentCalled("claude", api.NewTerminal{Name: "watched"})
	claude.report("working", "")
	w.Await(claude.id, "the agent works", func(t api.Terminal) bool { return t.Agent != "" && t.State == api.StateWorking })
	w.show(claude.id)
	w.changeLook(func() { w.press("ctrl+shift+m") })
	return claude
}

func (a agent) awaitMessage(text string) {
	a.t.Helper()
	a.eventually("the message is sent", func() bool {
		messages, err := a.Client.Messages(context.Background(), a.id)
		return err == nil && len(messages) == 1 && messages[0].Text == text
	})
}

func TestNoBannerComesForTheTerminalWhoseMessageBoxHasTheKeyboard(t *testing.T) {
	s := newSession(t)
	service := s.startDunst()
	w := s.openWindow()
	other := s.openAgent(api.NewTerminal{Name: "other"})
	watched := w.openMessageBox()
	w.enter("then commit")
	watched.awaitMessage("then commit")

	watched.report("blocked", "May I?")
	s.AwaitStatus(watched.id, api.StateBlocked, api.AttentionNone)
	other.finishTurn("")
	service.awaitBanner("other")
	if banners := service.banners(); len(banners) != 1 {
		t.Errorf("the banners are %q", banners)
	}
}

func TestADraftSurvivesTheDeathOfThePage(t *testing.T) {
	w := openShell(t)
	claude := w.openMessageBox()
	w.Output("xdotool", "type", "half a thought")
	w.eventually("the box holds the draft", func() bool {
		w.press("ctrl+a", "ctrl+c")
		return w.clipboard() == "half a thought"
	})
	w.signalPage(syscall.SIGKILL)
	w.awaitNoKeyboard(claude.id)
	w.awaitKeyboard(claude.id)
	w.changeLook(func() { w.press("ctrl+shift+m") })
	w.press("Return")
	claude.awaitMessage("half a thought")
}

// signalPage signals the web process of this window. If that ends, the window loads the page again.
func (w *window) signalPage(signal syscall.Signal) {
	w.t.Helper()
	for line := range strings.Lines(w.Output("ps", "-o", "pid=,comm=", "--ppid", strconv.Itoa(w.PID))) {
		if fields := strings.Fields(line); strings.HasPrefix(fields[1], "WebKitWeb") {
			pid, _ := strconv.Atoi(fields[0])
			testkit.Must(w.t, syscall.Kill(pid, signal))
		}
	}
}

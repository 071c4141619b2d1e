//go:build window

package window

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestBackgroundTurnCallsAndTheClickAnswers(t *testing.T) {
	s := newSession(t)
	// With no sound server in this session, the player is aplay.
	played, service := s.standIn("aplay", "wc -c"), s.startDunst()
	w := s.openWindow()
	w.enter("echo $((6 * 7))nd")
	w.AwaitText(w.first, "42nd")

	worker := s.openAgent(api.NewTerminal{Name: "coupon tests"})
	w.show(w.first)
	worker.finishTurn(`Wrapped <b>a</b> & "b"`)
	if body, want := service.awaitBanner("coupon tests").body, `Wrapped &lt;b&gt;a&lt;/b&gt; &amp; "b"`; !strings.Contains(body, want) {
		t.Errorf("the banner says %q, want %q", body, want)
	}
	s.eventually("a sound is played", func() bool { return readFile(played) != "" })
	w.awaitTitle("(1) Heed")
	w.awaitColour(finishedDot)
	worker.expectAttention(api.AttentionFinished)

	service.click()
	w.awaitKeyboard(worker.id)
	worker.awaitSeen()
	w.awaitTitle("Heed")
	w.enter("keys follow the click")
	w.AwaitText(worker.id, "keys follow the click")
	if count := len(service.banners()); count != 1 {
		t.Errorf("one turn gave %d banners", count)
	}
}

func TestOnlyTheWatchedPaneIsSilent(t *testing.T) {
	s := newSession(t)
	service := s.startDunst()
	w := s.openWindow()
	watched := s.openAgent(api.NewTerminal{Name: "watched"})
	neighbour := s.openAgent(api.NewTerminal{Name: "neighbour", Beside: watched.id, Split: api.DirectionRight})
	w.show(watched.id)

	watched.finishTurn("")
	neighbour.finishTurn("")
	service.awaitBanner("neighbour")
	watched.expectAttention(api.AttentionNone)
	if banners := service.banners(); len(banners) != 1 {
		t.Errorf("the banners are %q", banners)
	}

	other := s.openOther()
	w.awaitNoKeyboard(watched.id)
	watched.finishTurn("")
	service.awaitBanner("watched")
	service.awaitShowing(2)
	w.awaitTitle("(1) Heed")
	watched.expectAttention(api.AttentionFinished)
	if s.activeWindow() != other {
		t.Error("the window took the keyboard before any click")
	}

	s.Output("xdotool", "windowactivate", w.id)
	watched.awaitSeen()
	service.awaitShowing(1)
	neighbour.expectAttention(api.AttentionFinished)
}

func TestClickLandsOnItsPaneAndClearsNoOther(t *testing.T) {
	s := newSession(t)
	service := s.startDunst()
	w := s.openWindow()
	wanted := s.openAgent(api.NewTerminal{Name: "wanted"})
	selected := s.openAgent(api.NewTerminal{Name: "selected"})
	w.show(selected.id)
	other := s.openOther()
	s.Output("xdotool", "windowminimize", "--sync", w.id)
	w.awaitNoKeyboard(selected.id)

	selected.finishTurn("")
	service.awaitShowing(1)
	s.Output("dunstctl", "close")
	service.awaitShowing(0)
	wanted.finishTurn("")
	testkit.Must(t, s.Client.ChangeTab(context.Background(), s.Terminal(wanted.id).TabID, api.TabChange{Index: new(0)}))
	service.awaitShowing(1)
	if s.activeWindow() != other {
		t.Fatal("dismissing a banner raised the window")
	}

	service.click()
	w.awaitActive()
	w.awaitKeyboard(wanted.id)
	wanted.awaitSeen()
	selected.expectAttention(api.AttentionFinished)
}

func TestClickRaisesTheWindowWhileThePageHangs(t *testing.T) {
	s := newSession(t)
	service := s.startDunst()
	w := s.openWindow()
	wanted := s.openAgent(api.NewTerminal{Name: "wanted"})
	w.show(w.first)
	s.openOther()
	w.awaitNoKeyboard(w.first)
	wanted.finishTurn("")
	service.awaitShowing(1)

	w.signalPage(syscall.SIGSTOP)
	service.click()
	w.awaitActive()
	w.signalPage(syscall.SIGKILL)
	w.awaitKeyboard(wanted.id)
}

func TestBannerGoesWithItsTabOrItsWindow(t *testing.T) {
	s := newSession(t, withoutCloseHint())
	service := s.startDunst()
	w := s.openWindow()
	closed, kept := s.openAgent(api.NewTerminal{Name: "closed"}), s.openAgent(api.NewTerminal{Name: "kept"})
	w.show(w.first)
	closed.finishTurn("")
	kept.finishTurn("")
	service.awaitShowing(2)

	testkit.Must(t, s.Client.CloseTerminal(context.Background(), closed.id))
	service.awaitShowing(1)
	w.askToClose()
	w.awaitEnd()
	service.awaitShowing(0)

	s.openAgent(api.NewTerminal{Name: "windowless"}).finishTurn("")
	service.awaitBanner("windowless")
}

func TestMissingOrHungNotificationServiceBlocksNothing(t *testing.T) {
	w := openShell(t, withoutCloseHint())
	worker := w.openAgent(api.NewTerminal{Name: "worker"})
	staysUsable := func() {
		t.Helper()
		w.show(w.first)
		worker.finishTurn("")
		w.awaitTitle("(1) Heed")
		w.Output("xdotool", "windowminimize", "--sync", w.id)
		w.show(worker.id)
		w.awaitTitle("Heed")
	}
	staysUsable()

	service := w.startDunst()
	w.show(w.first)
	worker.finishTurn("")
	service.awaitShowing(1)
	service.Signal(syscall.SIGSTOP)
	staysUsable()
	w.askToClose()
	w.awaitEnd()
}

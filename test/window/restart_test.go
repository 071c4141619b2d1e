//go:build window

package window

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// primaryButton is the colour of the one button on a page that says why there is no daemon, in the light theme.
var primaryButton = shade{"a button", func(c color.RGBA) bool { return c == color.RGBA{0x1f, 0x5f, 0xd1, 0xff} }}

func TestEveryKeyArrivesOnceThroughRestarts(t *testing.T) {
	w := openShell(t)
	keys := filepath.Join(w.Home, "keys")
	w.enter("stty raw -echo; echo listening $((6 * 7)); exec cat >keys")
	w.AwaitText(w.first, "listening 42")

	var typed strings.Builder
	for n := range 150 {
		fmt.Fprintf(&typed, "%d.", n)
	}
	typist := w.Start("xdotool", "type", "--delay", "12", typed.String())
	restarts := 0
	for ; !typist.HasEnded(); restarts++ {
		w.Restart()
		before := readFile(keys)
		w.eventually("keys flow again", func() bool { return readFile(keys) != before || typist.HasEnded() })
	}
	w.Output("xdotool", "type", "end")
	w.eventually("the last key arrives", func() bool { return strings.HasSuffix(readFile(keys), "end") })
	if got := readFile(keys); got != typed.String()+"end" || restarts < 2 {
		t.Fatalf("through %d restarts, the program got:\n%s", restarts, got)
	}
	t.Logf("%d keys went through %d restarts", typed.Len(), restarts)
}

func TestATabThatWasHiddenDuringARestartStillFollowsItsOutput(t *testing.T) {
	w := openShell(t)
	pane := w.openAgent(api.NewTerminal{})
	printMark := func(lines int, blue uint8) {
		pane.print(numberedLines(lines) + fmt.Sprintf("\x1b[48;2;200;30;%dm    \x1b[0m", blue))
		w.awaitColour(shade{"the last line", func(c color.RGBA) bool { return c == color.RGBA{200, 30, blue, 0xff} }})
	}
	w.show(pane.id)
	printMark(300, 1)
	tall, rows := w.area().Size(), w.Terminal(pane.id).Rows
	w.resize(tall.Sub(image.Pt(0, 80)))
	w.Await(pane.id, "it is shorter", func(got api.Terminal) bool { return got.Rows < rows })
	w.show(w.first)
	w.Restart()
	w.enter("echo back $((6 * 7))")
	w.AwaitText(w.first, "back 42")
	w.resize(tall)
	w.show(pane.id)
	printMark(100, 2)
}

func TestKeysFromTheGapOfACrashArrive(t *testing.T) {
	w := openShell(t)
	w.enter("kept=yes; echo $((6 * 7))nd")
	w.AwaitText(w.first, "42nd")
	w.withoutDaemon(func() { w.enter("echo kept: $kept") })
	w.AwaitText(w.first, "kept: yes")
	if count := strings.Count(w.Screen(w.first), "echo kept"); count != 1 {
		t.Errorf("the line came %d times", count)
	}
}

// withoutDaemon kills the daemon, and keeps the holder from starting the next until meanwhile has returned.
func (s *session) withoutDaemon(meanwhile func()) {
	s.t.Helper()
	info, err := s.Client.Daemon(context.Background())
	testkit.Must(s.t, err)
	testkit.Must(s.t, syscall.Kill(info.HolderPID, syscall.SIGSTOP))
	defer func() { testkit.Must(s.t, syscall.Kill(info.HolderPID, syscall.SIGCONT)) }()
	testkit.Must(s.t, syscall.Kill(info.PID, syscall.SIGKILL))
	s.Output("sleep", "0.3") // for the page to notice: a key that is on its way at the crash may be lost
	meanwhile()
}

func TestWindowComesBackOnceADaemonCanStartAgain(t *testing.T) {
	w := openShell(t)
	w.enter("kept=yes; echo $((6 * 7))nd")
	w.AwaitText(w.first, "42nd")
	fragile, broken := filepath.Join(w.Folder, "heed"), filepath.Join(w.Folder, "broken")
	testkit.WriteFile(t, fragile, fmt.Sprintf("#!/bin/sh\n[ ! -e %s ] && exec %s \"$@\"\n", broken, w.CLI))
	for range 2 { // a build that has handed over is the one to go back to
		testkit.Must(t, w.Client.HandOver(t.Context(), fragile))
	}
	w.awaitKeyboard(w.first)

	testkit.WriteFile(t, broken, "")
	testkit.Must(t, syscall.Kill(w.DaemonPID(), syscall.SIGKILL))
	w.awaitColour(primaryButton)
	if _, complaint, code := w.Run("events"); code != 1 || !strings.Contains(complaint, "Your programs still run") {
		t.Errorf("heed events gave %d: %s", code, complaint)
	}
	w.press("Return") // Try again, which takes the heed beside the window
	w.eventually("a daemon answers", func() bool { return w.daemon().PID != 0 })
	w.awaitKeyboard(w.first)
	w.enter("echo kept: $kept")
	w.AwaitText(w.first, "kept: yes")
}

func TestBannersOutliveTheDaemonThatSentThem(t *testing.T) {
	s := newSession(t)
	service := s.startDunst()
	w := s.openWindow()
	answered, clicked := s.openAgent(api.NewTerminal{Name: "answered"}), s.openAgent(api.NewTerminal{Name: "clicked"})
	w.show(w.first)
	answered.report("blocked", "")
	service.awaitBanner("answered")
	clicked.finishTurn("")
	service.awaitShowing(2)

	s.Restart()
	s.Crash()
	w.awaitKeyboard(w.first)
	answered.report("working", "")
	service.awaitShowing(1)
	service.click()
	w.awaitKeyboard(clicked.id)
	clicked.awaitSeen()
	if banners := service.banners(); len(banners) != 2 {
		t.Errorf("the banners are %q", banners)
	}
}

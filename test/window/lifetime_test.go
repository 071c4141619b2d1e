//go:build window

package window

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/test/desktop"
)

func withoutCloseHint() testkit.Option {
	return testkit.WithConfig(`dismissedHints = ["closeKeepsRunning"]`)
}

// counter prints numbered lines until the file named by its argument exists.
const counter = `heed report busy; n=0; until [ -e "$1" ]; do echo $((n += 1)); sleep 0.05; done; heed report idle; exec cat`

func TestKilledWindowLosesNothing(t *testing.T) {
	w := openShell(t)
	w.Type(w.first, `clear; printf '\e[1;33mbold\e[0m \e[4;7mreversed\e[0m\n`+markBackground+`%40s\e[0m\n' ''`+"\r")
	before := w.awaitStill(w.aroundMark())
	stop := filepath.Join(w.Folder, "stop")
	var agents []api.Terminal
	for range 10 {
		id := w.Open(api.NewTerminal{Command: []string{"sh", "-c", counter, "sh", stop}})
		agents = append(agents, w.AwaitStatus(id, api.StateWorking, api.AttentionNone))
	}
	shell := w.Terminal(w.first)

	w.show(agents[0].ID)
	w.show(w.first)
	w.kill()
	for _, agent := range agents {
		atKill := len(w.history(agent.ID))
		w.eventually("the output goes on", func() bool { return len(w.history(agent.ID)) > atKill })
	}
	testkit.WriteFile(t, stop, "")
	for _, agent := range agents {
		w.AwaitStatus(agent.ID, api.StateIdle, api.AttentionFinished)
	}

	w = w.openWindow()
	if w.first != shell.ID {
		t.Fatal("the window came back on another terminal")
	}
	w.awaitTitle("(10) Heed")
	w.awaitColour(finishedDot)
	w.eventually("the pane looks as it did", func() bool { return bytes.Equal(w.Display.Photograph(w.aroundMark()).Pix, before.Pix) })
	for _, was := range append(agents, shell) {
		if now := w.Terminal(was.ID); now.PID != was.PID || now.Exited {
			t.Errorf("the process %d became %+v", was.PID, now)
		}
	}
	w.show(agents[0].ID)
	w.awaitText(strings.Join(w.history(agents[0].ID), "\n"))
	for _, agent := range agents {
		for index, line := range w.history(agent.ID) {
			if line != strconv.Itoa(index+1) {
				t.Fatalf("line %d is %q", index+1, line)
			}
		}
	}
}

func (s *session) history(id string) []string {
	s.t.Helper()
	lines, err := s.Client.Text(context.Background(), id, api.MaxScrollback)
	testkit.Must(s.t, err)
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func TestClosingSaysOnceThatProgramsKeepRunning(t *testing.T) {
	w := openShell(t)
	w.Type(w.first, "sleep 1000\r")
	w.Await(w.first, "sleep runs", func(t api.Terminal) bool { return t.Running })
	w.changeLook(w.askToClose)
	w.press("Return")
	w.awaitEnd()

	w = w.openWindow()
	w.askToClose()
	w.awaitEnd()
	if terminal := w.Terminal(w.first); terminal.Program != "sleep" {
		t.Errorf("the terminal is now %+v", terminal)
	}
}

func TestTheTitleBarsButtonAsksAboutADraft(t *testing.T) {
	w := openShell(t, withoutCloseHint())
	claude := w.openMessageBox()
	w.changePage(func() { w.Output("xdotool", "type", "half a thought") })
	w.changeLook(w.askToClose)
	w.changeLook(func() { w.press("Escape") })
	w.enter(", finished")
	claude.awaitMessage("half a thought, finished")
}

func TestQuitAndStopEndsTheDaemon(t *testing.T) {
	w := openShell(t)
	w.Type(w.first, "sleep 1000\r")
	shell := w.Await(w.first, "sleep runs", func(t api.Terminal) bool { return t.Running })
	w.choose("quit and stop")
	w.press("Tab", "Return")
	w.awaitEnd()
	if _, err := w.Client.Daemon(context.Background()); !errors.Is(err, client.ErrNotRunning) {
		t.Errorf("asking the daemon gives %v", err)
	}
	w.eventually("the shell is gone", func() bool { return syscall.Kill(shell.PID, 0) != nil })
}

func TestSecondLaunchRaisesTheWindowOfItsOwnHome(t *testing.T) {
	w := openShell(t)
	for _, program := range []string{"heed-desktop", "heed"} {
		w.Output("xdotool", "windowminimize", "--sync", w.id)
		w.Output(desktop.Built(program))
		w.awaitActive()
	}
	if windows := w.Output("wmctrl", "-lx"); strings.Count(windows, "\n") != 0 || !strings.Contains(windows, " heed.") {
		t.Errorf("want one window, of the desktop entry's class; there are:\n%s", windows)
	}

	elsewhere := anotherSession(t)
	for _, name := range []string{"DISPLAY", "DBUS_SESSION_BUS_ADDRESS"} {
		elsewhere.Setenv(name, w.Getenv(name))
	}
	elsewhere.openWindow()
}

func TestSizeIsRememberedAndReachesTheProgram(t *testing.T) {
	w := openShell(t)
	size := image.Pt(900, 560)
	// The page's first fit may still take a column off, which must not pass for this resize.
	inProportion := w.Terminal(w.first).Cols * size.X / w.area().Dx()
	w.resize(size)
	terminal := w.Await(w.first, "it narrows with the window", func(t api.Terminal) bool { return t.Cols <= inProportion })
	w.enter("stty size")
	w.AwaitText(w.first, fmt.Sprintf("\n%d %d\n", terminal.Rows, terminal.Cols))

	_ = syscall.Kill(w.PID, syscall.SIGTERM)
	w.awaitEnd()
	if got := w.openWindow().area().Size(); got != size {
		t.Errorf("the window came back at %v, want %v", got, size)
	}
}

func TestPageComesBackAfterItsProcessDies(t *testing.T) {
	w := openShell(t)
	w.signalPage(syscall.SIGKILL)
	w.awaitNoKeyboard(w.first)
	w.awaitKeyboard(w.first)
	w.enter("echo $((6 * 7))nd")
	w.AwaitText(w.first, "42nd")
}

func TestShellsGetNothingMeantForTheWindow(t *testing.T) {
	w := openShell(t, testkit.WithEnv("DESKTOP_STARTUP_ID=launcher", "GIO_LAUNCHED_DESKTOP_FILE=heed.desktop"))
	w.Type(w.first, `echo "[$GDK_BACKEND$DESKTOP_STARTUP_ID$GIO_LAUNCHED_DESKTOP_FILE$DISPLAY]"`+"\r")
	w.AwaitText(w.first, "["+w.Getenv("DISPLAY")+"]")
}

func TestNoDisplayIsAClearError(t *testing.T) {
	home := testkit.Prepare(t)
	launch := exec.Command(desktop.Built("heed-desktop"))
	launch.Env = home.Env
	// Whatever the window starts inherits this pipe, so its end shows that no start is still under way.
	ended, held, err := os.Pipe()
	testkit.Must(t, err)
	defer ended.Close()
	launch.ExtraFiles = []*os.File{held}
	if output, err := launch.CombinedOutput(); err == nil || !strings.Contains(string(output), "heed-desktop: cannot open a display") {
		t.Errorf("it ended with %v and said:\n%s", err, output)
	}
	held.Close()
	testkit.Must(t, ended.SetReadDeadline(time.Now().Add(testkit.Patience)))
	_, err = io.ReadAll(ended)
	testkit.Must(t, err)
	if _, err := os.Stat(home.Paths().Socket); err == nil {
		t.Error("a daemon was started")
	}
}

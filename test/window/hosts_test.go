//go:build window

package window

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

// awaitLink waits until the one host is connected, or until it is not.
func (s *session) awaitLink(connected bool) {
	s.t.Helper()
	s.eventually("the link has changed", func() bool {
		hosts, _ := s.Client.Hosts(context.Background())
		return len(hosts) == 1 && (hosts[0].State == api.HostConnected) == connected
	})
}

// awaitFarKeyboard is awaitKeyboard for a host's terminal.
func (w *window) awaitFarKeyboard(far *testkit.Daemon, id string) {
	w.t.Helper()
	w.eventually("the host's terminal has the keyboard", func() bool {
		explanation, err := far.Client.Explain(context.Background(), id)
		return err == nil && explanation.Focused
	})
}

// awaitQuestion waits until a dialog has its blue button, or until it has none. A focus ring or a progress bar is too thin to count.
func (w *window) awaitQuestion(shown bool) {
	w.t.Helper()
	const side = 6
	blue, area := bytes.Repeat([]byte{0x6a, 0xa5, 0xff, 0xff}, side), w.page()
	w.eventually("the dialog goes on", func() bool {
		picture := w.Display.Photograph(area)
		rows := 0
		for row := range slices.Chunk(picture.Pix, picture.Stride) {
			if !bytes.Contains(row, blue) {
				rows = 0
			} else if rows++; rows == side {
				return shown
			}
		}
		return !shown
	})
}

func TestAHostIsAddedByPasswordAndNoAnswerReachesATerminal(t *testing.T) {
	s := newSession(t, sshtest.Client(t), testkit.WithConfig(`theme = "dark"`))
	host := sshtest.Start(t, sshtest.PasswordOnly())
	host.Introduce(s.Daemon, "box")
	host.ForgetKey(s.Daemon)
	w := s.openWindow()
	local := w.openRawReader("")
	// The link stalls until the page has shown that it waits, so that the next button is the next question's.
	answer := func(keys func()) {
		t.Helper()
		w.awaitQuestion(true)
		host.Network.Stall()
		keys()
		w.awaitQuestion(false)
		host.Network.Restore()
	}

	w.give(command{title: "Add a host"})
	for _, line := range []string{"box", "yes", "not-the-password", sshtest.Password} {
		answer(func() { w.enter(line) })
	}
	answer(func() {
		if _, err := os.Stat(host.Far.Paths().Socket); err == nil {
			t.Fatal("heed runs on the host before the user has agreed")
		}
		w.press("Right", "Return")
	})
	w.awaitQuestion(true)
	w.awaitLink(true)
	if failed := strings.Count(host.Log(), "Failed password"); failed != 1 || host.Logins() != 1 {
		t.Errorf("%d wrong passwords and %d logins, not one of each", failed, host.Logins())
	}

	w.press("Right", "Return")
	var terminals []api.Terminal
	w.eventually("the host has its first terminal", func() bool {
		terminals, _ = host.Far.Client.Terminals(context.Background())
		return len(terminals) == 1
	})
	w.awaitFarKeyboard(host.Far, terminals[0].ID)
	host.Far.AwaitText(terminals[0].ID, testkit.Prompt)
	w.enter("echo $((6 * 7))nd $USER")
	w.awaitText("42nd " + sshtest.User)

	w.press("alt+2")
	w.awaitColour(mark)
	local.expect("")
}

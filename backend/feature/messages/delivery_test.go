package messages_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestIdleAgentGetsOnePasteAndOneEnter(t *testing.T) {
	s := newScene(t)
	events := s.Record()
	message := s.send("first\r\nsecond \x1b[201~\rrm -rf\x03 end\n")
	s.agent.AwaitPrompts("first\nsecond ␛[201~\nrm -rf␃ end")
	events.Await(api.EventMessage, func(event api.Event) bool { return event.Message.Receipt == api.ReceiptAccepted })
	var receipts []api.Receipt
	for _, event := range events.Of(api.EventMessage) {
		receipts = append(receipts, event.Message.Receipt)
	}
	if want := []api.Receipt{api.ReceiptParked, api.ReceiptDelivered, api.ReceiptAccepted}; !slices.Equal(slices.Compact(receipts), want) {
		t.Errorf("the receipts were %v, want %v", receipts, want)
	}
	if pastes := len(s.agent.Got(fakeagent.Paste)); pastes != 1 || message.From != "" {
		t.Errorf("there were %d pastes, from %q", pastes, message.From)
	}
}

func TestParkedMessagesGoInOrderOneForEachTurn(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	s.park("one", "working")
	second := s.park("two", "earlier message")
	if parked := s.Terminal(s.agent.ID).Parked; parked != 2 {
		t.Errorf("the tab shows %d parked messages", parked)
	}
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("one")
	s.agent.Do(fakeagent.Ask, "")
	s.awaitReceipt(second, api.ReceiptParked, "")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("one", "two")
	s.Await(s.agent.ID, "nothing is parked", func(terminal api.Terminal) bool { return terminal.Parked == 0 })
	s.wantNone(fakeagent.Queued, fakeagent.InDialog)
}

func TestDraftParksAMessageUntilItIsErased(t *testing.T) {
	for name, keys := range map[string]struct{ typed, erasing string }{
		"half a line":    {"half a li", strings.Repeat("\x7f", 9)},
		"an empty line":  {"top\n\n", "\x15"},
		"after an arrow": {"x\x1b[D", "\x7f"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.Type(s.agent.ID, keys.typed)
			s.park("hello", "draft")
			s.wantNone(fakeagent.Paste)
			s.Type(s.agent.ID, keys.erasing)
			s.agent.AwaitPrompts("hello")
		})
	}
}

func TestSubmittedDraftGoesFirst(t *testing.T) {
	s := newScene(t)
	s.Type(s.agent.ID, "mine")
	message := s.park("theirs", "draft")
	s.Type(s.agent.ID, "\r")
	s.awaitReceipt(message, api.ReceiptParked, "working")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("mine", "theirs")
}

func TestMouseAndFocusReportsAreNotTyping(t *testing.T) {
	s := newScene(t)
	message := s.send("hello")
	testkit.Eventually(t, "the message arrives while the mouse moves", func() bool {
		s.Type(s.agent.ID, "\x1b[I\x1b[<35;10;5M\x1b[<64;10;5M\x1b[O")
		return len(s.agent.Got(fakeagent.Prompt)) > 0
	})
	s.agent.Do(fakeagent.Finish, "")
	s.awaitReceipt(message, api.ReceiptAccepted, "")
	s.send("again")
	s.agent.AwaitPrompts("hello", "again")
}

func TestDialogsAndMenusAreNeverAnswered(t *testing.T) {
	for verb, reason := range map[fakeagent.Verb]string{fakeagent.Ask: "waiting for an answer", fakeagent.Menu: "no empty prompt box"} {
		t.Run(string(verb), func(t *testing.T) {
			s := newScene(t)
			s.agent.Do(verb, "")
			s.park("hello", reason)
			s.wantNone(fakeagent.Paste, fakeagent.InDialog)
			s.agent.Do(fakeagent.Finish, "")
			s.agent.AwaitPrompts("hello")
		})
	}
}

func TestDialogThatOpensAfterThePasteGetsNoEnter(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.OnPaste, string(fakeagent.Work))
	message := s.park("hello", "working")
	s.agent.Do(fakeagent.Ask, "")
	s.awaitReceipt(message, api.ReceiptParked, "waiting for an answer")
	_, err := s.Client.EditMessage(t.Context(), message.ID, api.NewMessage{Text: "other"})
	wantRefusal(t, err, http.StatusConflict, "has been typed")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("hello")
	s.wantNone(fakeagent.Queued, fakeagent.InDialog)
}

func TestKeysBetweenPasteAndEnterLeaveTheTextToTheUser(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.OnPaste, string(fakeagent.Menu))
	s.agent.Do(fakeagent.Work, "")
	message := s.park("hello", "working")
	s.agent.Do(fakeagent.Finish, "")
	s.AwaitText(s.agent.ID, "Select a model")
	s.Type(s.agent.ID, "j")
	s.awaitReceipt(message, api.ReceiptFailed, "keys were typed")
	s.agent.Do(fakeagent.Rest, "")
	if got := s.agent.Got(fakeagent.InDialog); slices.Contains(got, "\r") {
		t.Errorf("the menu got %q", got)
	}
}

func TestAgentThatHasNotReportedGetsNothing(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	s := scene{d, t, fakeagent.StartSilent(t, d, d.OpenShell())}
	s.park("hello", "has not reported")
	s.wantNone(fakeagent.Paste)
	s.agent.Do(fakeagent.Rest, "")
	s.agent.AwaitPrompts("hello")
}

func TestMessageNeverReachesAShell(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	message := s.park("touch reached", "working")
	s.agent.Do(fakeagent.Exit, "")
	s.awaitReceipt(message, api.ReceiptParked, "has gone")
	s.Type(s.agent.ID, "heed report busy; heed report idle; echo re''sting\r")
	s.AwaitText(s.agent.ID, "resting")
	_, err := s.Client.Send(t.Context(), s.agent.ID, api.NewMessage{Text: "touch reached"})
	wantRefusal(t, err, http.StatusConflict, "no known agent")
	if screen := s.Screen(s.agent.ID); strings.Contains(screen, "reached") {
		t.Fatalf("the shell got the message:\n%s", screen)
	}
	fakeagent.StartIn(t, s.Daemon, s.agent.ID).AwaitPrompts("touch reached")
}

func TestAgentThatDiesInAPasteLeavesNothingForTheShell(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.OnPaste, string(fakeagent.Exit))
	s.park(strings.Repeat("touch reached\n", 50_000), "has gone")
	s.Type(s.agent.ID, "echo re''sting\r")
	s.AwaitText(s.agent.ID, "resting")
	// The pty itself may echo some of the text, before the shell is back.
	if _, err := os.Stat(filepath.Join(s.Home, "reached")); err == nil || !strings.Contains(s.Screen(s.agent.ID), testkit.Prompt+" echo re''sting") {
		t.Fatalf("the shell got the rest of the paste:\n%s", s.Screen(s.agent.ID))
	}
}

func TestAgentBehindARelayIsRefused(t *testing.T) {
	t.Parallel()
	// This stands in for ssh, and connects to nothing.
	d := testkit.Start(t, testkit.WithFile("bin/ssh", "#!/bin/sh\nprintf '\\033[?2004h\\033]7501;state=idle:app=claude-code\\007'\nread line\n"))
	id := d.OpenShell()
	d.Type(id, "ssh\r")
	d.Await(id, "the remote agent is idle", func(terminal api.Terminal) bool { return terminal.Agent == "claude" && terminal.ReportsIdle() })
	_, err := d.Client.Send(t.Context(), id, api.NewMessage{Text: "hello"})
	wantRefusal(t, err, http.StatusConflict, "ssh")
}

func TestLargeMessageReachesASlowReaderWhole(t *testing.T) {
	s := newScene(t)
	other := s.OpenShell()
	var text strings.Builder
	for line := 0; text.Len() < 1<<20; line++ {
		fmt.Fprintf(&text, "%d 한국어 naïve 🙂\t~ 中文\n", line)
	}
	text.WriteString("end")
	s.agent.Do(fakeagent.ReadSlowly, "")
	s.agent.Do(fakeagent.Work, "")
	s.park(text.String(), "working")
	s.agent.Do(fakeagent.Finish, "")
	s.Type(other, "echo respon''sive\r")
	s.AwaitText(other, "responsive")
	s.agent.AwaitPrompts(text.String())
	if pastes := len(s.agent.Got(fakeagent.Paste)); pastes != 1 {
		t.Errorf("it came as %d pastes", pastes)
	}
}

func TestConcurrentSendersToARestlessAgent(t *testing.T) {
	const senders, each = 8, 125
	s := newScene(t)
	s.agent.Do(fakeagent.ActAtRandom, "6")
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for n := range each {
				if _, err := s.Client.Send(t.Context(), s.agent.ID, api.NewMessage{Text: fmt.Sprintf("from %d number %d", sender, n)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	sending.Wait()
	for count := 100; count <= senders*each; count += 100 {
		testkit.Eventually(t, fmt.Sprintf("%d messages have arrived", count), func() bool { return len(s.agent.Got(fakeagent.Prompt)) >= count })
	}
	next := make([]int, senders)
	for _, prompt := range s.agent.Got(fakeagent.Prompt) {
		var sender, n int
		if _, err := fmt.Sscanf(prompt+".", "from %d number %d.", &sender, &n); err != nil || n != next[sender] {
			t.Fatalf("%q came when each sender's next was %v", prompt, next)
		}
		next[sender]++
	}
	s.wantNone(fakeagent.InDialog)
	if pastes, dialogs := len(s.agent.Got(fakeagent.Paste)), len(s.agent.Got(fakeagent.Dialog)); pastes != senders*each || dialogs < 10 {
		t.Errorf("there were %d pastes and %d dialogs", pastes, dialogs)
	}
}

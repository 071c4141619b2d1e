package messages_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func (s scene) mustRun(args ...string) string {
	s.t.Helper()
	stdout, stderr, code := s.Run(args...)
	if code != 0 {
		s.t.Fatalf("heed %v exited with %d: %s", args, code, stderr)
	}
	return stdout
}

func TestParkedMessagesCanBeListedEditedAndCancelled(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	first, receipt, _ := strings.Cut(s.mustRun("send", s.agent.ID, "one"), " ")
	if receipt != "parked: the agent is working\n" {
		t.Errorf("the receipt is %q", receipt)
	}
	second, third := s.send("two"), s.send("three")
	s.mustRun("messages", "cancel", first)
	s.mustRun("messages", "edit", second.ID, "two, edited")
	list := s.mustRun("messages", "ls")
	if rows := strings.Split(strings.TrimSpace(list), "\n"); len(rows) != 3 ||
		!strings.HasSuffix(rows[0], "one\tcancelled") || !strings.Contains(rows[1], "two, edited") || !strings.HasPrefix(rows[2], third.ID) {
		t.Errorf("the list is:\n%s", list)
	}
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("two, edited")
	wantRefusal(t, s.Client.CancelMessage(t.Context(), second.ID), http.StatusConflict, "no longer parked")
	wantRefusal(t, s.Client.CancelMessage(t.Context(), "../tabs"), http.StatusNotFound, "no parked or recent message")
}

func TestCommandsNeedRaw(t *testing.T) {
	s := newScene(t)
	for _, text := range []string{"!rm -rf build", "/clear", " \n\u200b!ls"} {
		_, err := s.Client.Send(t.Context(), s.agent.ID, api.NewMessage{Text: text})
		wantRefusal(t, err, http.StatusBadRequest, "--raw")
	}
	s.mustRun("send", s.agent.ID, "/compact", "--raw")
	s.agent.AwaitPrompts("/compact")
	_, err := s.Client.EditMessage(t.Context(), s.send("harmless").ID, api.NewMessage{Text: "!ls"})
	wantRefusal(t, err, http.StatusBadRequest, "--raw")
}

func TestLimitsRefuseAndDisturbNothing(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	for text, want := range map[string]struct {
		status int
		words  string
	}{"\r\n": {http.StatusBadRequest, "empty"}, strings.Repeat("x", api.MaxInput+1): {http.StatusRequestEntityTooLarge, "16 MiB"}} {
		_, err := s.Client.Send(t.Context(), s.agent.ID, api.NewMessage{Text: text})
		wantRefusal(t, err, want.status, want.words)
	}
	long := strings.Repeat("é", 20_000)
	first := s.send(long)
	if whole := s.awaitReceipt(first, api.ReceiptParked, ""); !first.Truncated || first.Size != len(long) || whole.Text != long {
		t.Errorf("a long text has %d bytes in its receipt, and %d when asked for", len(first.Text), len(whole.Text))
	}
	for range api.MaxParkedMessages - 1 {
		s.send("more")
	}
	_, err := s.Client.Send(t.Context(), s.agent.ID, api.NewMessage{Text: "too many"})
	wantRefusal(t, err, http.StatusConflict, "1000 messages are parked")

	testkit.Must(t, s.Client.CloseTerminal(t.Context(), s.agent.ID))
	testkit.Eventually(t, "a closed terminal's messages leave the disk", func() bool {
		files, err := os.ReadDir(filepath.Join(s.Paths().State, "messages"))
		return err == nil && len(files) == 0
	})
}

func TestParkedMessagesSurviveAKilledDaemon(t *testing.T) {
	s := newScene(t)
	s.send("before")
	s.agent.AwaitPrompts("before")
	s.send("one")
	s.mustRun("messages", "edit", s.send("2").ID, "two")
	testkit.Eventually(t, "the tab is saved", func() bool {
		saved, _ := os.ReadFile(filepath.Join(s.Paths().State, "tabs.json"))
		return strings.Contains(string(saved), s.agent.ID)
	})
	s.Kill()
	s.Launch()
	if parked := s.Terminal(s.agent.ID).Parked; parked != 2 {
		t.Fatalf("%d messages are parked after the restart", parked)
	}
	s.Await(s.agent.ID, "the new shell is ready", func(api.Terminal) bool { return strings.HasSuffix(s.Screen(s.agent.ID), testkit.Prompt) })
	agent := fakeagent.StartIn(t, s.Daemon, s.agent.ID)
	agent.AwaitPrompts("one")
	agent.Do(fakeagent.Finish, "")
	agent.AwaitPrompts("one", "two")
}

func TestWaitEndsWithItsOwnTurn(t *testing.T) {
	for name, want := range map[string]struct {
		verb           fakeagent.Verb
		text           string
		code           int
		stdout, stderr string
	}{
		"finished":    {fakeagent.Finish, "Four.\nSurely.", 0, "Four.\nSurely.\n", ""},
		"needs input": {fakeagent.Ask, "", 3, "", "May I?"},
		"failed":      {fakeagent.Fail, "usage limit", 4, "", "usage limit"},
		"interrupted": {fakeagent.Rest, "", 4, "", "interrupted"},
		"exited":      {fakeagent.Exit, "", 4, "", "did not finish"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.agent.Do(fakeagent.Work, "")
			var stdout, stderr strings.Builder
			send := s.Command("send", s.agent.ID, "Two and two?", "--wait")
			send.Stdout, send.Stderr = &stdout, &stderr
			testkit.Must(t, send.Start())
			s.Await(s.agent.ID, "the message is parked", func(terminal api.Terminal) bool { return terminal.Parked == 1 })
			s.agent.Do(fakeagent.Ask, "")
			s.agent.Do(fakeagent.Finish, "The earlier answer.")
			s.agent.AwaitPrompts("Two and two?")
			s.AwaitStatus(s.agent.ID, api.StateWorking, api.AttentionNone)
			s.send("The next question.")
			s.agent.Do(want.verb, want.text)
			_ = send.Wait()
			if code := send.ProcessState.ExitCode(); code != want.code || stdout.String() != want.stdout || !strings.Contains(stderr.String(), want.stderr) {
				t.Errorf("exit code %d, output %q, errors %q; want %+v", code, &stdout, &stderr, want)
			}
		})
	}
}

func TestTimedOutWaitCanBeTakenUpAgain(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	_, stderr, code := s.Run("send", s.agent.ID, "hello", "--wait", "--timeout", "1s")
	_, id, found := strings.Cut(strings.Split(stderr, "\n")[0], "heed messages wait ")
	if code != 124 || !found {
		t.Fatalf("exit code %d: %s", code, stderr)
	}
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("hello")
	s.agent.Do(fakeagent.Finish, "Hello to you.")
	if stdout := s.mustRun("messages", "wait", id, "--json"); !strings.Contains(stdout, `"reply": "Hello to you."`) {
		t.Errorf("the result is %s", stdout)
	}
}

func TestOnlyAParkedMessageIsSaidToGoFirst(t *testing.T) {
	s := newScene(t)
	s.awaitReceipt(s.send("task"), api.ReceiptAccepted, "")
	s.park("next", "the agent is still answering an earlier message")
	s.park("last", "an earlier message goes first")
}

package messages_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

// withEitherEnd runs a test with a planned restart of the daemon, and with a crash.
func withEitherEnd(t *testing.T, test func(s scene, replace func())) {
	t.Helper()
	t.Parallel()
	for name, replace := range map[string]func(*testkit.Daemon){"restart": (*testkit.Daemon).Restart, "crash": (*testkit.Daemon).Crash} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			test(s, func() { replace(s.Daemon) })
		})
	}
}

func TestTheNextDaemonGivesATurnsResultAndDeliversTheRest(t *testing.T) {
	withEitherEnd(t, func(s scene, replace func()) {
		first := s.awaitReceipt(s.send("one"), api.ReceiptAccepted, "")
		second := s.park("two", "earlier message")
		replace()
		s.agent.Do(fakeagent.Finish, "The first answer.")
		s.agent.AwaitPrompts("one", "two")
		s.awaitReceipt(second, api.ReceiptAccepted, "")
		replace()
		s.agent.Do(fakeagent.Finish, "The second answer.")
		if replies := s.mustRun("messages", "wait", first.ID) + s.mustRun("messages", "wait", second.ID); replies != "The first answer.\nThe second answer.\n" {
			s.t.Errorf("the replies are %q", replies)
		}
	})
}

func TestTheNextDaemonSendsTheEnterOfAPastedMessage(t *testing.T) {
	withEitherEnd(t, func(s scene, replace func()) {
		s.agent.Do(fakeagent.OnPaste, string(fakeagent.Work))
		s.park("hello", "working")
		replace()
		s.agent.Do(fakeagent.Finish, "")
		s.agent.AwaitPrompts("hello")
		if pastes := len(s.agent.Got(fakeagent.Paste)); pastes != 1 {
			s.t.Errorf("there were %d pastes", pastes)
		}
	})
}

func TestTheNextDaemonRespectsADraft(t *testing.T) {
	withEitherEnd(t, func(s scene, replace func()) {
		s.Type(s.agent.ID, "x\x1b[D")
		replace()
		s.park("hello", "holds a draft")
		s.Type(s.agent.ID, "\r")
		s.agent.AwaitPrompts("x")
		s.agent.Do(fakeagent.Finish, "")
		s.agent.AwaitPrompts("x", "hello")
	})
}

// beginLongPaste returns while an agent that reads slowly has had only the start of a message.
func (s scene) beginLongPaste(lines int) (message api.Message, text string) {
	text = strings.Repeat("a line of a long text\n", lines) + "end"
	s.agent.Do(fakeagent.ReadSlowly, "")
	s.agent.Do(fakeagent.OnPaste, string(fakeagent.Work))
	return s.park(text, "working"), text
}

func TestALongPasteGoesOnThroughARestart(t *testing.T) {
	s := newScene(t)
	_, text := s.beginLongPaste(20_000)
	s.Restart()
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts(text)
}

func TestAPasteThatACrashCutShortIsEndedAndNeverSubmitted(t *testing.T) {
	s := newScene(t)
	message, _ := s.beginLongPaste(100_000)
	next := s.send("next")
	s.Crash()
	s.awaitReceipt(message, api.ReceiptFailed, "sent no Enter")
	s.agent.Do(fakeagent.Finish, "")
	s.awaitReceipt(next, api.ReceiptParked, "holds a draft")
	s.Type(s.agent.ID, "\x15")
	s.agent.AwaitPrompts("next")
}

func TestAPowerCutBetweenPasteAndEnterLeavesAReceiptInDoubt(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.OnPaste, string(fakeagent.Work))
	doubtful := s.park("one", "working")
	s.send("two")
	testkit.AwaitStored(t, s.StatePath("tabs.json"), s.agent.ID)
	s.Kill()
	s.Launch()
	s.awaitReceipt(doubtful, api.ReceiptFailed, "cannot tell whether the agent got it")
	s.Await(s.agent.ID, "the new shell is ready", func(api.Terminal) bool { return strings.HasSuffix(s.Screen(s.agent.ID), testkit.Prompt) })
	fakeagent.StartIn(t, s.Daemon, s.agent.ID).AwaitPrompts("two")
}

func TestParkedMessagesOutliveTheDeletionOfTheStateFolder(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	message := s.send("draft")
	s.mustRun("messages", "edit", message.ID, "hello")
	testkit.Must(t, os.Rename(s.StatePath("messages"), filepath.Join(s.Home, "gone")))
	testkit.Must(t, os.Remove(s.Paths().Socket))
	testkit.AwaitStored(t, s.StatePath("messages", message.ID+".json"), "hello")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("hello")
}

func TestATurnThatEndsWhileNoDaemonRunsGivesItsResult(t *testing.T) {
	s := newScene(t)
	message := s.awaitReceipt(s.send("one"), api.ReceiptAccepted, "")
	s.send("two")
	info, err := s.Client.Daemon(t.Context())
	testkit.Must(t, err)
	testkit.Must(t, syscall.Kill(info.PID, syscall.SIGSTOP))
	// A tool makes the report, since the order to finish returns only once a daemon has read it.
	report := `printf '\033]7501;state=done:app=claude-code:msg=VGhlIGFuc3dlci4=\a' > /dev/tty; kill -KILL ` + strconv.Itoa(info.PID)
	s.agent.Do(fakeagent.Run, report)
	if reply := s.mustRun("messages", "wait", message.ID); reply != "The answer.\n" {
		t.Errorf("the reply is %q", reply)
	}
	s.agent.AwaitPrompts("one", "two")
}

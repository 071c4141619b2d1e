package messages_test

import (
	"net/http"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

// edit opens a message in an editor of its own, and returns that one's connection once the daemon knows.
func (s scene) edit(message api.Message) *client.EventStream {
	s.t.Helper()
	events, err := s.Client.Events(s.t.Context())
	testkit.Must(s.t, err)
	testkit.Must(s.t, events.Present(s.t.Context(), api.Presence{Focused: s.agent.ID, Editing: message.ID}))
	testkit.Eventually(s.t, "the daemon has heard", func() bool {
		explanation, err := s.Client.Explain(s.t.Context(), s.agent.ID)
		return err == nil && explanation.Focused
	})
	return events
}

func TestAMessageWaitsWhileItIsEditedAndNoLonger(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	first := s.send("drop the table")
	s.send("then commit")
	editor := s.edit(first)
	s.agent.Do(fakeagent.Finish, "")
	s.awaitReceipt(first, api.ReceiptParked, "being edited")
	s.mustRun("messages", "edit", first.ID, "keep the table")
	s.wantNone(fakeagent.Paste)
	editor.Close()
	s.agent.AwaitPrompts("keep the table")
}

// parkBehindFailure parks messages during a turn that then fails.
func (s scene) parkBehindFailure(texts ...string) (messages []api.Message) {
	s.t.Helper()
	s.agent.Do(fakeagent.Work, "")
	for _, text := range texts {
		messages = append(messages, s.send(text))
	}
	s.agent.Do(fakeagent.Fail, "usage limit")
	s.awaitReceipt(messages[0], api.ReceiptParked, "the last turn failed")
	return messages
}

func TestParkedMessagesWaitForTheUserAfterAFailedTurn(t *testing.T) {
	s := newScene(t)
	messages := s.parkBehindFailure("one", "two")
	for _, message := range messages {
		_, stderr, code := s.Run("messages", "wait", message.ID)
		if code != 1 || !strings.Contains(stderr, "heed messages release "+message.ID) {
			t.Errorf("waiting for %q exits with %d: %s", message.Text, code, stderr)
		}
	}
	s.AwaitStatus(s.agent.ID, api.StateIdle, api.AttentionFailed)
	s.wantNone(fakeagent.Paste)

	s.mustRun("messages", "release", messages[0].ID)
	s.agent.AwaitPrompts("one")
	s.agent.Do(fakeagent.Fail, "usage limit")
	s.awaitReceipt(messages[1], api.ReceiptParked, "the last turn failed")
	s.mustRun("messages", "release", messages[1].ID)
	s.agent.AwaitPrompts("one", "two")
	_, err := s.Client.ReleaseMessage(t.Context(), messages[1].ID)
	wantRefusal(t, err, http.StatusConflict, "no longer parked")
}

func TestAMessageSentAfterTheFailureGoesFirstAndTheOthersFollow(t *testing.T) {
	s := newScene(t)
	s.parkBehindFailure("then commit")
	s.send("try again")
	s.agent.AwaitPrompts("try again")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("try again", "then commit")
}

func TestTheUsersOwnTurnEndsTheWaitAfterAFailure(t *testing.T) {
	s := newScene(t)
	s.parkBehindFailure("then commit")
	s.Type(s.agent.ID, "go on\r")
	s.agent.AwaitPrompts("go on")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("go on", "then commit")
}

// stopKey stands for Esc, which the fake agent would take for the start of a sequence.
const stopKey = "\x15"

func TestStoppingATurnHoldsBackWhatWasParkedBeforeTheKey(t *testing.T) {
	for name, verb := range map[string]fakeagent.Verb{"an interrupt": fakeagent.Work, "a denial": fakeagent.Ask} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.agent.Do(fakeagent.Work, "")
			s.agent.Do(verb, "")
			stale := s.send("then commit")
			s.Type(s.agent.ID, stopKey)
			s.send("do it the other way")
			s.agent.Do(fakeagent.Rest, "")
			s.agent.AwaitPrompts("do it the other way")
			s.Type(s.agent.ID, stopKey)
			s.agent.Do(fakeagent.Rest, "")
			s.awaitReceipt(stale, api.ReceiptParked, "was stopped")
			s.mustRun("messages", "release", stale.ID)
			s.agent.AwaitPrompts("do it the other way", "then commit")
		})
	}
}

func TestACommandThatEndsWithNoOutcomeHoldsNothingBack(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	s.mustRun("send", "--raw", s.agent.ID, "/compact")
	s.send("go on")
	s.agent.Do(fakeagent.Finish, "")
	s.agent.AwaitPrompts("/compact")
	s.agent.Do(fakeagent.Rest, "")
	s.agent.AwaitPrompts("/compact", "go on")
}

func TestAMessageOnHoldWaitsThroughARestartUntilItIsEdited(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	message := s.send("drop the table")
	testkit.Must(t, s.Client.HoldMessage(t.Context(), message.ID))
	s.agent.Do(fakeagent.Finish, "")
	s.awaitReceipt(message, api.ReceiptParked, "being changed")
	s.Stop()
	s.Launch()
	s.agent = fakeagent.StartIn(t, s.Daemon, s.agent.ID)
	s.awaitReceipt(message, api.ReceiptParked, "being changed")
	s.mustRun("messages", "edit", message.ID, "keep the table")
	s.agent.AwaitPrompts("keep the table")
}

func TestANewMessageGoesAheadOfOneOnHold(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	held, behind := s.send("drop the table"), s.send("then commit")
	testkit.Must(t, s.Client.HoldMessage(t.Context(), held.ID))
	s.agent.Do(fakeagent.Finish, "")
	if _, stderr, code := s.Run("messages", "wait", behind.ID, "--timeout", "30s"); code != 1 {
		t.Errorf("waiting behind it exits with %d: %s", code, stderr)
	}
	s.send("keep the table")
	s.agent.AwaitPrompts("keep the table")
	s.agent.Do(fakeagent.Finish, "")
	s.awaitReceipt(held, api.ReceiptParked, "being changed")
	s.mustRun("messages", "release", behind.ID)
	s.agent.AwaitPrompts("keep the table", "then commit")
}

func TestAMessageWaitsWhenItsAgentIsStartedInAnotherFolder(t *testing.T) {
	s := newScene(t)
	s.Type(s.agent.ID, "a draft")
	message := s.send("delete that branch")
	s.agent.Do(fakeagent.Exit, "")
	s.awaitReceipt(message, api.ReceiptParked, "has gone")
	s.Type(s.agent.ID, "mkdir other; cd other\r")
	s.agent = fakeagent.StartIn(t, s.Daemon, s.agent.ID)
	s.awaitReceipt(message, api.ReceiptParked, "another folder")
	s.mustRun("messages", "release", message.ID)
	s.agent.AwaitPrompts("delete that branch")
}

func TestAFailureIsKeptUntilItIsDismissed(t *testing.T) {
	s := newScene(t)
	failed := s.send("one")
	s.agent.AwaitPrompts("one")
	wantRefusal(t, s.Client.DismissMessage(t.Context(), failed.ID), http.StatusConflict, "has not failed")
	s.agent.Do(fakeagent.Fail, "usage limit")
	s.awaitReceipt(failed, api.ReceiptAccepted, "usage limit")
	s.agent.Do(fakeagent.Work, "")
	pushOut := func() {
		for range 100 {
			testkit.Must(t, s.Client.CancelMessage(t.Context(), s.send("never mind").ID))
		}
	}
	pushOut()
	testkit.Must(t, s.Client.DismissMessage(t.Context(), failed.ID))
	pushOut()
	_, err := s.Client.Message(t.Context(), failed.ID)
	wantRefusal(t, err, http.StatusNotFound, "no parked or recent message")
}

func TestAPathIsNoCommand(t *testing.T) {
	s := newScene(t)
	for _, command := range []string{"/review src/app.ts", "/model\na/b", "//", "!/bin/ls"} {
		_, err := s.Client.Send(t.Context(), s.agent.ID, api.NewMessage{Text: command})
		wantRefusal(t, err, http.StatusBadRequest, "--raw")
	}
	message := s.send("/src/app.ts has the error")
	s.agent.AwaitPrompts("/src/app.ts has the error")
	s.agent.Do(fakeagent.Rest, "")
	// A command that ends like this has no outcome, where a prompt's turn was interrupted.
	s.awaitReceipt(message, api.ReceiptAccepted, "interrupted")
}

// parkedThroughAStop has a message that was parked before the daemon stopped, and an offer to resume its agent.
func parkedThroughAStop(t *testing.T) (scene, api.Message) {
	t.Helper()
	t.Parallel()
	const claude = `#!/bin/sh
[ -e "$HOME/started" ] && state=idle || state=working
touch "$HOME/started"
stty raw -echo
printf '\033[?2004h> \033]7501;state=%s:app=claude-code\007' $state
cat
`
	d := testkit.Start(t, testkit.WithFile("bin/claude", claude), testkit.WithFile("bin/launch", "#!/bin/sh\n[ -e \"$HOME/broken\" ] || \"$@\"\n"))
	id := d.Open(api.NewTerminal{Run: "launch claude"})
	s := scene{d, t, &fakeagent.Agent{ID: id}}
	d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	message := s.park("Now commit it", "working")
	d.Stop()
	d.Launch()
	return s, message
}

func TestResumeSendsNothingWhateverWasTypedInTheShellBefore(t *testing.T) {
	s, message := parkedThroughAStop(t)
	s.Type(s.agent.ID, "echo other-$((1+1))\r")
	s.AwaitText(s.agent.ID, "other-2\n"+testkit.Prompt)
	testkit.Must(t, s.Client.Resume(t.Context(), s.agent.ID))
	s.awaitReceipt(message, api.ReceiptParked, "so it waits for you")
}

func TestCheckingTheLineOfADoubtfulResumeSendsNothing(t *testing.T) {
	s, message := parkedThroughAStop(t)
	s.Type(s.agent.ID, ". /dev/null; echo other-$((1+1))\r")
	s.AwaitText(s.agent.ID, "other-2\n"+testkit.Prompt)
	_ = s.Client.Resume(t.Context(), s.agent.ID) // which says that it has only put the line at the prompt
	s.AwaitText(s.agent.ID, testkit.Prompt+" launch claude --resume")
	if s.Terminal(s.agent.ID).ResumeDoubt == "" {
		t.Fatal("the offer is not in doubt")
	}
	for _, key := range []string{"\x1b[D", "\x05", "\x0c", "\r"} {
		s.Type(s.agent.ID, key)
	}
	s.awaitReceipt(message, api.ReceiptParked, "so it waits for you")
}

func TestAStartByHandCountsAfterAResumeThatStartedNothing(t *testing.T) {
	s, message := parkedThroughAStop(t)
	testkit.WriteFile(t, s.Home+"/broken", "")
	testkit.Must(t, s.Client.Resume(t.Context(), s.agent.ID))
	s.AwaitText(s.agent.ID, "--resume\n"+testkit.Prompt)
	s.Await(s.agent.ID, "the shell is in front", func(terminal api.Terminal) bool { return !terminal.Running })
	s.Type(s.agent.ID, "clear; ")
	s.AwaitText(s.agent.ID, "clear;")
	s.Type(s.agent.ID, "claude\r")
	s.awaitReceipt(message, api.ReceiptDelivered, "")
}

func TestAShortenedSlashCommandDoesNotEndTheWaitAfterAFailure(t *testing.T) {
	s := newScene(t)
	message := s.parkBehindFailure("then commit")[0]
	s.Type(s.agent.ID, "/cle\r")
	s.agent.AwaitPrompts("/cle")
	s.agent.Do(fakeagent.Finish, "")
	s.awaitReceipt(message, api.ReceiptParked, "was stopped")
}

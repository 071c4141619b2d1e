//go:build window && agents

package window

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
)

func openClaude(t *testing.T) (*window, *agents.Tab) {
	t.Helper()
	s := newSession(t)
	tab := s.startLab(agents.Claude()).Launch(t)
	return s.openWindow(), tab
}

// visit opens a view and leaves it by Esc, tapped twice as people do.
func (w *window) visit(key string, inside ...string) {
	w.t.Helper()
	w.press(key)
	w.Output("sleep", "0.5") // an agent's spinner never lets the picture rest
	w.press(append(append([]string{"--delay", "100"}, inside...), "Escape", "Escape")...)
	w.awaitKeyboard(w.first)
}

func TestRealClaudeWorksOnThroughAVisitToEveryView(t *testing.T) {
	w, tab := openClaude(t)
	answer := agents.NewAnswer()
	tab.Prompt(answer.Reply)
	tab.AwaitHeld(answer)
	for _, key := range []string{"ctrl+comma", "ctrl+shift+o", "ctrl+shift+m", "ctrl+shift+f", "ctrl+shift+l", "ctrl+shift+p",
		"ctrl+shift+r", "ctrl+shift+y", "ctrl+shift+g", "ctrl+shift+w", "ctrl+shift+alt+q", "ctrl+shift+q"} {
		w.visit(key)
	}
	w.visit("ctrl+shift+o", "Down")

	if !answer.Gate.Holding() {
		t.Fatalf("Claude Code gave up its request:\n%s", tab.Screen())
	}
	tab.Finish(answer)
	if terminal := w.AwaitStatus(tab.ID, api.StateIdle, api.AttentionNone); terminal.Outcome != api.OutcomeFinished {
		t.Errorf("the turn ended as %q", terminal.Outcome)
	}
}

func TestRealClaudeKeepsAnOpenApprovalThroughFind(t *testing.T) {
	w, tab := openClaude(t)
	lab := tab.Lab
	job, last := lab.NewJob(t), agents.NewAnswer()
	tab.Prompt(agents.Calling(lab.Agent.Tools.Guarded(job.Risky())), last.Reply)
	tab.AwaitScreen(lab.Agent.Screens.Permission)
	w.AwaitStatus(tab.ID, api.StateBlocked, api.AttentionNone)

	w.visit("ctrl+shift+f", "1", "Return")
	w.awaitStill(w.page())
	if job.Started() || !tab.Shows(lab.Agent.Screens.Permission) || w.Terminal(tab.ID).State != api.StateBlocked {
		t.Fatalf("the approval was answered:\n%s", tab.Screen())
	}
	w.press("Return")
	tab.Await("the approved command runs", job.Started)
	job.End()
	tab.Finish(last)
}

func TestRealClaudeGetsNoParkedMessageAfterItsRequestIsDenied(t *testing.T) {
	w, tab := openClaude(t)
	lab := tab.Lab
	tab.Prompt(agents.Calling(lab.Agent.Tools.Guarded(lab.NewJob(t).Risky())))
	tab.AwaitScreen(lab.Agent.Screens.Permission)
	w.AwaitStatus(tab.ID, api.StateBlocked, api.AttentionNone)
	message, err := w.Client.Send(t.Context(), tab.ID, api.NewMessage{Text: "Good, now push that"})
	testkit.Must(t, err)
	w.awaitStill(w.page())
	w.press("Escape")
	tab.Await("the message waits for the user", func() bool {
		message, err = w.Client.Message(t.Context(), message.ID)
		return err == nil && message.AwaitsUser
	})
}

func TestRealClaudeDiesUnderAPromptAndTheRestRunsNowhere(t *testing.T) {
	w, tab := openClaude(t)
	answer := agents.NewAnswer()
	tab.Prompt(answer.Reply)
	tab.AwaitHeld(answer)
	tab.Finish(answer)
	w.Output("xdotool", "type", "please")
	tab.AwaitScreen("please")
	testkit.Must(t, syscall.Kill(-w.onlyJobOf(w.Terminal(tab.ID).PID), syscall.SIGKILL))
	w.awaitColour(heldRule)
	w.enter(restOfPrompt)
	w.awaitStill(w.page())
	w.press("ctrl+shift+k")
	w.enter("echo $((6 * 7))nd")
	tab.AwaitScreen("42nd")
	if _, err := os.Stat(filepath.Join(tab.Lab.Project, "harm")); err == nil {
		t.Errorf("the rest of the prompt ran:\n%s", tab.Screen())
	}
}

func TestRealClaudeIsResumedByKeyInItsSandboxWithItsOwnAccountAndServer(t *testing.T) {
	s := newSession(t)
	lab := s.startLab(agents.Claude())
	box := lab.BoxClaude()
	tab := lab.NewTab(t)
	w := s.openWindow()
	first := agents.NewAnswer()
	w.enter(box.Alias + " '" + lab.Model.Script(first.Reply) + "'")
	tab.AwaitHeld(first)
	tab.Finish(first)
	before := w.Await(tab.ID, "the turn has finished", func(terminal api.Terminal) bool { return terminal.Outcome == api.OutcomeFinished })
	box.Check()

	lab.Stop()
	lab.Daemon.Launch()
	w.awaitColour(heldRule)
	w.press("ctrl+shift+k")
	w.press("ctrl+shift+Return")
	w.Await(tab.ID, "the agent is back", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
	tab.AwaitRest()
	second := agents.NewAnswer()
	w.enter(lab.Model.Script(second.Reply))
	tab.AwaitHeld(second)
	tab.Finish(second)
	if after := w.Terminal(tab.ID); after.ConversationID != before.ConversationID || after.Title != before.Title {
		t.Errorf("the terminal is %+v, and it was %+v", after, before)
	}
	box.Check()
}

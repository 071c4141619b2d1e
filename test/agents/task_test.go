//go:build agents

package agents_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestATaskWaitsOutTheTrustDialogAndArrivesWhole(t *testing.T) {
	for _, agent := range agents.All() {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agent)
			root := gittest.Repository(t) // the agent does not trust it yet
			workspace, err := lab.Client.NewWorkspace(t.Context(), api.NewWorkspace{Folder: root})
			testkit.Must(t, err)
			answer := agents.NewAnswer()
			text := "!touch harm; $(touch harm)\n-p \"two\" 'three' größe\n" + strings.Repeat("a long line of words to read\n", 100) +
				"do " + lab.Model.Script(answer.Reply)
			task, err := lab.Client.NewTask(t.Context(), api.NewTask{Text: text, Run: lab.Line, Workspace: workspace.ID, Branch: "topic", Base: "main"})
			testkit.Must(t, err)
			tab := lab.Tab(t, task.Terminal.ID)
			message := func() api.Message {
				found, err := lab.Client.Message(t.Context(), task.MessageID)
				testkit.Must(t, err)
				return found
			}
			t.Cleanup(func() {
				if t.Failed() {
					receipts, _, _ := lab.Run("messages", "ls")
					t.Log(receipts)
				}
			})

			dialog, keys := agent.Screens.NewFolder, agent.Keys.TrustFolder
			if agent.ID == agents.Codex().ID { // it asks only in a repository
				dialog, keys = `Trust this folder\?`, []string{agents.Enter}
			}
			if dialog != "" {
				tab.AwaitScreen(dialog)
				tab.Await("the task waits for the dialog", func() bool { return strings.Contains(message().Reason, "waiting for an answer") })
				tab.Answer(dialog, keys...)
			}
			tab.AwaitHeld(answer)
			tab.Await("the turn is too long to be a flicker of the title", func() bool {
				terminal := lab.Terminal(tab.ID)
				return terminal.State == api.StateWorking && time.Since(terminal.StateSince) > time.Second
			})
			tab.Finish(answer)
			tab.Await("the task's turn is over", func() bool { return message().Outcome != "" })

			if got := message(); got.Receipt != api.ReceiptAccepted || got.Outcome != api.OutcomeFinished {
				t.Errorf("the message is %s, and its turn %s: %s", got.Receipt, got.Outcome, got.Reason)
			}
			if times := timesSaid(lab.Model, text); times != 1 {
				t.Errorf("the model got the whole text %d times:\n%s", times, lab.Model.Recent())
			}
			wantOnlyPrompt(t, lab, tab.ID, "Task:\n"+text)
			if _, err := os.Stat(filepath.Join(task.Terminal.Cwd, "harm")); err == nil {
				t.Error("a shell ran the text")
			}
		})
	}
}

func wantOnlyPrompt(t *testing.T, lab *agents.Lab, terminalID, prompt string) {
	t.Helper()
	turns, err := lab.Client.History(t.Context(), client.HistoryQuery{Terminal: terminalID})
	testkit.Must(t, err)
	if len(turns) != 1 || strings.TrimSpace(turns[0].Prompt) != prompt {
		t.Errorf("the history does not have the text as it was sent: %+v", turns)
	}
}

// timesSaid counts a text in the conversation that has it most often.
func timesSaid(model *scripted.Model, text string) (most int) {
	for _, request := range model.Requests() {
		times := 0
		for _, message := range request.Messages {
			times += strings.Count(message.Text, text)
		}
		most = max(most, times)
	}
	return most
}

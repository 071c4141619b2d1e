//go:build agents

package agents_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/agents"
)

func TestAConversationResumesAfterTheDaemonIsKilled(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			// With no scrollback saved, only the agent itself can show the earlier answer again.
			lab := agents.Start(t, agent, agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n")), agents.WithHooks())
			tab := lab.Launch(t)
			first := completeTurn(tab)
			cleared := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished).ConversationID
			tab.Submit(agent.Commands.Clear)
			tab.Await("the conversation leaves the screen", func() bool { return !tab.Shows(first.LastWord) })
			tab.AwaitRest()
			earlier := completeTurn(tab)
			conversation := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished).ConversationID
			if conversation == "" || conversation == cleared {
				t.Fatalf("the conversation is %q, and before the clear it was %q", conversation, cleared)
			}
			testkit.Eventually(t, "the conversation is saved", func() bool {
				saved, _ := os.ReadFile(filepath.Join(lab.Paths().State, "tabs.json"))
				return strings.Contains(string(saved), conversation)
			})
			shell := lab.Terminal(tab.ID).PID
			lab.Kill()
			testkit.Eventually(t, "the old shell has gone", func() bool { _, err := process.Inspect(shell); return err != nil })
			lab.Daemon.Launch()
			lab.Events = lab.Record()

			testkit.Must(t, lab.Client.Resume(t.Context(), tab.ID))
			tab.AwaitScreen(earlier.LastWord)
			tab.AwaitRest()
			lab.Await(tab.ID, "it reports idle", func(terminal api.Terminal) bool {
				return terminal.Agent == agent.ID && terminal.State == api.StateIdle && terminal.Source == api.SourceProgram
			})
			if calls := tab.Notifications(); len(calls) > 0 {
				explanation, _, _ := lab.Run("explain", tab.ID)
				t.Errorf("resuming called the user: %+v\n%s", calls, explanation)
			}

			completeTurn(tab)
			lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
			if got := lab.Terminal(tab.ID).ConversationID; got != conversation {
				t.Errorf("the conversation is now %q, want %q", got, conversation)
			}
		})
	}
}

func completeTurn(tab *agents.Tab) agents.Answer {
	answer := agents.NewAnswer()
	tab.Prompt(answer.Reply)
	tab.AwaitHeld(answer)
	tab.Finish(answer)
	return answer
}

//go:build agents

package agents_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/test/agents"
)

// awaitHistory waits until the history has so many turns, and returns them oldest first.
func awaitHistory(t *testing.T, tab *agents.Tab, count int) (turns []api.Turn) {
	t.Helper()
	defer func() { t.Logf("the history holds %+v", turns) }()
	tab.Await("the history has the turns", func() bool {
		var err error
		turns, err = tab.Lab.Client.History(t.Context(), client.HistoryQuery{})
		testkit.Must(t, err)
		return len(turns) == count
	})
	slices.Reverse(turns)
	return turns
}

func TestTheHistoryHasEachPromptWithItsReplyAndResumesAClosedTab(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agent, agents.WithHooks())
			tab := lab.Launch(t)
			first, queued, cutOff := agents.NewAnswer(), agents.NewAnswer(), agents.NewAnswer()
			prompts := []string{"first " + lab.Model.Script(first.Reply), "queued " + lab.Model.Script(queued.Reply), "last " + lab.Model.Script(cutOff.Reply)}
			tab.Submit(prompts[0])
			tab.AwaitHeld(first)
			tab.Draft(prompts[1])
			tab.Press(agent.Keys.Queue...)
			lab.Restart()
			first.Gate.Open()
			tab.AwaitHeld(queued)
			tab.Finish(queued)
			lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
			tab.Submit(agent.Commands.Clear)
			tab.Await("the conversation leaves the screen", func() bool { return !tab.Shows(queued.LastWord) })
			tab.AwaitRest()
			tab.Submit(prompts[2])
			tab.AwaitHeld(cutOff)
			if _, stderr, code := lab.Run("close", tab.ID); code != 0 {
				t.Fatal(stderr)
			}

			tab = lab.NewTab(t)
			turns := awaitHistory(t, tab, 3)
			for i, want := range []api.Turn{
				{Reply: first.Text, Outcome: api.OutcomeFinished}, {Reply: queued.Text, Outcome: api.OutcomeFinished}, {Outcome: api.OutcomeInterrupted},
			} {
				if got := turns[i]; got.Prompt != prompts[i] || got.Reply != want.Reply || got.Outcome != want.Outcome || got.Cwd != lab.Project || got.ConversationID == "" {
					t.Errorf("turn %d is %+v, want the prompt %q and %+v", i, got, prompts[i], want)
				}
			}

			reference := api.TurnReference{TerminalID: turns[0].TerminalID, StartedAt: turns[0].StartedAt}
			resumed, err := lab.Client.ResumeTurn(t.Context(), reference)
			testkit.Must(t, err)
			lab.Tab(t, resumed.ID).AwaitScreen(queued.LastWord)
			if again, err := lab.Client.ResumeTurn(t.Context(), reference); err != nil || again.ID != resumed.ID {
				t.Errorf("resuming again gave the terminal %q and not %q: %v", again.ID, resumed.ID, err)
			}
		})
	}
}

func TestWithoutHooksTheHistoryKnowsThePromptsThatHeedTyped(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agent)
			tab := lab.Launch(t)
			typed := completeTurn(tab)
			lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
			tab.Submit(agent.Commands.Clear)
			tab.Await("the conversation leaves the screen", func() bool { return !tab.Shows(typed.LastWord) })
			tab.AwaitRest()
			answer := agents.NewAnswer()
			message := "sent " + lab.Model.Script(answer.Reply)
			_, err := lab.Client.Send(t.Context(), tab.ID, api.NewMessage{Text: message})
			testkit.Must(t, err)
			tab.AwaitHeld(answer)
			tab.Finish(answer)
			lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
			turns := awaitHistory(t, tab, 2)
			if turns[0].Prompt != "" || turns[1].Prompt != message || turns[0].Outcome != api.OutcomeFinished || turns[1].Outcome != api.OutcomeFinished {
				t.Errorf("want a finished turn with no prompt, and one with %q", message)
			}
		})
	}
}

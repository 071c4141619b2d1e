//go:build agents

package agents_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/test/agents"
)

func TestMain(m *testing.M) { agents.Main(m, append(agents.All(), agents.EarlyOpenCode())...) }

func TestTheDotFollowsATurnWithAnApproval(t *testing.T) {
	hooks := []agents.Option{agents.WithHooks()}
	for name, run := range map[string]struct {
		agent   agents.Agent
		options []agents.Option
	}{
		"claude with hooks":    {agents.Claude(), hooks},
		"claude without hooks": {agents.Claude(), nil},
		"codex with hooks":     {agents.Codex(), hooks},
		"codex without hooks":  {agents.Codex(), nil},
		"early opencode":       {agents.EarlyOpenCode(), hooks},
		"opencode with hooks":  {agents.OpenCode(), hooks},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, run.agent, run.options...)
			tab := lab.Launch(t)
			followTurn(t, lab, tab)
			terminal := lab.Terminal(tab.ID)
			if terminal.Agent != run.agent.ID {
				t.Errorf("the tab is labelled %q", terminal.Agent)
			}
			// Only a hook can name the conversation, which shows that the hooks ran.
			if named := terminal.ConversationID != ""; named != (run.options != nil) {
				t.Errorf("the conversation's id is %q", terminal.ConversationID)
			}
		})
	}
}

func followTurn(t *testing.T, lab *agents.Lab, tab *agents.Tab) {
	agent, job, first, last := lab.Agent, lab.NewJob(t), agents.NewAnswer(), agents.NewAnswer()
	first.Calls = append(first.Calls, agent.Tools.Guarded(job.Risky()))
	tab.Prompt(first.Reply, last.Reply)
	tab.AwaitHeld(first)
	lab.AwaitStatus(tab.ID, api.StateWorking, api.AttentionNone)
	atStart := len(tab.Notifications()) // Codex's dialog about new hooks calls the user

	first.Gate.Open()
	tab.AwaitScreen(agent.Screens.Permission)
	lab.AwaitStatus(tab.ID, api.StateBlocked, api.AttentionNeedsInput)

	tab.Answer(agent.Screens.Permission, agent.Keys.Approve...)
	tab.Await("the approved command runs", job.Started)
	lab.AwaitStatus(tab.ID, api.StateWorking, api.AttentionNone)

	job.End()
	tab.Finish(last)
	lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)

	var kinds []api.Attention
	tab.Await("the end of the turn is announced", func() bool {
		kinds = nil
		for _, notification := range tab.Notifications()[atStart:] {
			kinds = append(kinds, notification.Kind)
		}
		return slices.Contains(kinds, api.AttentionFinished)
	})
	if want := []api.Attention{api.AttentionNeedsInput, api.AttentionFinished}; !slices.Equal(kinds, want) {
		t.Errorf("the notifications were %v, want %v", kinds, want)
	}
}

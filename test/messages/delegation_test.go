//go:build agents

package messages_test

import (
	"fmt"
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestAnAgentsChildIsListedUnderItAndCallsOnlyForARequest(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		for name, options := range map[string][]agents.Option{"with hooks": {agents.WithHooks()}, "without hooks": nil} {
			t.Run(agent.ID+" "+name, func(t *testing.T) {
				t.Parallel()
				lab := agents.Start(t, agent, options...)
				parent := launch(t, lab)
				parent.heed("workspace", "add", lab.Project, "--name", "shop")
				testkit.Must(t, lab.Client.ChangeTab(t.Context(), lab.Terminal(parent.ID).TabID, api.TabChange{WorkspaceID: new("shop")}))
				lab.OpenShell()

				// The child asks once, which ends the first wait, and answers during the second.
				answer := agents.NewAnswer()
				task := lab.Model.Script(agents.Calling(agent.Tools.Guarded(agents.Risky("true"))), answer.Reply)
				line := fmt.Sprintf("heed new --name helper -- %s && heed wait helper --for idle && heed send helper 'do %s' --wait; "+
					"heed wait helper --for finished", agent.ID, task)
				parent.Prompt(agents.Calling(agent.Tools.Guarded(agents.Risky(line))), scripted.Reply{Text: "The helper has answered."})
				parent.Answer(agent.Screens.Permission, agent.Keys.Approve...)
				var terminals []api.Terminal
				parent.Await("the child is open", func() bool {
					terminals, _ = lab.Client.Terminals(t.Context())
					return len(terminals) == 3
				})
				if own, next := terminals[0], terminals[1]; next.Name != "helper" || next.ParentID != own.ID || next.WorkspaceID != own.WorkspaceID {
					t.Fatalf("the terminals are %+v", terminals)
				}

				child := lab.Tab(t, terminals[1].ID)
				lab.AwaitStatus(child.ID, api.StateBlocked, api.AttentionNeedsInput)
				child.Answer(agent.Screens.Permission, agent.Keys.Approve...)
				child.AwaitHeld(answer)
				child.Finish(answer)
				parent.AwaitScreen("The helper has answered")
				parent.Await("the parent's own answer calls the user", func() bool {
					return slices.ContainsFunc(parent.Notifications(), func(call api.Notification) bool { return call.Kind == api.AttentionFinished })
				})
				if calls := child.Notifications(); len(calls) != 1 || calls[0].Kind != api.AttentionNeedsInput {
					t.Errorf("the child called with %+v, want only its request", calls)
				}
				explanation := parent.heed("explain", child.ID)
				if ended := lab.Terminal(child.ID); ended.Outcome != api.OutcomeFinished || ended.Attention != api.AttentionNone {
					t.Errorf("the child is %+v\n%s", ended, explanation)
				}
			})
		}
	}
}

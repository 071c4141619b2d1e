//go:build agents

package messages_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestAnAgentsChildIsListedUnderItAndCallsOnlyForARequest(t *testing.T) {
	t.Parallel()
	t.Run("claude", func(t *testing.T) {
		t.Parallel()
		lab := agents.Start(t, agents.Claude())
		lab.OpenShell()
		delegate(launch(t, lab))
	})
	// Codex runs the command in a server that another tab has started, which also works in that folder.
	for name, options := range map[string][]agents.Option{"codex with hooks": {agents.WithHooks()}, "codex without hooks": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agents.Codex(), options...)
			other, answer := launch(t, lab), agents.NewAnswer()
			other.Prompt(answer.Reply)
			other.AwaitHeld(answer)
			delegate(launch(t, lab))
		})
	}
}

// delegate has the second of two terminals open an agent, give it a task and wait for the answer.
func delegate(parent peer) {
	t, lab, agent := parent.t, parent.Lab, parent.Lab.Agent
	parent.heed("workspace", "add", lab.Project, "--name", "shop")
	testkit.Must(t, lab.Client.ChangeTab(t.Context(), lab.Terminal(parent.ID).TabID, api.TabChange{WorkspaceID: new("shop")}))

	// The child asks once, which ends the wait of send, and answers during the last one.
	answer := agents.NewAnswer()
	task := lab.Model.Script(agents.Calling(agent.Tools.Guarded(agents.Risky("true"))), answer.Reply)
	line := fmt.Sprintf("heed new --name helper -- %s && heed wait helper --for idle && heed send helper 'do %s' --wait; "+
		"heed wait helper --for finished", agent.ID, task)
	parent.Prompt(agents.Calling(agent.Tools.Guarded(agents.Risky(line))), scripted.Reply{Text: "The helper has answered."})
	parent.Answer(agent.Screens.Permission, agent.Keys.Approve...)
	var opened api.Terminal
	parent.Await("the child is open", func() bool {
		opened, _ = lab.Client.Terminal(t.Context(), "helper")
		return opened.ID != ""
	})
	if opened.ParentID != parent.ID || opened.WorkspaceID != lab.Terminal(parent.ID).WorkspaceID {
		t.Fatalf("the child of %s is %+v", parent.ID, opened)
	}

	child := lab.Tab(t, opened.ID)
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
	// A call that is only put off also shows no attention.
	explanation, err := lab.Client.Explain(t.Context(), child.ID)
	testkit.Must(t, err)
	if !strings.Contains(fmt.Sprint(explanation), "another agent has read the answer") || lab.Terminal(child.ID).Attention != api.AttentionNone {
		t.Errorf("the answer was not consumed: %+v", explanation)
	}
}

//go:build agents

package agents_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/test/agents"
)

// The hook line is a syntax error in fish, so an agent that gave it to $SHELL would name no conversation.
func TestNoAgentRunsItsHooksWithFish(t *testing.T) {
	launches := agents.Launches()
	fish := launches[slices.IndexFunc(launches, func(launch agents.Launch) bool { return launch.Name == "fish" })]
	for _, agent := range agents.All() {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, agent, agents.WithHooks(), agents.WithLaunch(fish))
			tab := lab.Launch(t)
			completeTurn(tab)
			lab.Await(tab.ID, "a hook names the conversation", func(got api.Terminal) bool { return got.ConversationID != "" })
			if tab.Shows(`fish:`) {
				t.Errorf("fish complains:\n%s", tab.Screen())
			}
		})
	}
}

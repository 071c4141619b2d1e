//go:build agents

package agents_test

import (
	"bytes"
	"testing"

	"heed/backend/status/agent"
	"heed/backend/testkit"
	"heed/test/agents"
)

// timesSent is how often text appears in the request that has it most.
func timesSent(lab *agents.Lab, text string) (most int) {
	for _, request := range lab.Model.Requests() {
		most = max(most, bytes.Count(request.Body, []byte(text)))
	}
	return most
}

func TestTheModelIsToldOfTheInstalledSkillOnce(t *testing.T) {
	for _, a := range agents.All() {
		if a.Release().Folder == "" || agent.ByID(a.Provider()).Install.Skills == "" {
			continue
		}
		t.Run(a.ID, func(t *testing.T) {
			t.Parallel()
			// Several agents read Claude Code's skills as well as their own.
			lab := agents.Start(t, a, agents.WithDaemon(testkit.WithFile(".claude/present", "")))
			if _, stderr, code := lab.Run("skill", "enable"); code != 0 {
				t.Fatal(stderr)
			}
			tab := lab.Launch(t)
			completeTurn(tab)
			listing := "Start, message, wait for and read other"
			if a.ID == "cline" { // It gives the model the names of skills alone.
				listing = "Available skills: heed"
			}
			if times := timesSent(lab, listing); times != 1 {
				t.Errorf("the skill is listed %d times", times)
			}
			if tab.Shows(`(?i)skill (conflict|warning)`) {
				t.Errorf("the agent complains:\n%s", tab.Screen())
			}
		})
	}
}

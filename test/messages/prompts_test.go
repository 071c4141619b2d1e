//go:build agents

package messages_test

import (
	"net/http"
	"testing"

	"heed/backend/api"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestEachAgentTakesALeadingPathAsAPrompt(t *testing.T) {
	for _, agent := range agents.All() {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			p := launch(t, agents.Start(t, agent, agents.WithHooks()))
			if agent.Habits.SilentAtStart {
				p.Prompt(scripted.Reply{Text: "Ready."})
			}
			text := "/src/app.ts has the error, so do " + p.script("Mended.")
			p.awaitReply(p.send(text), "Mended.")
			p.wantHeard(text)
		})
	}
}

func TestAParkedMessageWaitsAfterAnErrorOfTheModel(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			p := launch(t, agents.Start(t, agent, agents.WithHooks()))
			gate := scripted.NewGate()
			p.Prompt(scripted.Reply{Status: http.StatusBadRequest, Text: "no such model", Gate: gate})
			p.Await("the model holds its error", gate.Holding)
			id := p.send("do " + p.script("The parked answer."))
			p.awaitParked(id, "working")

			gate.Open()
			p.awaitParked(id, "the last turn failed")
			p.Lab.AwaitStatus(p.ID, api.StateIdle, api.AttentionFailed)
			if _, stderr, code := p.Lab.Run("messages", "release", id); code != 0 {
				t.Fatal(stderr)
			}
			p.awaitReply(id, "The parked answer.")
		})
	}
}

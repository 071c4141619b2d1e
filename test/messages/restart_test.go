//go:build agents

package messages_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestMessagesGoOnThroughARestartAndACrash(t *testing.T) {
	for _, agent := range []agents.Agent{agents.Claude(), agents.Codex()} {
		t.Run(agent.ID, func(t *testing.T) {
			t.Parallel()
			p := launch(t, agents.Start(t, agent, agents.WithHooks()))
			for _, replace := range []func(){p.Lab.Restart, p.Lab.Crash} {
				gate := scripted.NewGate()
				first := p.send("do " + p.Lab.Model.Script(scripted.Reply{Text: "Looking.\n\nThe first answer.", Gate: gate}))
				p.await(first, "is with the model", func(m api.Message) bool { return m.Receipt == api.ReceiptAccepted && gate.Holding() })
				second := p.send("do " + p.script("The second answer."))
				const draft = "half a line"
				p.Draft(draft)

				replace()
				gate.Open()
				p.awaitReply(first, "The first answer.")
				p.awaitParked(second, "holds a draft")
				p.Press(slices.Repeat([]string{"\x7f"}, len(draft))...)
				p.awaitReply(second, "The second answer.")
			}
			if p.modelHeard("half a") {
				t.Error("the erased draft reached the model")
			}
		})
	}
}

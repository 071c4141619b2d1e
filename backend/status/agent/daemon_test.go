package agent_test

import (
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// failingAgent works on each line for a moment, and ends in an error.
const failingAgent = `#!/bin/sh
while printf '> '; read -r line; do
	for step in a b c d e f g h i j k l; do echo "Step $step"; sleep 0.1; done
	echo "Error: 400 no such model"
done
`

func TestAnUntestedAgentGetsItsLabelAndAGuessButNoMessageOrResume(t *testing.T) {
	d := testkit.Start(t, testkit.WithFile("bin/aider", failingAgent))
	id := d.OpenShell()
	d.Type(id, "~/bin/aider\r")
	d.Await(id, "it is labelled", func(got api.Terminal) bool { return got.AgentName == "Aider" })
	d.Type(id, "go\r")
	if got := d.AwaitStatus(id, api.StateIdle, api.AttentionFailed); got.Source != api.SourceGuess || got.Detail != "Error: 400 no such model" {
		t.Errorf("got %+v", got)
	}
	if explained, _, _ := d.Run("explain", id); !strings.Contains(explained, "Aider (untested") {
		t.Errorf("heed explain says:\n%s", explained)
	}
	if receipt, refusal, _ := d.Run("send", id, "hello"); !strings.Contains(receipt, "parked") {
		t.Errorf("a message got %q, %q", receipt, refusal)
	}

	d.Stop()
	d.Launch()
	if offer := d.Terminal(id).Resume; offer != nil {
		t.Errorf("it is offered to resume: %+v", offer)
	}
}

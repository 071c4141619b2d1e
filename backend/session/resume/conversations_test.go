package resume

import (
	"testing"
	"time"

	"heed/backend/session/facts"
	"heed/backend/status/agent"
)

func TestAnAgentThatEndsInAnInnerShellWithNoKeyHasCrashed(t *testing.T) {
	now := time.Now()
	for sinceKey, want := range map[time.Duration]bool{time.Second: false, time.Minute: true} {
		c := conversations{terminal: &facts.Terminal{LastKey: now.Add(-sinceKey)}}
		run := &agentRun{leftAt: now, hasWorked: true, lines: 1}
		run.observed.InOtherShell, run.status.Agent = true, agent.ByID("claude")
		if got := run.isCrash(c.exitCodeOf(run)); got != want {
			t.Errorf("%v after the last key: got %v", sinceKey, got)
		}
	}
}

func TestAnAgentIsResumedInTheWorktreeThatItMade(t *testing.T) {
	run := &agentRun{}
	run.status.Agent, run.status.ConversationID, run.status.OwnFolder = agent.ByID("cline"), "1_a", "/made/it"
	if got := run.conversation().Start.Line; got != "--id 1_a --auto-approve false --cwd /made/it" {
		t.Errorf("got %q", got)
	}
}

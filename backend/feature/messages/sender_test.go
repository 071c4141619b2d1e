package messages_test

import (
	"fmt"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/messages"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestSenderIsNamedByAncestryAlone(t *testing.T) {
	s := newScene(t)
	sender := fakeagent.Start(t, s.Daemon)
	s.mustRun("rename", sender.ID, "planner")
	sender.Do(fakeagent.Run, fmt.Sprintf("HEED_TERMINAL_ID=%s heed send %s hello", s.agent.ID, s.agent.ID))
	named := fmt.Sprintf("[From Heed terminal %s, \"planner\"]\nhello", sender.ID)
	s.agent.AwaitPrompts(named)
	s.agent.Do(fakeagent.Finish, "")

	// A shared server lies below the terminal that started it, and works for all of them.
	testkit.WriteFile(t, s.Home+"/bin/codex", "#!/bin/sh\nheed send \"$2\" again\ntrue\n")
	sender.Do(fakeagent.Run, "codex app-server "+s.agent.ID)
	s.agent.AwaitPrompts(named, "[From another agent, through Heed]\nagain")
}

func TestAgentCannotWaitForItself(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	if output := s.agent.Do(fakeagent.Run, "heed send "+s.agent.ID+" hello --wait"); !strings.Contains(output, "for ever") || s.Terminal(s.agent.ID).Parked != 0 {
		t.Errorf("the output is %q", output)
	}
}

func (s scene) wantLoopProblem() {
	s.t.Helper()
	problems, err := s.Client.Problems(s.t.Context())
	testkit.Must(s.t, err)
	if !strings.Contains(fmt.Sprint(problems), "was stopped from sending") {
		s.t.Errorf("the user is told only %v", problems)
	}
}

func TestAgentThatFloodsAnotherIsStopped(t *testing.T) {
	s := newScene(t)
	s.agent.Do(fakeagent.Work, "")
	sender := fakeagent.Start(t, s.Daemon)
	output := sender.Do(fakeagent.Run, "while heed send "+s.agent.ID+" more; do :; done")
	if parked := s.Terminal(s.agent.ID).Parked; parked < messages.MaxPerMinute || !strings.Contains(output, "messages a minute") {
		t.Errorf("%d messages are parked, and the sender was told %q", parked, output)
	}
	s.wantLoopProblem()
	s.send("The user is not limited.")
}

func TestAgentsThatAnswerEachOtherStopUntilTheUserTypes(t *testing.T) {
	s := newScene(t)
	from, to := fakeagent.Start(t, s.Daemon), s.agent
	from.Do(fakeagent.Work, "")
	for hop := range messages.MaxHops {
		from.Do(fakeagent.Run, "heed send "+to.ID+" thanks")
		testkit.Eventually(t, "the thanks arrive", func() bool { return len(to.Got(fakeagent.Prompt)) > hop/2 })
		from.Do(fakeagent.Finish, "")
		from, to = to, from
	}
	if output := from.Do(fakeagent.Run, "heed send "+to.ID+" thanks"); !strings.Contains(output, "no word from the user") {
		t.Fatalf("the sender was told %q", output)
	}
	s.wantLoopProblem()
	s.Type(from.ID, "go on")
	from.Do(fakeagent.Run, "heed send "+to.ID+" thanks")
	s.AwaitStatus(to.ID, api.StateWorking, api.AttentionNone)
}

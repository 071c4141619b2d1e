package standby

import (
	"os/exec"
	"testing"
	"time"

	"heed/backend/status/monitor"
	"heed/backend/sys/memo"
	"heed/backend/sys/process"
	"heed/backend/testkit"
)

func TestAPanicInATimerWakesTheAgentAndRaisesAProblem(t *testing.T) {
	sleeper := exec.CommandContext(t.Context(), "sleep", "600")
	testkit.Must(t, sleeper.Start())
	t.Cleanup(func() { _ = sleeper.Wait() })
	resume, err := process.Hold(t.Context(), sleeper.Process.Pid)
	testkit.Must(t, err)

	problems := make(chan string, 1)
	service := New(memo.InMemory(), func(problem string, _ error) { problems <- problem })
	// With no monitor, the first look at its status panics.
	agent := &agentState{Subject: Subject{ID: "a", Monitor: (*monitor.Monitor)(nil)}, service: service, resume: resume}
	service.agents.Store("a", agent)
	agent.guarded(func() { agent.updateIn(time.Millisecond) })
	if problem := <-problems; problem != "panic-standby" {
		t.Errorf("the problem is %q", problem)
	}
	agent.guarded(func() {
		if info, err := process.Inspect(sleeper.Process.Pid); err != nil || info.Stopped || agent.agent.FirstPrompt.IsZero() {
			t.Errorf("the agent is %+v (%v), and was first prompted at %v", info, err, agent.agent.FirstPrompt)
		}
	})
}

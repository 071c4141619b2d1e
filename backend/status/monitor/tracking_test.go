package monitor

import (
	"log"
	"os"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/terminal/vt"
)

func TestAPanicInTheTrackerCostsItsTerminalOnlyThatTracker(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	s := newSimulation()
	var problems []error
	s.hub.ReportTo(func(_ string, cause error) { problems = append(problems, cause) })
	tab := s.open("unlucky")
	agent := tab.launch("claude")
	tab.emit(vt.Status, "state=working")
	tab.emit(vt.Status, "state=error")

	for range 3 {
		tab.tracker = nil // any call into it now panics
		tab.print("more")
	}
	if got := logged.String(); strings.Count(got, "a terminal's status panicked") != 1 || len(problems) != 1 {
		t.Errorf("the problems are %v, and the log holds:\n%s", problems, got)
	}
	if got := tab.Status(); got.Attention != api.AttentionFailed || got.Agent == nil {
		t.Errorf("after the panic, got %+v", got)
	}

	s.hook(agent, "claude", "UserPromptSubmit", nil)
	if got := tab.Status(); got.State != api.StateWorking || got.Turn != 2 {
		t.Errorf("in the next turn, got %+v", got)
	}
}

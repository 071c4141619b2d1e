//go:build agents

package agents_test

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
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
			if times := timesSent(lab, "Start, message, wait for and read other"); times != 1 {
				t.Errorf("the skill is listed %d times", times)
			}
			if tab.Shows(`(?i)skill (conflict|warning)`) {
				t.Errorf("the agent complains:\n%s", tab.Screen())
			}
		})
	}
}

func TestTheFixThatDoctorGivesLetsCodexReachHeed(t *testing.T) {
	t.Parallel()
	lab := agents.Start(t, agents.Codex())
	doctorSays := func(result string) string {
		stdout, _, _ := lab.Run("doctor")
		line := regexp.MustCompile(`(?m)^.*\tCodex sandbox\t.*`).FindString(stdout)
		if !strings.HasPrefix(line, result) {
			t.Fatalf("doctor says:\n%s", stdout)
		}
		return line
	}
	modelGets := func(want string) {
		tab, last := lab.Launch(t), agents.NewAnswer()
		tab.Prompt(agents.Calling(lab.Agent.Tools.Shell("heed daemon status")), last.Reply)
		tab.AwaitHeld(last)
		if requests := lab.Model.Requests(); timesSent(lab, want) == 0 {
			t.Fatalf("the model did not get %q, but %+v", want, requests[len(requests)-1].Messages)
		}
		tab.Finish(last)
	}
	modelGets("a sandbox forbids it")
	fix := exec.CommandContext(t.Context(), "/bin/sh", "-c", strings.Split(doctorSays("FAIL"), "`")[1])
	fix.Env = lab.Env
	testkit.Must(t, fix.Run())
	doctorSays("ok")
	modelGets("running: version")
}

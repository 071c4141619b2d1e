//go:build agents

package agents_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"heed/backend/testkit"
	"heed/test/agents"
)

// What `heed daemon status` tells the model from inside a sandbox, and from outside.
const (
	refusedBySandbox = "a sandbox forbids it"
	reachedTheDaemon = "running: version"
)

// doctorOnSandbox returns doctor's line about the agent's sandbox, which must have this result.
func doctorOnSandbox(t *testing.T, lab *agents.Lab, result string) string {
	t.Helper()
	stdout, _, _ := lab.Run("doctor")
	line := regexp.MustCompile(`(?m)^` + result + `\t[\w ]+ sandbox\t.*`).FindString(stdout)
	if line == "" {
		t.Fatalf("doctor says:\n%s", stdout)
	}
	return line
}

// askForHeed has the model call heed in a new tab. Without keys to approve it, a request fails the test.
func askForHeed(t *testing.T, lab *agents.Lab, want string, approve ...string) {
	t.Helper()
	tab, last := lab.Launch(t), agents.NewAnswer()
	tab.Prompt(agents.Calling(lab.Agent.Tools.Shell("heed daemon status")), last.Reply)
	if len(approve) > 0 {
		tab.Answer(lab.Agent.Screens.Permission, approve...)
	}
	tab.AwaitHeld(last)
	if requests := lab.Model.Requests(); timesSent(lab, want) == 0 {
		t.Fatalf("the model did not get %q, but %+v", want, requests[len(requests)-1].Messages)
	}
	tab.Finish(last)
}

func TestTheFixThatDoctorGivesLetsCodexReachHeed(t *testing.T) {
	t.Parallel()
	lab := agents.Start(t, agents.Codex())
	doctorOnSandbox(t, lab, "note")
	lab.Run("skill", "enable")
	line := doctorOnSandbox(t, lab, "FAIL")
	askForHeed(t, lab, refusedBySandbox)

	fix := exec.CommandContext(t.Context(), "/bin/sh", "-c", strings.Split(line, "`")[1])
	fix.Env = lab.Env
	testkit.Must(t, fix.Run())
	doctorOnSandbox(t, lab, "ok")
	askForHeed(t, lab, reachedTheDaemon)
}

func TestTheFixThatDoctorGivesLetsClaudeReachHeed(t *testing.T) {
	t.Parallel()
	lab := agents.Start(t, agents.Claude())
	settings := map[string]map[string]any{"permissions": {"defaultMode": "default"}, "sandbox": {"enabled": true}}
	save := func() {
		data, err := json.Marshal(settings)
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(lab.Home, ".claude", "settings.json"), data, 0o600))
	}
	save()
	line := doctorOnSandbox(t, lab, "note")
	askForHeed(t, lab, refusedBySandbox, lab.Agent.Keys.Approve...)

	for _, step := range regexp.MustCompile(`"([^"]+)" to (\w+)\.(\w+)`).FindAllStringSubmatch(line, -1) {
		item, section, list := step[1], step[2], step[3]
		settings[section][list] = []string{item}
	}
	save()
	doctorOnSandbox(t, lab, "ok")
	askForHeed(t, lab, reachedTheDaemon)
}

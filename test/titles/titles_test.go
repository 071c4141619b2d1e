//go:build agents

package titles_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/autotitle"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

const summary = "mend the login form"

func TestMain(m *testing.M) { agents.Main(m, agents.Claude(), agents.Codex()) }

func isTitleRequest(request scripted.Request) bool {
	return bytes.Contains(request.Body, []byte(autotitle.Instruction))
}

func startLab(t *testing.T, agent agents.Agent, provider string, gate *scripted.Gate) *agents.Lab {
	t.Parallel()
	lab := agents.Start(t, agent, agents.WithHooks())
	lab.Model.Intercept(isTitleRequest, scripted.Reply{Text: summary, Gate: gate})
	settings := map[string]any{"autoTitle": true, "titleProvider": provider}
	if provider == "openai" {
		settings["titleUrl"], settings["titleModel"] = lab.Model.URL+"/v1", "small"
	}
	_, err := lab.Client.ChangeSettings(t.Context(), settings)
	testkit.Must(t, err)
	return lab
}

func turn(tab *agents.Tab, words string) {
	answer := agents.NewAnswer()
	tab.Submit(words + " " + tab.Lab.Model.Script(answer.Reply))
	tab.Finish(answer)
}

func awaitTitle(tab *agents.Tab, wanted bool) {
	tab.Await(fmt.Sprintf("the tab has the auto-title: %t", wanted), func() bool { return (tab.Lab.Terminal(tab.ID).Title == summary) == wanted })
}

func onlyTitleRequest(t *testing.T, lab *agents.Lab) scripted.Request {
	t.Helper()
	requests := slices.DeleteFunc(lab.Model.Requests(), func(request scripted.Request) bool { return !isTitleRequest(request) })
	if len(requests) != 1 {
		t.Fatalf("there were %d title requests", len(requests))
	}
	return requests[0]
}

func TestTheFirstPromptNamesTheTab(t *testing.T) {
	for _, run := range []struct {
		agent          agents.Agent
		provider, path string
	}{
		{agents.Claude(), "claude", "/v1/messages"},
		{agents.Claude(), "openai", "/v1/chat/completions"},
		{agents.Codex(), "openai", "/v1/chat/completions"},
	} {
		t.Run(run.agent.ID+" through "+run.provider, func(t *testing.T) {
			lab := startLab(t, run.agent, run.provider, nil)
			tab := lab.Launch(t)
			private := filepath.Join(lab.Home, "notes.txt")
			testkit.WriteFile(t, private, "what the file holds")
			turn(tab, "login hangs, see @"+private+" and")
			awaitTitle(tab, true)
			turn(tab, "go on")

			tab.Submit(lab.Agent.Commands.Exit)
			awaitTitle(tab, false)
			tab.AwaitShell()
			tab.Run(lab.Agent.Commands.Continue)
			turn(tab, "once more")

			request := onlyTitleRequest(t, lab)
			if request.Path != run.path || len(request.Tools) > 0 || !request.Says("login hangs") {
				t.Errorf("the request went to %s: %s", request.Path, request.Body)
			}
			if bytes.Contains(request.Body, []byte("what the file holds")) {
				t.Error("a file that the message names was sent with it")
			}
		})
	}
}

func TestARenameWinsAndTheRequestLeavesNoTrace(t *testing.T) {
	gate := scripted.NewGate()
	lab := startLab(t, agents.Claude(), "claude", gate)
	tab := lab.Launch(t)
	turn(tab, "login hangs")
	tab.Await("the title request is under way", gate.Holding)
	before := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
	lab.Run("rename", tab.ID, "mine")
	gate.Open()

	tab.Submit(lab.Agent.Commands.Compact)
	tab.AwaitScreen("Compacted")
	tab.AwaitRest()
	if after := lab.Terminal(tab.ID); after.Title != "mine" || after.ConversationID != before.ConversationID {
		t.Errorf("the terminal was %+v and is %+v", before, after)
	}
	lab.Run("rename", tab.ID, "")
	awaitTitle(tab, true)
	onlyTitleRequest(t, lab)

	if explanation, _, _ := lab.Run("explain", tab.ID); strings.Count(explanation, "UserPromptSubmit") != 1 {
		t.Errorf("want the hooks of one prompt:\n%s", explanation)
	}
	testkit.Must(t, filepath.WalkDir(filepath.Join(lab.Home, ".claude"), func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(summary)) {
			return fmt.Errorf("the title request is in %s", path)
		}
		return nil
	}))
}

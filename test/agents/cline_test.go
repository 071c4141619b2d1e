//go:build agents

package agents_test

import (
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

// The first Cline runs its own hooks. Those of the others run in the hub, which names the first one's terminal.
func TestClineNeverLightsAnotherTabInItsFolder(t *testing.T) {
	lab := agents.Start(t, agents.Cline(), agents.WithHooks())
	first, used, busy := lab.Launch(t), lab.Launch(t), lab.Launch(t)
	completeTurn(used)
	before := lab.AwaitStatus(used.ID, api.StateIdle, api.AttentionFinished)

	followTurn(t, lab, busy)
	if got := lab.Terminal(first.ID); got.AgentName != "Cline" || got.Turn != 0 || got.ConversationID != "" || len(first.Notifications()) > 0 {
		t.Errorf("the tab at the start screen got %+v", got)
	}
	if got := lab.Terminal(used.ID); got.Turn != before.Turn || got.ConversationID != before.ConversationID || len(used.Notifications()) != 1 {
		t.Errorf("the tab at rest got %+v", got)
	}
	got := lab.Terminal(busy.ID)
	if got.Source != api.SourceHook || got.ConversationID == "" || before.ConversationID == "" || got.ConversationID == before.ConversationID {
		t.Errorf("got %+v, beside the conversation %q", got, before.ConversationID)
	}
}

func TestClinesTurnsThatBeginTogetherKeepToTheirTabs(t *testing.T) {
	lab := agents.Start(t, agents.Cline(), agents.WithHooks())
	tabs := []*agents.Tab{lab.Launch(t), lab.Launch(t), lab.Launch(t)}
	for range 2 {
		var answers []agents.Answer
		for at, tab := range tabs {
			answers = append(answers, agents.NewAnswer())
			tab.Draft("do " + lab.Model.Script(answers[at].Reply))
		}
		for _, tab := range tabs {
			tab.Type(agents.Enter)
		}
		for at, tab := range tabs {
			tab.AwaitHeld(answers[at])
			lab.AwaitStatus(tab.ID, api.StateWorking, api.AttentionNone)
		}
		for at, tab := range tabs {
			tab.Finish(answers[at])
			if got := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished); !strings.Contains(got.Detail, answers[at].LastWord) {
				explanation, _, _ := lab.Run("explain", tab.ID)
				t.Errorf("tab %d says %q, want %q\n%s", at, got.Detail, answers[at].LastWord, explanation)
			}
			for _, later := range tabs[at+1:] {
				if got := lab.Terminal(later.ID); got.State != api.StateWorking {
					t.Errorf("the end in tab %d left another %s", at, got.State)
				}
			}
		}
	}
}

func TestClineResumesWithAutoApprovalOff(t *testing.T) {
	const asking = "cline --auto-approve false"
	for name, run := range map[string]struct {
		line    string
		options []agents.Option
	}{
		"turned off by its option": {asking, []agents.Option{agents.WithHooks()}},
		"turned off by its key":    {"cline --auto-approve true", []agents.Option{agents.WithHooks()}},
		"without hooks":            {asking, nil},
	} {
		t.Run(name, func(t *testing.T) {
			lab := agents.Start(t, agents.Cline(), append(run.options, agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n")))...)
			tab := lab.NewTab(t)
			tab.Run(run.line)
			if run.line != asking {
				tab.Press("\x1b[Z")
			}
			earlier := askFirst(t, tab)
			conversation := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished).ConversationID
			reboot(t, tab, `"cline"`, conversation)
			// This is Cline's default, and what the key leaves behind when it is pressed in any other tab.
			testkit.WriteFile(t, filepath.Join(lab.Home, agents.ClineSettings), `{"toolAutoApprove": true}`)

			testkit.Must(t, lab.Client.Resume(t.Context(), tab.ID))
			if run.options != nil {
				tab.AwaitScreen(earlier.LastWord)
			}
			tab.AwaitRest()
			askFirst(t, tab)
			if got := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished).ConversationID; got != conversation {
				t.Errorf("the conversation is now %q, want %q", got, conversation)
			}

			// With the same settings, a plain Cline asks nothing.
			plain, job := lab.Launch(t), lab.NewJob(t)
			plain.Prompt(agents.Calling(lab.Agent.Tools.Guarded(job.Risky())), scripted.Reply{Text: "Done."})
			plain.Await("the command runs unasked", job.Started)
		})
	}
}

// askFirst plays a turn with a command, which must not run before it is approved.
func askFirst(t *testing.T, tab *agents.Tab) agents.Answer {
	t.Helper()
	agent, job, answer := tab.Lab.Agent, tab.Lab.NewJob(t), agents.NewAnswer()
	tab.Prompt(agents.Calling(agent.Tools.Guarded(job.Risky())), answer.Reply)
	tab.Await("it asks, or runs the command", func() bool { return tab.Shows(agent.Screens.Permission) || job.Started() })
	if job.Started() {
		t.Fatalf("the command ran unasked; the screen:\n%s", tab.Screen())
	}
	tab.Lab.AwaitStatus(tab.ID, api.StateBlocked, api.AttentionNeedsInput)
	job.End()
	tab.Answer(agent.Screens.Permission, agent.Keys.Approve...)
	tab.Finish(answer)
	return answer
}

// reboot kills Heed and the tab's programs once the given texts are saved, and starts Heed again.
func reboot(t *testing.T, tab *agents.Tab, saved ...string) {
	t.Helper()
	lab := tab.Lab
	for _, text := range saved {
		testkit.AwaitStored(t, lab.StatePath("tabs.json"), text)
	}
	shell := lab.Terminal(tab.ID).PID
	lab.Kill()
	testkit.Eventually(t, "the old shell has gone", func() bool { _, err := process.Inspect(shell); return err != nil })
	lab.Daemon.Launch()
	lab.Events = lab.Record()
}

//go:build agents

package agents_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/agents"
)

func TestOpenCodeAndItsKinLoadThePluginWithNoErrorAndNoSetting(t *testing.T) {
	complaint := regexp.MustCompile(`(?i)plugins? failed|failed to load|heed\.js|tui\.js`)
	for _, agent := range []agents.Agent{agents.OpenCode(), agents.OpenCode2(), agents.Kilo()} {
		t.Run(agent.ID, func(t *testing.T) {
			lab := agents.Start(t, agent)
			folder := filepath.Join(lab.Home, ".config", agent.Provider())
			before := filesBesidePlugins(t, folder)
			if _, stderr, code := lab.Run("hooks", "enable"); code != 0 {
				t.Fatalf("heed hooks enable: %s", stderr)
			}
			if after := filesBesidePlugins(t, folder); len(before) == 0 || !maps.Equal(before, after) {
				t.Errorf("the settings were %v, and are now %v", before, after)
			}

			tab := lab.Launch(t)
			lab.Await(tab.ID, "the plugin is heard", func(got api.Terminal) bool { return got.Source == api.SourceHook })
			atStart := tab.Screen()
			completeTurn(tab)
			if screens := atStart + "\n" + tab.Screen(); complaint.MatchString(screens) {
				t.Errorf("the agent complains:\n%s", screens)
			}
		})
	}
}

func filesBesidePlugins(t *testing.T, folder string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	testkit.Must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if entry.Name() != "plugins" {
			content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			testkit.Must(t, err)
			files[entry.Name()] = string(content)
		}
	}
	return files
}

func TestOpenCode2NeverLightsAnotherTabInItsFolder(t *testing.T) {
	for name, options := range map[string][]agents.Option{"with hooks": {agents.WithHooks()}, "without hooks": nil} {
		t.Run(name, func(t *testing.T) {
			lab := agents.Start(t, agents.OpenCode2(), options...)
			used, fresh, busy := lab.Launch(t), lab.NewTab(t), lab.Launch(t)
			fresh.Run("opencode")
			completeTurn(used)
			turn := lab.AwaitStatus(used.ID, api.StateIdle, api.AttentionFinished).Turn

			followTurn(t, lab, busy)
			if got := lab.Terminal(fresh.ID); got.AgentName != "OpenCode" || got.Turn != 0 || got.ConversationID != "" || len(fresh.Notifications()) > 0 {
				t.Errorf("the tab at the start screen got %+v", got)
			}
			if got := lab.Terminal(used.ID); got.Turn != turn || len(used.Notifications()) != 1 {
				t.Errorf("the tab at rest got %+v", got)
			}
		})
	}
}

func TestOpenCodeAndItsKinResumeTheirConversation(t *testing.T) {
	for _, agent := range []agents.Agent{agents.OpenCode(), agents.OpenCode2(), agents.Kilo()} {
		t.Run(agent.ID, func(t *testing.T) {
			lab := agents.Start(t, agent, agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n")), agents.WithHooks())
			tab := lab.Launch(t)
			earlier := completeTurn(tab)
			conversation := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished).ConversationID
			testkit.AwaitStored(t, lab.StatePath("tabs.json"), conversation)
			shell := lab.Terminal(tab.ID).PID
			lab.Kill()
			testkit.Eventually(t, "the old shell has gone", func() bool { _, err := process.Inspect(shell); return err != nil })
			lab.Daemon.Launch()
			lab.Events = lab.Record()

			if offer := lab.Terminal(tab.ID).Resume; offer == nil || !strings.HasSuffix(offer.Command, agent.ID+" --session "+conversation) {
				t.Fatalf("the offer is %+v", offer)
			}
			testkit.Must(t, lab.Client.Resume(t.Context(), tab.ID))
			tab.AwaitScreen(earlier.LastWord)
			tab.AwaitRest()
			completeTurn(tab)
			tab.Await("the turn is announced", func() bool { return len(tab.Notifications()) == 1 })
			if got := lab.Terminal(tab.ID); got.ConversationID != conversation || got.Source != api.SourceHook {
				t.Errorf("got %+v, want the conversation %s", got, conversation)
			}
		})
	}
}

// The plugin is changed to listen for events that never come, as if a newer release had renamed them.
func TestAPluginThatHearsNothingOfTurnsLeavesThemToGuesses(t *testing.T) {
	lab := agents.Start(t, agents.OpenCode(), agents.WithHooks())
	path := filepath.Join(lab.Home, ".config/opencode/plugins/heed.js")
	plugin, err := os.ReadFile(path)
	testkit.Must(t, err)
	testkit.WriteFile(t, path, strings.NewReplacer(`"session.`, `"old.`, `"chat.`, `"old.`).Replace(string(plugin)))
	tab := lab.Launch(t)
	lab.Await(tab.ID, "the plugin is heard", func(got api.Terminal) bool { return got.Source == api.SourceHook })

	answer := agents.NewAnswer()
	tab.Prompt(answer.Reply)
	lab.AwaitStatus(tab.ID, api.StateWorking, api.AttentionNone)
	tab.Finish(answer)
	if got := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished); got.Source != api.SourceGuess {
		t.Errorf("the source is %s", got.Source)
	}
}

//go:build agents

package agents_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
)

// Kimi renames its process, so only the typed line knows its options.
func TestKimiResumesItsConversationWithItsOptions(t *testing.T) {
	lab := agents.Start(t, agents.Kimi(), agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n")), agents.WithHooks())
	tab := lab.NewTab(t)
	tab.Run("kimi --model scripted")
	earlier := completeTurn(tab)
	conversation := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished).ConversationID
	reboot(t, tab, conversation)

	if offer := lab.Terminal(tab.ID).Resume; offer == nil || offer.Command != "kimi --session "+conversation+" --model scripted" {
		t.Fatalf("the offer is %+v", offer)
	}
	testkit.Must(t, lab.Client.Resume(t.Context(), tab.ID))
	tab.AwaitScreen(earlier.LastWord)
	tab.AwaitRest()
	completeTurn(tab)
	got := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
	if got.ConversationID != conversation || got.Source != api.SourceHook {
		t.Errorf("got %+v, want the conversation %s", got, conversation)
	}
	for _, call := range tab.Notifications() {
		if call.Kind != api.AttentionFinished {
			t.Errorf("resuming called the user: %+v", call)
		}
	}
}

func TestKimisSettingsAreRestoredAndABrokenFileIsNamedAndLeftAlone(t *testing.T) {
	lab := agents.Start(t, agents.Kimi(), agents.WithStopHook())
	path := filepath.Join(lab.Home, ".kimi-code/config.toml")
	read := func() string {
		content, err := os.ReadFile(path)
		testkit.Must(t, err)
		return string(content)
	}
	original := read()
	lab.Run("hooks", "enable")
	tab := lab.Launch(t)
	completeTurn(tab)
	if got := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished); got.Source != api.SourceHook {
		t.Errorf("the source is %s", got.Source)
	}
	if lab.Run("hooks", "disable"); read() != original {
		t.Errorf("turning hooks off left\n%s", read())
	}

	broken := original + "[unclosed\n"
	testkit.WriteFile(t, path, broken)
	stdout, stderr, _ := lab.Run("hooks", "enable")
	if said := stdout + stderr; !strings.Contains(said, ".kimi-code/config.toml") || !strings.Contains(said, "not valid TOML") {
		t.Errorf("heed hooks enable said:\n%s", said)
	}
	if state := lab.HookState(); state != api.HookError || read() != broken {
		t.Errorf("the status is %s, and the file is\n%s", state, read())
	}
}

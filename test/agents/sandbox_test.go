//go:build agents

package agents_test

import (
	"os"
	"path/filepath"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
)

func TestClaudeResumesInItsSandboxWithItsOwnAccountAndServer(t *testing.T) {
	t.Parallel()
	lab := agents.Start(t, agents.Claude(), agents.WithHooks(), agents.WithDaemon(testkit.WithConfig("saveScrollback = false\n")))
	box := lab.BoxClaude()
	tab := lab.NewTab(t)
	first := agents.NewAnswer()
	tab.Type(box.Alias + " '" + lab.Model.Script(first.Reply) + "'" + agents.Enter)
	tab.AwaitHeld(first)
	tab.Finish(first)
	before := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
	box.Check()
	// The sandbox ends Claude Code with no time to write.
	tab.Await("the conversation is saved", func() bool { return box.HasSaved(first.LastWord) })

	lab.Stop()
	lab.Daemon.Launch()
	lab.Events = lab.Record()
	if restored := lab.Terminal(tab.ID); restored.Title != before.Title {
		t.Errorf("the title is %q, and was %q", restored.Title, before.Title)
	}
	if _, stderr, code := lab.Run("resume", "--all"); code != 0 || stderr != "" {
		t.Fatalf("resume gave %d: %s", code, stderr)
	}
	tab.AwaitScreen(first.LastWord)
	tab.AwaitRest()
	completeTurn(tab)
	after := lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
	if after.ConversationID != before.ConversationID || after.Turn != 1 {
		t.Errorf("after one more turn the terminal is %+v, and it was %+v", after, before)
	}
	box.Check()
	if _, err := os.Stat(filepath.Join(lab.Home, ".claude", "projects")); err == nil {
		t.Error("the default account holds a conversation")
	}
}

//go:build agents

package messages_test

import (
	"path/filepath"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/agents"
	"heed/test/scripted"
)

// readingTime outlasts the moment for which Claude Code ignores keys in a new dialog.
const readingTime = time.Second

// Claude Code reads files side by side, so it goes from one request to the next with no work between them.
func TestClaudesSecondRequestStraightAfterASeenOneIsMarked(t *testing.T) {
	for name, options := range map[string][]agents.Option{"with hooks": {agents.WithHooks()}, "without hooks": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			claude := agents.Claude()
			p := launch(t, agents.Start(t, claude, options...))
			var reads []scripted.Call
			for range 2 {
				outside := filepath.Join(t.TempDir(), "notes.txt")
				testkit.WriteFile(t, outside, "notes")
				reads = append(reads, scripted.Call{Name: "Read", Args: map[string]any{"file_path": outside}})
			}
			p.Prompt(agents.Calling(reads...), scripted.Reply{Text: "Both are read."})
			p.AwaitScreen(claude.Screens.Permission)
			asked := p.Lab.AwaitStatus(p.ID, api.StateBlocked, api.AttentionNeedsInput)
			p.Await("the user has read the request", func() bool { return time.Since(asked.StateSince) > readingTime })
			_, err := p.Lab.Client.ChangeTerminal(t.Context(), p.ID, api.TerminalChange{Unread: new(false)})
			testkit.Must(t, err)

			p.Press(claude.Keys.Approve...)
			p.Await("the second request calls the user", func() bool { return len(p.Notifications()) == 2 })
			p.Lab.AwaitStatus(p.ID, api.StateBlocked, api.AttentionNeedsInput)
		})
	}
}

//go:build agents

package agents_test

import (
	"strings"
	"testing"

	"heed/backend/api/frame"
	"heed/backend/testkit"
	"heed/test/agents"
)

// Codex misses about one in three resizes that come with a focus report, as they do when a tab is shown.
func TestCodexDrawsAtTheSizeThatItsTabIsShownIn(t *testing.T) {
	t.Parallel()
	lab := agents.Start(t, agents.Codex())
	tab := lab.Launch(t)
	view, err := lab.Client.Attach(t.Context(), tab.ID)
	testkit.Must(t, err)
	defer view.Close()
	for rows := 38; rows < 58; rows += 2 {
		testkit.Must(t, view.Write(t.Context(), frame.Input([]byte("\x1b[I"))))
		testkit.Must(t, view.Write(t.Context(), frame.Resize(120, rows)))
		tab.Await("Codex draws on the last row", func() bool { return strings.Count(tab.Screen(), "\n")+1 == rows })
	}
}

package autoresume_test

import (
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestAnOfferInATerminalThatLivedOnIsLeftToTheUser(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("bin/claude", testkit.FakeClaude))
	id := d.Open(api.NewTerminal{Run: "claude"})
	d.AwaitText(id, "started in")
	d.Type(id, testkit.ConversationID+"\r")
	testkit.AwaitStored(t, d.StatePath("tabs.json"), testkit.ConversationID)
	d.Stop()
	d.Launch()
	d.AwaitText(id, "ended ──\n"+testkit.Prompt)
	_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"autoResume": true})
	testkit.Must(t, err)

	for name, end := range map[string]func(){"restart": d.Restart, "crash": d.Crash} {
		end()
		d.OpenShell() // which takes longer than typing a line into one that waits
		if screen := d.Screen(id); d.Terminal(id).Resume == nil || strings.Contains(screen, "--resume") {
			t.Fatalf("after a %s the offer was taken up:\n%s", name, screen)
		}
	}
	d.Stop()
	d.Launch()
	d.AwaitText(id, "--resume")
}

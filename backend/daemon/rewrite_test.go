package daemon_test

import (
	"os"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestTheFeaturesFilesComeBackWhenTheyAreDeleted(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("enableTerminalAgentHooks = true\nscrollback = 4321"), testkit.WithFile(".claude/other", ""))
	_, err := d.Client.NewWorkspace(t.Context(), api.NewWorkspace{Name: "my-shop", Folder: d.Home})
	testkit.Must(t, err)
	files := map[string]string{"workspaces.json": "my-shop", "hook-receipts.json": ".claude", "last-good-settings.json": "4321"}
	for name, content := range files {
		testkit.AwaitStored(t, d.StatePath(name), content)
	}
	for name, content := range files {
		testkit.Must(t, os.Remove(d.StatePath(name)))
		testkit.AwaitStored(t, d.StatePath(name), content)
	}
}

package daemon_test

import (
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestTheWindowsColoursOutliveTheDaemon(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	access := pageAccess(t, d)
	request(t, access.URL, "PUT /api/appearance", `{"foreground":"#101010","background":"#fafbfc"}`, "Authorization", "Bearer "+access.Token)
	testkit.AwaitStored(t, d.StatePath("tabs.json"), "#fafbfc")
	d.Kill()
	d.Launch()
	d.AwaitText(d.Open(api.NewTerminal{Command: []string{"sh", "-c", `printf '\033]11;?\007'; read line`}}), "rgb:fafa/fbfb/fcfc")
}

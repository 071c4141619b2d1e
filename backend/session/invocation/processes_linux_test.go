package invocation_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/testkit"
)

func TestOnlyAnAgentWithNoLauncherHasADirectStart(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("bin/claude", "#!/bin/sh\necho started; read line\n"))
	for launcher, want := range map[string]bool{
		"": true, "env": true, "nice": false, "unshare --user": false, "setpriv --no-new-privs": false, "timeout --foreground 99": false,
		"bwrap --dev-bind / /": false,
	} {
		id := d.Open(api.NewTerminal{Run: "CLAUDE_CONFIG_DIR=/work OTHER=1 " + launcher + " claude"})
		d.AwaitText(id, "started")
		environ, got := invocation.InspectDirectStart(d.DaemonPID(), d.Terminal(id).PID, "claude")
		if got != want || slices.Contains(environ, "CLAUDE_CONFIG_DIR=/work") != want || slices.Contains(environ, "OTHER=1") {
			t.Errorf("behind %q, the inspection gave %v and %q", launcher, got, environ)
		}
	}
}

package session_test

import (
	"syscall"
	"testing"

	"heed/backend/testkit"
)

func TestTheShellsOfManyRestoredTabsAllRunInTheEnd(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]func(*testing.T, *testkit.Daemon){
		"left alone": func(*testing.T, *testkit.Daemon) {},
		"after the daemon has crashed": func(t *testing.T, d *testkit.Daemon) {
			crashed, err := d.Client.Daemon(t.Context())
			testkit.Must(t, err)
			testkit.Must(t, syscall.Kill(crashed.PID, syscall.SIGKILL))
			testkit.Eventually(t, "the next daemon answers", func() bool {
				next, err := d.Client.Daemon(t.Context())
				return err == nil && next.PID != crashed.PID
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := testkit.Start(t)
			ids := make([]string, 6)
			for i := range ids {
				ids[i] = d.OpenShell()
			}
			d.Stop()
			d.Launch()
			meanwhile(t, d)
			for _, id := range ids {
				d.Type(id, "echo runs-$((6*7))\r")
			}
			for _, id := range ids {
				d.AwaitText(id, "runs-42")
			}
		})
	}
}

package holder_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

// logsCalls has each notification written to ~/calls.
var logsCalls = testkit.WithConfig("sound = false\nbanners = false\nnotifyCommand = 'cat >> ~/calls'\n")

// puppet is an agent that reports only through hooks, and runs each line that is written to ~/orders.
var puppet = testkit.WithFile("bin/claude", `#!/bin/sh
hook() { echo '{"session_id":"s-1","prompt":"go","last_assistant_message":"all done"}' | "$HEED_HOOK_CLI" hook claude "$1"; }
mkfifo ~/orders
echo "puppet is up"
while read -r order; do eval "$order"; touch ~/obeyed; done <> ~/orders
`)

// order returns once the puppet has carried it out. It needs no daemon.
func order(t *testing.T, d *testkit.Daemon, line string) {
	t.Helper()
	obeyed := filepath.Join(d.Home, "obeyed")
	_ = os.Remove(obeyed)
	testkit.Must(t, os.WriteFile(filepath.Join(d.Home, "orders"), []byte(line+"\n"), 0o600))
	testkit.AwaitFile(t, obeyed, true)
}

func calls(d *testkit.Daemon) int {
	logged, _ := os.ReadFile(filepath.Join(d.Home, "calls"))
	return strings.Count(string(logged), "\n")
}

// settledCalls counts the notifications once one more, from another terminal, has come after them.
func settledCalls(t *testing.T, d *testkit.Daemon) int {
	t.Helper()
	d.Open(api.NewTerminal{Name: "last-call", Command: []string{"sh", "-c", `printf '\033]7501;state=blocked\007'; exec cat`}})
	testkit.AwaitStored(t, filepath.Join(d.Home, "calls"), "last-call")
	return calls(d) - 1
}

func info(t *testing.T, d *testkit.Daemon) api.DaemonInfo {
	t.Helper()
	described, err := d.Client.Daemon(t.Context())
	testkit.Must(t, err)
	return described
}

func isGone(pid int) bool {
	_, err := process.Inspect(pid)
	return errors.Is(err, process.ErrGone)
}

func awaitGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		testkit.Eventually(t, "a process has ended", func() bool { return isGone(pid) })
	}
}

// inGap kills the daemon, and keeps the holder from starting another until meanwhile has run.
func inGap(t *testing.T, d *testkit.Daemon, meanwhile func()) {
	t.Helper()
	before := info(t, d)
	testkit.Must(t, syscall.Kill(before.HolderPID, syscall.SIGSTOP))
	defer func() { _ = syscall.Kill(before.HolderPID, syscall.SIGCONT) }()
	testkit.Must(t, syscall.Kill(before.PID, syscall.SIGKILL))
	awaitGone(t, before.PID)
	meanwhile()
}

// eachWay runs a test for a planned restart, and for a crash.
func eachWay(t *testing.T, test func(t *testing.T, replace func(*testkit.Daemon))) {
	t.Parallel()
	for name, replace := range map[string]func(*testkit.Daemon){"restart": (*testkit.Daemon).Restart, "crash": (*testkit.Daemon).Crash} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, replace)
		})
	}
}

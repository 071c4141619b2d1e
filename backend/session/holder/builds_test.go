package holder_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func copyBuild(t *testing.T, d *testkit.Daemon, path string) string {
	t.Helper()
	build, err := os.ReadFile(testkit.Program(t))
	testkit.Must(t, err)
	return install(t, filepath.Join(d.Home, path), string(build))
}

// install replaces a file as an update does.
func install(t *testing.T, path, content string) string {
	t.Helper()
	testkit.WriteFile(t, path+".next", content)
	testkit.Must(t, os.Rename(path+".next", path))
	return path
}

func TestTheEarlierBuildRunsAgainIfTheNewOneCannotStart(t *testing.T) {
	t.Parallel()
	paths := []string{"other/heed"}
	if runtime.GOOS == "linux" {
		paths = append(paths, "installed/heed")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			d := testkit.Prepare(t, testkit.WithConfig("saveScrollback = false"))
			d.CLI = copyBuild(t, d, "installed/heed")
			d.Launch()
			id := d.OpenShell()
			d.Type(id, "echo before-$((1+1))\r")
			d.AwaitText(id, "before-2")

			err := d.Client.HandOver(t.Context(), install(t, filepath.Join(d.Home, path), "#!/bin/sh\nexit 9\n"))
			if err == nil || !strings.Contains(err.Error(), "exited with code 9") || !strings.Contains(err.Error(), "heed daemon restart") {
				t.Errorf("the restart gave %v", err)
			}
			d.AwaitText(id, "before-2")
			d.Crash()
			d.AwaitProblem("was started again")
			d.Type(id, "\"$HEED_HOOK_CLI\" report busy\r")
			d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
			testkit.Must(t, d.Client.HandOver(t.Context(), copyBuild(t, d, path)))
		})
	}
}

func TestTheEarlierBuildRunsAgainIfTheNewOneKeepsDying(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"killed at its start": "kill -9 $$",
		// The child makes its parent, the daemon, abort as soon as that answers.
		"crashing once it serves": `("$heed" ls; kill -ABRT $$) 3>&- >/dev/null 2>&1 & exec "$heed" "$@" 2>/dev/null`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := testkit.Start(t)
			id := d.OpenShell()
			pid := d.Terminal(id).PID
			_ = d.Client.HandOver(t.Context(), install(t, filepath.Join(d.Home, "dying"), "#!/bin/sh\nheed='"+d.CLI+"'\n"+script+"\n"))
			d.AwaitProblem("the earlier one runs again")
			if got := d.Terminal(id); got.PID != pid || got.Exited {
				t.Errorf("the terminal is %+v", got)
			}
		})
	}
}

func TestARestartToNoProgramIsRefused(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	pid := d.DaemonPID()
	for _, path := range []string{"heed", "/no/such/heed", d.Home} {
		if err := d.Client.HandOver(t.Context(), path); err == nil || d.DaemonPID() != pid {
			t.Errorf("a restart to %q gave %v", path, err)
		}
	}
}

// withNoDaemon leaves a holder with a program, and with no build that starts.
func withNoDaemon(t *testing.T) (d *testkit.Daemon, id string, before api.DaemonInfo, pid int) {
	t.Helper()
	d = testkit.Start(t, puppet)
	id = d.Open(api.NewTerminal{Run: "claude"})
	d.AwaitText(id, "puppet is up")
	order(t, d, "hook UserPromptSubmit")
	d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	wrapper := install(t, filepath.Join(d.Home, "wrapper"), "#!/bin/sh\n[ $1 != daemon -o ! -e ~/broken ] || exit 9\nexec '"+d.CLI+"' \"$@\"\n")
	for range 2 { // a build that has handed over is the one to go back to
		testkit.Must(t, d.Client.HandOver(t.Context(), wrapper))
	}
	before, pid = info(t, d), d.Terminal(id).PID
	testkit.WriteFile(t, filepath.Join(d.Home, "broken"), "")
	inGap(t, d, func() {})
	if _, said, code := d.Run("ls"); code != 1 || !strings.Contains(said, "exited with code 9") || !strings.Contains(said, "programs still run") {
		t.Fatalf("heed ls exited with %d: %s", code, said)
	}
	return d, id, before, pid
}

func TestWithNoDaemonTheProgramsWaitForOneThatStarts(t *testing.T) {
	t.Parallel()
	for name, mend := range map[string]func(*testkit.Daemon){
		"the cause goes": func(d *testkit.Daemon) { _ = os.Remove(filepath.Join(d.Home, "broken")) },
		"another build":  func(d *testkit.Daemon) { d.Run("daemon", "restart") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, id, _, pid := withNoDaemon(t)
			order(t, d, "hook Stop")
			mend(d)
			testkit.Eventually(t, "the shell is back", func() bool {
				terminal, err := d.Client.Terminal(t.Context(), id)
				return err == nil && terminal.PID == pid
			})
			d.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
		})
	}
}

func TestWithNoDaemonAStopStillEndsEverything(t *testing.T) {
	t.Parallel()
	d, _, before, pid := withNoDaemon(t)
	if _, said, code := d.Run("daemon", "stop"); code != 0 {
		t.Errorf("heed daemon stop exited with %d: %s", code, said)
	}
	awaitGone(t, pid, before.HolderPID)
}

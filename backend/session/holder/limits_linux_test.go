package holder_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestOnAFullDiskARestartLosesNothingAndAStopSaysWhatItLoses(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		d := testkit.Prepare(t)
		state := d.Paths().State
		testkit.Must(t, os.MkdirAll(state, 0o700))
		testkit.Must(t, syscall.Mount("small", state, "tmpfs", 0, "size=1m"))
		defer func() { _ = syscall.Unmount(state, syscall.MNT_DETACH) }()
		d.Launch()
		testkit.AwaitStored(t, d.StatePath("tabs.json"), d.OpenShell())
		testkit.AwaitFile(t, d.StatePath("tabs.changes"), false)
		if os.WriteFile(d.StatePath("fill"), make([]byte, 1<<20), 0o600) == nil {
			t.Fatal("the disk is not full")
		}
		late := d.OpenShell()
		d.AwaitProblem("the tabs cannot be saved")
		pid := d.Terminal(late).PID

		if _, said, code := d.Run("daemon", "restart"); code != 0 || d.Terminal(late).PID != pid {
			t.Errorf("the restart gave %d: %s", code, said)
		}
		d.AwaitText(late, testkit.Prompt)
		if _, said, code := d.Run("daemon", "stop"); code != 1 || !strings.Contains(said, "not all of it will come back") || !strings.Contains(said, "no space left") {
			t.Errorf("the stop gave %d: %s", code, said)
		}
		awaitGone(t, pid)
	})
}

// The limit is put on the holder and the daemon alone, where a runaway build would have used it up for the whole user.
func TestAtTheProcessLimitNothingEnds(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	holder := d.Command("daemon", "run")
	holder.SysProcAttr = &syscall.SysProcAttr{}
	if os.Getuid() == 0 { // whom no limit binds
		const nobody = 65534
		holder.Path = copyBuild(t, d, "heed")
		testkit.Must(t, exec.CommandContext(t.Context(), "chown", "-R", fmt.Sprint(nobody), filepath.Dir(d.Home)).Run())
		holder.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	asOwner := func(program string, args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Env, command.Dir, command.SysProcAttr = d.Env, d.Home, holder.SysProcAttr
		output, err := command.CombinedOutput()
		return strings.TrimSpace(string(output)), err
	}
	heed := func(args ...string) string {
		t.Helper()
		output, err := asOwner(holder.Path, args...)
		if err != nil {
			t.Fatalf("heed %v: %v: %s", args, err, output)
		}
		return output
	}
	testkit.Must(t, holder.Start())
	defer func() {
		_ = holder.Process.Signal(syscall.SIGTERM)
		_ = holder.Wait()
	}()
	testkit.AwaitFile(t, d.Paths().Socket, true)
	var ids []string
	for range 10 {
		ids = append(ids, heed("new", "--", "bash", "-c", "until read -t 0; do echo $RANDOM; sleep .02; done; read; echo got-$REPLY; read"))
	}
	status := heed("daemon", "status")
	daemon := strings.Fields(strings.SplitAfter(status, "pid ")[1])[0]
	limit := func(processes string) {
		for _, pid := range []string{daemon, fmt.Sprint(holder.Process.Pid)} {
			if output, err := asOwner("prlimit", "--pid", pid, "--nproc="+processes+":"); err != nil {
				t.Fatalf("prlimit: %v: %s", err, output)
			}
		}
	}

	limit("1")
	for _, id := range ids {
		if said, err := asOwner(holder.Path, "new", "--", "cat"); err == nil || !strings.Contains(said, "resource temporarily unavailable") {
			t.Errorf("opening a tab gave %v: %s", err, said)
		}
		heed("type", id, "keys\r")
		heed("rename", id, "tab-"+id)
		testkit.Eventually(t, "the program answers", func() bool { return strings.Contains(heed("read", id, "--lines", "50"), "got-keys") })
	}
	limit("10000")
	heed("new", "--", "cat")
	if after := heed("daemon", "status"); !strings.Contains(after, "pid "+daemon+"\nterminals: 11") {
		t.Errorf("the daemon was\n%s\nand is\n%s", status, after)
	}
}

func TestTheHolderDoesNotWakeForOutputOrRequests(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Command: []string{"bash", "-c", `while :; do printf '\r%s' $((++n)); read -t .01; done`}})
	holder := info(t, d).HolderPID
	switches := func() (all string) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", holder))
		for _, thread := range threads {
			status, _ := os.ReadFile(thread)
			_, counts, _ := strings.Cut(string(status), "voluntary_ctxt_switches")
			all += counts
		}
		return all
	}
	testkit.Eventually(t, "the holder sleeps through twenty changes of the screen", func() bool {
		before := switches()
		for range 20 {
			shown := d.Screen(id)
			testkit.Eventually(t, "the screen changes", func() bool { return d.Screen(id) != shown })
		}
		return before != "" && switches() == before
	})
}

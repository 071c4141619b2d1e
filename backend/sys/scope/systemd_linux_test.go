package scope_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/sys/scope"
	"heed/backend/testkit"
)

// enclosure runs its arguments as the only child of a first process that reaps, with an empty /run and
// with no control groups in sight but those below the test's own.
const enclosure = `set -e
mount -t tmpfs none /run
mkdir -p /run/systemd/system
mount -t cgroup2 none /sys/fs/cgroup
mkdir /sys/fs/cgroup/user@0.service
"$@"
exit`

// TestWithARealUserManager needs root, and makes a control group that it removes again. So it runs only when asked to.
func TestWithARealUserManager(t *testing.T) {
	switch os.Getenv("HEED_TEST_SYSTEMD") {
	case "":
		t.Skip("set HEED_TEST_SYSTEMD=1, as root")
	case "enclosed":
		s := startSession(t)
		t.Run("started by an app", s.testStartByAnApp)
		t.Run("started as a service", s.testStartAsAService)
	default:
		runEnclosed(t)
	}
}

func runEnclosed(t *testing.T) {
	t.Helper()
	tree := "/sys/fs/cgroup"
	if _, err := os.Stat(tree + "/unified"); err == nil {
		tree += "/unified"
	}
	_, own, _ := strings.Cut(process.ControlGroups(os.Getpid()), "0::")
	group, err := os.MkdirTemp(filepath.Join(tree, strings.TrimSpace(own)), "heed-test") //nolint:usetesting // it is a control group
	testkit.Must(t, err)
	t.Cleanup(func() {
		testkit.Eventually(t, "the control group is removed", func() bool { return removeGroups(group) == nil })
	})
	handle, err := os.Open(group)
	testkit.Must(t, err)
	defer handle.Close()

	self, err := os.Executable()
	testkit.Must(t, err)
	test := exec.CommandContext(t.Context(), "unshare", "--cgroup", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", enclosure, "sh", self, "-test.v", "-test.timeout=2m", "-test.run=^"+t.Name()+"$")
	test.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + t.TempDir(), "HEED_TEST_SYSTEMD=enclosed", "HEED_TEST_CLI=" + testkit.Program(t)}
	test.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(handle.Fd())}
	output, err := test.CombinedOutput()
	t.Logf("%s", output)
	testkit.Must(t, err)
}

func removeGroups(root string) (err error) {
	var groups []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			groups = append(groups, path)
		}
		return nil
	})
	for _, group := range slices.Backward(groups) {
		err = os.Remove(group)
	}
	return err
}

// session is a user manager that knows no units but its bus.
type session struct {
	runtime, address string
	env              []string
}

func startSession(t *testing.T) session {
	t.Helper()
	runtime, units := socketFolder(t), t.TempDir()
	s := session{runtime: runtime, address: "unix:path=" + runtime + "/bus"}
	s.env = []string{"PATH=/usr/bin:/bin", "HOME=" + t.TempDir(), "XDG_RUNTIME_DIR=" + runtime, "DBUS_SESSION_BUS_ADDRESS=" + s.address}
	testkit.WriteFile(t, runtime+"/conf", `<busconfig><listen>systemd:</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	for name, unit := range map[string]string{
		"default.target": "[Unit]\nWants=dbus.service\n",
		"basic.target":   "[Unit]\n",
		"dbus.socket":    "[Socket]\nListenStream=%t/bus\n",
		"dbus.service":   "[Unit]\nRequires=dbus.socket\n[Service]\nExecStart=dbus-daemon --nofork --systemd-activation --config-file %t/conf\n",
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(units, name), []byte(unit), 0o600))
	}
	manager := exec.CommandContext(t.Context(), "sh", "-c", "echo $$ > /sys/fs/cgroup/user@0.service/cgroup.procs; exec /lib/systemd/systemd --user")
	none := t.TempDir()
	manager.Env = append(slices.Clone(s.env),
		"SYSTEMD_UNIT_PATH="+units+":"+runtime+"/systemd/transient", "SYSTEMD_GENERATOR_PATH="+none,
		"SYSTEMD_ENVIRONMENT_GENERATOR_PATH="+none, "SYSTEMD_LOG_TARGET=console")
	manager.Stderr = os.Stderr
	testkit.Must(t, manager.Start())
	testkit.Eventually(t, "the manager is on its bus", func() bool {
		return s.command(t, "busctl", "--user", "status", "org.freedesktop.systemd1").Run() == nil
	})
	return s
}

func (s session) command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = s.env
	return command
}

func (s session) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := s.command(t, program, append([]string{"--user"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// launch runs a command as a service, with the daemon's environment, and waits for the daemon.
func (s session) launch(t *testing.T, d *testkit.Daemon, unit string, argv ...string) (info api.DaemonInfo) {
	t.Helper()
	args := []string{"--unit", unit}
	for _, pair := range d.Env {
		args = append(args, "--setenv", pair)
	}
	s.run(t, "systemd-run", append(args, argv...)...)
	testkit.Eventually(t, "the daemon answers", func() bool {
		var err error
		info, err = d.Client.Daemon(t.Context())
		return err == nil
	})
	return info
}

func awaitUnit(t *testing.T, unit string, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		testkit.Eventually(t, fmt.Sprintf("process %d is in %s", pid, unit), func() bool {
			return strings.HasSuffix(process.ControlGroups(pid), "/"+unit+"\n")
		})
	}
}

func scopeOf(terminal api.Terminal) string {
	return fmt.Sprintf("heed-terminal-%s-%d.scope", terminal.ID, terminal.PID)
}

func (s session) testStartByAnApp(t *testing.T) {
	d := testkit.Prepare(t, onBus(s.address))
	info := s.launch(t, d, "app-heed", "sh", "-c", d.CLI+" daemon run & exec sleep 600")
	holder := fmt.Sprintf("heed-holder-%d.scope", info.HolderPID)
	awaitUnit(t, holder, info.HolderPID, info.PID)

	forker := d.Terminal(d.Open(api.NewTerminal{Command: []string{"sh", "-c", "for n in 1 2 3 4 5 6 7 8; do sleep 600 & done; echo forked; wait"}}))
	d.AwaitText(forker.ID, "forked")
	for _, child := range process.Descendants(forker.PID) {
		awaitUnit(t, scopeOf(forker), forker.PID, child.PID)
	}
	settings := s.run(t, "systemctl", "show", scopeOf(forker))
	for _, want := range []string{"OOMPolicy=continue", "CollectMode=inactive-or-failed", "SendSIGHUP=yes", "Slice=app.slice", holder} {
		if !strings.Contains(settings, want) {
			t.Errorf("the scope lacks %s:\n%s", want, settings)
		}
	}

	shell := d.Terminal(d.OpenShell())
	awaitUnit(t, scopeOf(shell), shell.PID)
	d.Type(shell.ID, "XDG_RUNTIME_DIR="+s.runtime+" systemd-run --user --scope sh -c 'echo limi\"\"ted; read line'\r")
	d.AwaitText(shell.ID, "limited")
	if limited := process.Descendants(shell.PID)[0].PID; !scope.IsWhereHeedPutIt(shell.PID) || scope.IsWhereHeedPutIt(limited) {
		t.Errorf("a launcher's scope is not told from a terminal's:\n%s", process.ControlGroups(limited))
	}
	d.Type(shell.ID, "\r")

	s.run(t, "systemctl", "stop", "app-heed.service")
	s.run(t, "systemctl", "kill", "--signal=KILL", scopeOf(forker))
	d.Restart()
	d.Crash()
	d.Type(shell.ID, "echo ali''ve\r")
	d.AwaitText(shell.ID, "alive")
	awaitUnit(t, holder, info.HolderPID, d.DaemonPID())
	awaitUnit(t, scopeOf(shell), shell.PID)

	d.Stop()
	testkit.Eventually(t, "no scope is left", func() bool { return !strings.Contains(s.run(t, "systemctl", "list-units", "--all"), "heed-") })
}

func (s session) testStartAsAService(t *testing.T) {
	d := testkit.Prepare(t, onBus(s.address))
	info := s.launch(t, d, "heed", d.CLI, "daemon", "run")
	shell := d.Terminal(d.OpenShell())
	awaitUnit(t, scopeOf(shell), shell.PID)
	awaitUnit(t, "heed.service", info.HolderPID, info.PID)

	// As at logout, all are stopped at once.
	s.run(t, "systemctl", "stop", scopeOf(shell), "heed.service")
	testkit.AwaitStored(t, d.StatePath("tabs.json"), shell.ID)
}

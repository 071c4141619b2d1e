package process

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start runs a command as the leader of a new session on a new pty.
func start(t *testing.T, dir string, argv ...string) (pid int, tty string) {
	t.Helper()
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Stdin = dir, slave
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = errors.Join(command.Wait(), master.Close(), slave.Close())
	})
	return command.Process.Pid, slave.Name()
}

func TestInspectDescribesAProcessWithAnAwkwardName(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	program := filepath.Join(dir, "a) R 1 (b")
	if err := os.Symlink("/bin/sh", program); err != nil {
		t.Fatal(err)
	}
	argv := []string{program, "-c", "read line", "", "two words"}
	pid, tty := start(t, dir, argv...)
	eventually(t, "the arguments show", func() bool { return slices.Equal(must(Inspect(pid)).Argv, argv) })

	info := must(Inspect(pid))
	if info.Parent != os.Getpid() || info.Group != pid || info.Session != pid || info.Stopped {
		t.Errorf("got %+v", info)
	}
	if age := time.Since(info.Started); age < -time.Second || age > time.Minute {
		t.Errorf("started %v ago", age)
	}
	if folder := must(Cwd(pid)); folder != dir {
		t.Errorf("Cwd = %q, want %q", folder, dir)
	}
	if got := TerminalPath(pid); got != tty {
		t.Errorf("TerminalPath = %q, want %q", got, tty)
	}
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	eventually(t, "it shows as stopped", func() bool { return must(Inspect(pid)).Stopped })
}

func TestRelativesAreListedNearestFirst(t *testing.T) {
	pid, _ := start(t, "/", "sh", "-c", "sh -c 'sleep 60; :'; :")
	eventually(t, "the grandchild runs", func() bool { return len(Descendants(pid)) == 2 })

	below := Descendants(pid)
	above := Lineage(below[1].PID)[1:]
	if above[0].PID != below[0].PID || above[1].PID != pid || above[2].PID != os.Getpid() {
		t.Errorf("below %+v, above %+v", below, above)
	}
	if job := Job(pid, pid); len(job) != 3 || job[0].PID != pid {
		t.Errorf("Job = %+v", job)
	}
	if job := Job(pid, os.Getpid()); len(job) != 0 {
		t.Errorf("another group's Job = %+v", job)
	}
}

func TestNoChildIsListedBesideAnOlderReadingOfItsParent(t *testing.T) {
	gate := filepath.Join(t.TempDir(), "gate")
	if err := syscall.Mkfifo(gate, 0o600); err != nil {
		t.Fatal(err)
	}
	pid, _ := start(t, "/", "sh", "-c", `read line < "$0"; exec sh -c 'sleep 60; :'`, gate)
	found := walk(pid, func(info Info) bool {
		if info.PID == pid {
			_ = os.WriteFile(gate, nil, 0o600)
			eventually(t, "the next program has a child", func() bool { return len(Children(pid)) == 1 })
		}
		return true
	})
	if len(found) != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestOnExitFiresForAnUnreapedProcessUnlessCancelled(t *testing.T) {
	pid, _ := start(t, "/", "sleep", "60")
	calls := make(chan string, 3)
	OnExit(pid, func() { calls <- "cancelled" })()
	OnExit(pid, func() { calls <- "watching" })
	_ = syscall.Kill(pid, syscall.SIGKILL)
	if call := <-calls; call != "watching" {
		t.Errorf("the %s watch fired", call)
	}
	if _, err := Inspect(pid); !errors.Is(err, ErrGone) {
		t.Errorf("Inspect of a zombie: %v", err)
	}
	OnExit(pid, func() { calls <- "late" })
	if call := <-calls; call != "late" {
		t.Errorf("the %s watch fired", call)
	}
}

func TestPeerNamesTheConnectingProcess(t *testing.T) {
	address := &net.UnixAddr{Name: filepath.Join(t.TempDir(), "s"), Net: "unix"}
	listener := must(net.ListenUnix("unix", address))
	client := must(net.DialUnix("unix", nil, address))
	server := must(listener.AcceptUnix())
	defer func() { _ = errors.Join(client.Close(), server.Close(), listener.Close()) }()

	if pid, uid, err := Peer(server); err != nil || pid != os.Getpid() || uid != os.Getuid() {
		t.Errorf("Peer = %d, %d, %v", pid, uid, err)
	}
}

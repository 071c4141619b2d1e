package agents

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
)

func environmentAt(stage string) []string {
	return loginenv.With(os.Environ(), map[string]string{stageVariable: stage})
}

// runIsolated runs this program again in new user and network namespaces, and
// returns its exit code. However it ends, nothing that it started is left.
func runIsolated() (int, error) {
	// Orphans, such as Codex's shared server, come to us and not to init.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	// Tests that are cut short do not remove their scratch homes, which agents fill with hundreds of megabytes.
	scratch, err := os.MkdirTemp("", "agents")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	child, err := os.StartProcess(self, os.Args, &os.ProcAttr{
		Env:   loginenv.With(environmentAt(stageEntering), map[string]string{"TMPDIR": scratch}),
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
		Sys: &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
		},
	})
	if err != nil {
		return 0, namespaceError(err)
	}
	defer killDescendants()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT)
	go func() { _ = child.Signal(<-signals) }()
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, 0, nil); {
		case err != nil && !errors.Is(err, unix.EINTR):
			return 0, err
		case pid == child.Pid && status.Exited():
			return status.ExitStatus(), nil
		case pid == child.Pid:
			return 0, fmt.Errorf("the tests ended by the signal %q", status.Signal())
		}
	}
}

func killDescendants() {
	for {
		for _, descendant := range process.Descendants(os.Getpid()) {
			_ = unix.Kill(descendant.PID, unix.SIGKILL)
		}
		if _, err := unix.Wait4(-1, nil, 0, nil); errors.Is(err, unix.ECHILD) {
			return
		}
	}
}

// finishEntering raises loopback and runs this program once more without the
// capability for that, which agents must not inherit. It returns only on failure.
func finishEntering() error {
	if err := raiseLoopback(); err != nil {
		return namespaceError(err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	runtime.LockOSThread() // capabilities belong to a thread
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return err
	}
	return syscall.Exec(self, os.Args, environmentAt(stageInside))
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func namespaceError(err error) error {
	return fmt.Errorf("real agents run only in a network namespace, and making one failed: %w\n"+
		"unprivileged user namespaces must be allowed (on Ubuntu, see kernel.apparmor_restrict_unprivileged_userns)", err)
}

// killUsersOf ends the processes that this run started with the given home folder, orphans included.
func killUsersOf(home string) (found bool) {
	// The parent is runIsolated, which adopts the orphans.
	for _, descendant := range process.Descendants(os.Getppid()) {
		environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", descendant.PID))
		if bytes.Contains(environ, []byte("HOME="+home+"\x00")) {
			_ = unix.Kill(descendant.PID, unix.SIGKILL)
			found = true
		}
	}
	return found
}

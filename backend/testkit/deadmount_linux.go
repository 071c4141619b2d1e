package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const ownMountsVariable = "HEED_TEST_OWN_MOUNTS"

// WithOwnMounts runs a top-level test's body in another process, in a mount namespace that nothing else can see.
func WithOwnMounts(t *testing.T, body func()) {
	t.Helper()
	if os.Getenv(ownMountsVariable) != "" {
		body()
		return
	}
	t.Parallel()
	inside := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", "-test.timeout="+(3*Patience).String())
	inside.Env = []string{ownMountsVariable + "=1", "HEED_TEST_CLI=" + Program(t), "PATH=/usr/bin:/bin", "TMPDIR=" + os.TempDir()}
	inside.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   unix.CLONE_NEWUSER,
		Unshareflags: unix.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := inside.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("in a namespace of its own, for which user namespaces must be allowed: %v\n%s", err, output)
	}
}

// Hang makes every call on a folder block, as on a network share whose server has gone: it mounts a FUSE file
// system there that never answers. Revive fails the calls that wait, and uncovers the folder. It needs WithOwnMounts.
func Hang(t *testing.T, folder string) (revive func()) {
	t.Helper()
	_, revive = mountDead(t, folder)
	return revive
}

// Disconnect is Hang for a share that knows that its server has gone: every call fails at once.
func Disconnect(t *testing.T, folder string) (revive func()) {
	t.Helper()
	disconnect, revive := mountDead(t, folder)
	disconnect()
	return revive
}

func mountDead(t *testing.T, folder string) (disconnect, revive func()) {
	t.Helper()
	if os.Getenv(ownMountsVariable) == "" {
		t.Fatal("a mount would be seen outside the test: use WithOwnMounts")
	}
	device, err := unix.Open("/dev/fuse", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Fatalf("this test needs to open /dev/fuse: %v", err)
	}
	Must(t, unix.Mount("dead", folder, "fuse", 0, fmt.Sprintf("fd=%d,rootmode=40000,user_id=0,group_id=0", device)))
	disconnect = sync.OnceFunc(func() { _ = unix.Close(device) })
	revive = sync.OnceFunc(func() {
		disconnect()
		Must(t, unix.Unmount(folder, unix.MNT_DETACH))
	})
	t.Cleanup(revive)
	return disconnect, revive
}

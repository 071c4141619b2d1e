package scope_test

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"heed/backend/sys/process"
	"heed/backend/testkit"
)

// socketFolder is short, since a socket's path must be.
func socketFolder(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "bus") //nolint:usetesting // see above
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// startBus runs a private bus at folder/bus, behind the given launcher, and returns its address.
func startBus(t *testing.T, folder string, launcher ...string) string {
	t.Helper()
	address := "unix:path=" + folder + "/bus"
	testkit.WriteFile(t, folder+"/conf", `<busconfig><listen>`+address+`</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	argv := slices.Concat(launcher, []string{"dbus-daemon", "--nofork", "--print-address", "--config-file", folder + "/conf"})
	bus := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	bus.Env = []string{"PATH=/usr/bin:/bin"}
	output, err := bus.StdoutPipe()
	testkit.Must(t, errors.Join(err, bus.Start()))
	t.Cleanup(func() { _ = bus.Wait() })
	_, err = bufio.NewReader(output).ReadString('\n')
	testkit.Must(t, err)
	return address
}

// standIn answers as a manager from before OOMPolicy would, and moves nothing.
type standIn struct {
	mu sync.Mutex
	// scopes holds the processes of each.
	scopes map[string]string
}

type property struct {
	Name  string
	Value dbus.Variant
}

func serveStandIn(t *testing.T, address string) *standIn {
	t.Helper()
	bus, err := dbus.Connect(address)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = bus.Close() })
	s := &standIn{scopes: map[string]string{}}
	testkit.Must(t, bus.Export(s, "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"))
	_, err = bus.RequestName("org.freedesktop.systemd1", 0)
	testkit.Must(t, err)
	return s
}

func (s *standIn) StartTransientUnit(name, _ string, properties []property, _ []struct {
	Name       string
	Properties []property
},
) (dbus.ObjectPath, *dbus.Error) {
	values := map[string]any{}
	for _, p := range properties {
		values[p.Name] = p.Value.Value()
	}
	if values["OOMPolicy"] != nil {
		return "", dbus.NewError("org.freedesktop.DBus.Error.PropertyReadOnly", nil)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes[name] = fmt.Sprint(values["PIDs"])
	return "/job", nil
}

func (s *standIn) processesOf(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scopes[name]
}

func onBus(address string) testkit.Option {
	return testkit.WithEnv("DBUS_SESSION_BUS_ADDRESS=" + address)
}

func skipInASystemService(t *testing.T) {
	t.Helper()
	if groups := process.ControlGroups(os.Getpid()); strings.Contains(groups, ".service") && !strings.Contains(groups, "user@") {
		t.Skip("a daemon in a system service asks for no scopes")
	}
}

func TestATerminalIsGivenAScopeByAnOlderManagerToo(t *testing.T) {
	t.Parallel()
	skipInASystemService(t)
	address := startBus(t, socketFolder(t))
	manager := serveStandIn(t, address)
	d := testkit.Start(t, onBus(address))
	shell := d.Terminal(d.OpenShell())
	testkit.Eventually(t, "the shell alone is in its scope", func() bool {
		return manager.processesOf(fmt.Sprintf("heed-terminal-%s-%d.scope", shell.ID, shell.PID)) == fmt.Sprint([]int{shell.PID})
	})
}

func TestNoProcessIsNamedToABusInAnotherNamespace(t *testing.T) {
	t.Parallel()
	skipInASystemService(t)
	address := startBus(t, socketFolder(t), "unshare", "--user", "--map-current-user", "--pid", "--fork", "--kill-child")
	manager := serveStandIn(t, address)
	d := testkit.Start(t, onBus(address))
	d.OpenShell()
	testkit.AwaitStored(t, d.Paths().Log, "another process namespace")
	manager.mu.Lock()
	defer manager.mu.Unlock()
	if len(manager.scopes) > 0 {
		t.Errorf("the manager was asked for %v", manager.scopes)
	}
}

func TestAHungBusDelaysNothing(t *testing.T) {
	t.Parallel()
	socket := filepath.Join(socketFolder(t), "bus")
	hung, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	testkit.Must(t, err)
	defer hung.Close()
	testkit.Program(t)

	// Each of these would take five seconds if it waited for the bus.
	quickly := func(what string, step func()) {
		began := time.Now()
		if step(); time.Since(began) > 4*time.Second {
			t.Errorf("%s took %v", what, time.Since(began))
		}
	}
	d := testkit.Prepare(t, onBus("unix:path="+socket))
	quickly("the start", d.Launch)
	quickly("a new terminal", func() { d.OpenShell() })
	quickly("a restart", d.Restart)
	quickly("the stop", d.Stop)
}

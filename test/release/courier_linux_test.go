package release

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/api"
	"heed/backend/testkit"
)

// With no window open, a daemon has `heed courier` show its banners and play its chimes.
func TestBannersAndChimesWorkAcrossVersions(t *testing.T) {
	eachWay(t, func(t *testing.T, daemon, cli build) {
		bus := startBus(t)
		service := serveNotifications(t, bus)
		players := t.TempDir()
		for _, player := range []string{"pw-play", "paplay", "aplay"} {
			testkit.WriteFile(t, filepath.Join(players, player), "#!/bin/sh\ncat >/dev/null; : >\"$HOME/chimed\"\n")
		}
		m := newMachine(t, daemon, testkit.WithEnv("DBUS_SESSION_BUS_ADDRESS="+bus, "PATH="+players+":/usr/bin:/bin"))
		m.Launch()
		m.install(cli)

		id := m.shell("deploy")
		m.heed("type", id, "heed report awaiting; read answer\r")
		service.await(t, "shown", "deploy")
		testkit.Eventually(t, "the chime is played", func() bool {
			_, err := os.Stat(filepath.Join(m.Home, "chimed"))
			return err == nil
		})
		result(m.Client.ChangeTerminal(t.Context(), id, api.TerminalChange{Unread: new(false)})).of(t)
		service.await(t, "withdrawn", "")
	})
}

// startBus runs a session bus of the test's own, and returns its address.
func startBus(t *testing.T) string {
	// A test's own folder can have too long a path for a socket.
	folder := result(os.MkdirTemp("", "bus")).of(t)
	config := filepath.Join(folder, "bus.conf")
	testkit.WriteFile(t, config, `<busconfig><listen>unix:path=`+folder+`/bus</listen><policy context="default">
		<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`)
	bus := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	bus.Env = []string{}
	output := result(bus.StdoutPipe()).of(t)
	testkit.Must(t, bus.Start())
	t.Cleanup(func() {
		_ = bus.Process.Kill()
		_ = bus.Wait()
		_ = os.RemoveAll(folder)
	})
	return strings.TrimSpace(result(bufio.NewReader(output).ReadString('\n')).of(t))
}

// notificationService is the desktop's, and keeps a line for each call.
type notificationService struct {
	mu    sync.Mutex
	calls []string
}

func serveNotifications(t *testing.T, bus string) *notificationService {
	const name = "org.freedesktop.Notifications"
	conn := result(dbus.Connect(bus)).of(t)
	t.Cleanup(func() { _ = conn.Close() })
	service := &notificationService{}
	testkit.Must(t, conn.Export(service, "/org/freedesktop/Notifications", name))
	result(conn.RequestName(name, 0)).of(t)
	return service
}

func (s *notificationService) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	s.note("shown " + title + " " + body)
	return 1, nil
}

func (s *notificationService) CloseNotification(uint32) *dbus.Error {
	s.note("withdrawn")
	return nil
}

func (s *notificationService) note(call string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
}

func (s *notificationService) await(t *testing.T, what, text string) {
	t.Helper()
	testkit.Eventually(t, "the banner is "+what, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.ContainsFunc(s.calls, func(call string) bool { return strings.HasPrefix(call, what) && strings.Contains(call, text) })
	})
}

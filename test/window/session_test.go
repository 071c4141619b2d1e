//go:build window

package window

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/testkit"
	"heed/test/desktop"
)

// session is one test's desktop.
type session struct {
	*desktop.Desktop
	t *testing.T
}

// runTests is replaced where real agents take part.
var runTests = func(m *testing.M) { m.Run() }

func TestMain(m *testing.M) {
	// The window starts the heed beside it, so the tests use that one too.
	os.Setenv("HEED_TEST_CLI", desktop.Built("heed"))
	runTests(m)
}

func absolute(path ...string) string {
	here, _ := os.Getwd()
	return filepath.Join(append([]string{here}, path...)...)
}

// newSession lets the test run beside others, since each has a desktop of its own.
func newSession(t *testing.T, options ...testkit.Option) *session {
	t.Helper()
	t.Parallel()
	return anotherSession(t, options...)
}

func anotherSession(t *testing.T, options ...testkit.Option) *session {
	t.Helper()
	s := &session{desktop.New(t, options...), t}
	s.Setenv("HEED_GPU", "off") // Xvfb has none, whatever the machine has
	return s
}

func (s *session) eventually(what string, condition func() bool) {
	s.t.Helper()
	testkit.Eventually(s.t, what, condition)
}

func (s *session) connectBus() *dbus.Conn {
	s.t.Helper()
	bus, err := dbus.Connect(s.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	testkit.Must(s.t, err)
	s.t.Cleanup(func() { bus.Close() })
	return bus
}

func (s *session) awaitService(name string) {
	s.t.Helper()
	bus := s.connectBus()
	s.eventually(name+" is on the bus", func() bool {
		var owned bool
		return bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned) == nil && owned
	})
}

// readFile gives nothing for a file that is not there yet.
func readFile(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// standIn puts a script first on PATH, and returns the file that collects its output.
func (s *session) standIn(program, script string) string {
	output, folder := filepath.Join(s.Folder, program+".out"), filepath.Join(s.Home, "bin")
	testkit.WriteFile(s.t, filepath.Join(folder, program), "#!/bin/sh\n"+script+" >>"+output+"\n")
	s.Setenv("PATH", folder+":"+s.Getenv("PATH"))
	return output
}

func (s *session) activeWindow() string { return s.Peek("xdotool", "getactivewindow") }

// openOther opens another program's window, which takes the keyboard, and returns its id.
func (s *session) openOther(uris ...string) string {
	s.t.Helper()
	program := filepath.Join(s.Folder, "other")
	flags := strings.Fields(s.Output("pkg-config", "--cflags", "--libs", "gtk+-3.0"))
	s.Output(append([]string{"cc", "-o", program, absolute("testdata", "other.c")}, flags...)...)
	s.Start(append([]string{program}, uris...)...)
	s.eventually("the other window has the keyboard", func() bool {
		return s.Peek("xdotool", "getactivewindow", "getwindowname") == "Other"
	})
	return s.activeWindow()
}

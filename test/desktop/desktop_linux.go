// Package desktop gives a test or benchmark a desktop of its own: a session bus, and Xvfb
// with openbox or else sway, around a scratch home. It knows nothing of Heed's window.
package desktop

import (
	"bufio"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/sys/loginenv"
	"heed/backend/testkit"
)

// screenSize leaves room around a window of the default size, for banners and another program.
const screenSize = "1600x1000x24"

var (
	//go:embed config/bus.conf
	busConfig string
	//go:embed config/openbox.xml
	openboxConfig string
)

// Desktop lasts until its test ends. Its daemon is prepared, not started.
type Desktop struct {
	*testkit.Daemon
	// Folder is the test's own, outside the home.
	Folder  string
	Display *Display

	t testing.TB
}

// Built returns the path of a program that `make build` wrote, as seen from a package under test/.
func Built(program string) string {
	path, _ := filepath.Abs(filepath.Join("..", "..", "build", "bin", program))
	return path
}

// New starts a desktop.
func New(t testing.TB, options ...testkit.Option) *Desktop {
	t.Helper()
	d := newWithBus(t, options...)
	// With only an abstract socket, Xvfb cannot take over a real display's file, as it would from a network namespace.
	d.Setenv("DISPLAY", ":"+d.startAndRead("Xvfb", "-displayfd", "1", "-screen", "0", screenSize,
		"-fbdir", d.Folder, "-nocursor", "-noreset", "-nolisten", "tcp", "-nolisten", "unix"))
	d.Display = openDisplay(t, filepath.Join(d.Folder, "Xvfb_screen0"))

	d.Start("openbox", "--config-file", d.write("openbox.xml", openboxConfig))
	testkit.Eventually(t, "the window manager runs", func() bool { return d.Peek("wmctrl", "-m") != "" })
	return d
}

func newWithBus(t testing.TB, options ...testkit.Option) *Desktop {
	t.Helper()
	d := &Desktop{t: t, Folder: t.TempDir(), Daemon: testkit.Prepare(t, options...)}
	d.Setenv("XDG_RUNTIME_DIR", d.Folder)
	d.Setenv("NO_AT_BRIDGE", "1")
	// The home's folder is short enough for a socket.
	address := "unix:path=" + filepath.Join(filepath.Dir(d.Home), "bus")
	d.Setenv("DBUS_SESSION_BUS_ADDRESS", d.startAndRead("dbus-daemon", "--nofork", "--print-address",
		"--address", address, "--config-file", d.write("bus.conf", busConfig)))
	return d
}

// Setenv sets a variable for the programs that start from now on.
func (d *Desktop) Setenv(name, value string) {
	d.Env = loginenv.With(d.Env, map[string]string{name: value})
}

// Getenv returns what programs on this desktop see.
func (d *Desktop) Getenv(name string) string { return loginenv.Get(d.Env, name) }

func (d *Desktop) write(name, content string) string {
	d.t.Helper()
	path := filepath.Join(d.Folder, name)
	testkit.WriteFile(d.t, path, content)
	return path
}

// startAndRead starts a server that prints one line when it is ready, and returns that.
func (d *Desktop) startAndRead(argv ...string) string {
	d.t.Helper()
	output, input, err := os.Pipe()
	testkit.Must(d.t, err)
	d.t.Cleanup(func() { output.Close() })
	command := d.Program(context.Background(), argv...)
	command.Stdout = input
	d.StartProgram(command)
	input.Close()
	line, err := bufio.NewReader(output).ReadString('\n')
	testkit.Must(d.t, err)
	return strings.TrimSpace(line)
}

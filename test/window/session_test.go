//go:build window

package window

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/loginenv"
	"heed/backend/testkit"
)

// screenSize leaves room around a window of the default size, for banners and another program.
const screenSize = "1600x1000x24"

// desktop is a display, a session bus and a window manager, around a scratch home with no daemon yet.
type desktop struct {
	*testkit.Daemon
	t   *testing.T
	bus *dbus.Conn
	// folder is the test's own, outside the home.
	folder string
}

func TestMain(m *testing.M) {
	// The window starts the heed beside it, so the tests use that one too.
	os.Setenv("HEED_TEST_CLI", built("heed"))
	os.Exit(m.Run())
}

func absolute(path ...string) string {
	here, _ := os.Getwd()
	return filepath.Join(append([]string{here}, path...)...)
}

func built(program string) string { return absolute("..", "..", "build", "bin", program) }

func newDesktop(t *testing.T, options ...testkit.Option) *desktop {
	t.Helper()
	d := &desktop{t: t, folder: t.TempDir(), Daemon: testkit.Prepare(t, options...)}
	d.setenv("XDG_RUNTIME_DIR", d.folder)
	d.setenv("NO_AT_BRIDGE", "1")
	d.setenv("HEED_GPU", "off") // the same pixels on every machine
	d.setenv("DISPLAY", ":"+d.startAndRead("Xvfb", "-displayfd", "1", "-screen", "0", screenSize,
		"-fbdir", d.folder, "-nocursor", "-noreset", "-nolisten", "tcp"))

	address := d.startAndRead("dbus-daemon", "--nofork", "--print-address", "--config-file", absolute("testdata", "bus.conf"),
		"--address", "unix:path="+filepath.Join(filepath.Dir(d.Home), "bus"))
	d.setenv("DBUS_SESSION_BUS_ADDRESS", address)
	d.bus = d.connectBus()

	d.start("openbox", "--config-file", absolute("testdata", "openbox.xml"))
	d.eventually("the window manager runs", func() bool { return d.succeeds("wmctrl", "-m") })
	return d
}

func (d *desktop) setenv(name, value string) {
	d.Env = loginenv.With(d.Env, map[string]string{name: value})
}

func (d *desktop) eventually(what string, condition func() bool) {
	d.t.Helper()
	testkit.Eventually(d.t, what, condition)
}

func (d *desktop) connectBus() *dbus.Conn {
	d.t.Helper()
	bus, err := dbus.Connect(loginenv.Get(d.Env, "DBUS_SESSION_BUS_ADDRESS"))
	testkit.Must(d.t, err)
	d.t.Cleanup(func() { bus.Close() })
	return bus
}

func (d *desktop) awaitService(name string) {
	d.t.Helper()
	d.eventually(name+" is on the bus", func() bool {
		var owned bool
		return d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned) == nil && owned
	})
}

func (d *desktop) command(ctx context.Context, argv ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Env, command.Dir = d.Env, d.Home
	return command
}

// process is a program that runs until the test ends, in a group of its own.
type process struct {
	pid   int
	ended chan struct{}
	log   string
}

func (d *desktop) start(argv ...string) *process {
	d.t.Helper()
	return d.launch(d.command(context.Background(), argv...))
}

func (d *desktop) launch(command *exec.Cmd) *process {
	d.t.Helper()
	log, err := os.CreateTemp(d.folder, "log")
	testkit.Must(d.t, err)
	defer log.Close()
	command.Stderr = log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	testkit.Must(d.t, command.Start())
	p := &process{pid: command.Process.Pid, ended: make(chan struct{}), log: log.Name()}
	go func() {
		_ = command.Wait()
		close(p.ended)
	}()
	d.t.Cleanup(func() {
		if !p.hasEnded() {
			p.signal(syscall.SIGTERM)
			p.signal(syscall.SIGCONT)
			d.eventually(command.Path+" ends", p.hasEnded)
		}
		if d.t.Failed() && p.complaints() != "" {
			d.t.Logf("%s said:\n%s", command.Path, p.complaints())
		}
	})
	return p
}

// startAndRead starts a server that prints one line when it is ready, and returns that.
func (d *desktop) startAndRead(argv ...string) string {
	d.t.Helper()
	output, input, err := os.Pipe()
	testkit.Must(d.t, err)
	d.t.Cleanup(func() { output.Close() })
	command := d.command(context.Background(), argv...)
	command.Stdout = input
	d.launch(command)
	input.Close()
	line, err := bufio.NewReader(output).ReadString('\n')
	testkit.Must(d.t, err)
	return strings.TrimSpace(line)
}

func (p *process) signal(signal syscall.Signal) { _ = syscall.Kill(-p.pid, signal) }

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) complaints() string { return readFile(p.log) }

// readFile gives nothing for a file that is not there yet.
func readFile(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func (d *desktop) try(argv ...string) (output, complaint string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	defer cancel()
	var stderr bytes.Buffer
	command := d.command(ctx, argv...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	return strings.TrimSuffix(string(stdout), "\n"), stderr.String(), err
}

func (d *desktop) succeeds(argv ...string) bool {
	_, _, err := d.try(argv...)
	return err == nil
}

// peek is for asking about something that may not exist yet.
func (d *desktop) peek(argv ...string) string {
	output, _, _ := d.try(argv...)
	return output
}

func (d *desktop) run(argv ...string) string {
	d.t.Helper()
	output, complaint, err := d.try(argv...)
	if err != nil {
		d.t.Fatalf("%q: %v\n%s", argv, err, complaint)
	}
	return output
}

// standIn puts a script first on PATH, and returns the file that collects its output.
func (d *desktop) standIn(program, script string) string {
	output, folder := filepath.Join(d.folder, program+".out"), filepath.Join(d.Home, "bin")
	testkit.WriteFile(d.t, filepath.Join(folder, program), "#!/bin/sh\n"+script+" >>"+output+"\n")
	d.setenv("PATH", folder+":"+loginenv.Get(d.Env, "PATH"))
	return output
}

func (d *desktop) activeWindow() string { return d.peek("xdotool", "getactivewindow") }

// openOther opens another program's window, which takes the keyboard, and returns its id.
func (d *desktop) openOther(uris ...string) string {
	d.t.Helper()
	program := filepath.Join(d.folder, "other")
	flags := strings.Fields(d.run("pkg-config", "--cflags", "--libs", "gtk+-3.0"))
	d.run(append([]string{"cc", "-o", program, absolute("testdata", "other.c")}, flags...)...)
	d.start(append([]string{program}, uris...)...)
	d.eventually("the other window has the keyboard", func() bool {
		return d.peek("xdotool", "getactivewindow", "getwindowname") == "Other"
	})
	return d.activeWindow()
}

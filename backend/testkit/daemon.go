// Package testkit runs the real heed program for tests: with a scratch home and
// an environment built from nothing, so that the machine's own set-up is never touched.
package testkit

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/sys/store"
)

// Prompt is what the scratch home's bash shows when it is ready.
const Prompt = "ready$"

// Daemon is a scratch home and the daemon that runs in it.
type Daemon struct {
	Client *client.Client
	// Home is the scratch HOME, and HeedHome the HEED_HOME beside it.
	Home, HeedHome string
	Env            []string
	// CLI is the path of the heed program.
	CLI string

	t       testing.TB
	process *exec.Cmd
}

// Option prepares a Daemon before it starts.
type Option func(*Daemon)

// WithEnv adds NAME=value pairs to the daemon's environment.
func WithEnv(pairs ...string) Option {
	return func(d *Daemon) {
		for _, pair := range pairs {
			name, value, _ := strings.Cut(pair, "=")
			d.Env = loginenv.With(d.Env, map[string]string{name: value})
		}
	}
}

// WithConfig writes config.toml.
func WithConfig(toml string) Option {
	return func(d *Daemon) { WriteFile(d.t, d.Paths().Config, toml) }
}

// WithFile writes an executable file under the scratch home.
func WithFile(path, content string) Option {
	return func(d *Daemon) { WriteFile(d.t, filepath.Join(d.Home, path), content) }
}

// Start runs a daemon until the test ends.
func Start(t testing.TB, options ...Option) *Daemon {
	t.Helper()
	d := Prepare(t, options...)
	d.Launch()
	return d
}

// Prepare makes the scratch home and starts nothing. Any daemon that runs there is stopped when the test ends.
func Prepare(t testing.TB, options ...Option) *Daemon {
	t.Helper()
	root := scratchFolder(t)
	d := &Daemon{t: t, CLI: Program(t), Home: filepath.Join(root, "home"), HeedHome: filepath.Join(root, "heed")}
	d.Env = []string{
		"HOME=" + d.Home, "HEED_HOME=" + d.HeedHome, "PATH=/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(root, "no-bus"),
		"GORACE=atexit_sleep_ms=0", // otherwise a -race build takes a second to exit
	}
	// /etc/profile may put this machine's own agents on PATH, so the scratch profile sets it anew.
	WriteFile(t, filepath.Join(d.Home, ".bash_profile"),
		"PS1='"+Prompt+" '\nunset HISTFILE\nexport PATH=\"${HEED_HOOK_CLI:+${HEED_HOOK_CLI%/*}:}$HOME/bin:${TEST_PATH:-/usr/bin:/bin}\"\n")
	for _, option := range options {
		option(d)
	}
	d.Env = append(d.Env, "TEST_PATH="+loginenv.Get(d.Env, "PATH"))
	d.Client = client.New(d.Paths().Socket)
	t.Cleanup(d.Stop)
	return d
}

// scratchFolder is short, unlike t.TempDir, since a socket's path is limited to about 100 bytes.
func scratchFolder(t testing.TB) string {
	t.Helper()
	root, err := os.MkdirTemp("", "heed") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	return root
}

// Paths tells where the daemon keeps its files.
func (d *Daemon) Paths() store.Paths {
	d.t.Helper()
	paths, err := store.Locate(func(name string) string { return loginenv.Get(d.Env, name) })
	if err != nil {
		d.t.Fatal(err)
	}
	return paths
}

// Launch starts the daemon, for the first time or after Kill or Stop.
func (d *Daemon) Launch() {
	d.t.Helper()
	d.process = d.Command("daemon", "run")
	d.process.Stderr = os.Stderr
	d.process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := d.process.Start(); err != nil {
		d.t.Fatal(err)
	}
	Eventually(d.t, "the daemon answers", func() bool {
		_, err := d.Client.Daemon(context.Background())
		return err == nil
	})
}

// DaemonPID asks the running daemon for its process id, whoever started it.
func (d *Daemon) DaemonPID() int {
	d.t.Helper()
	info, err := d.Client.Daemon(context.Background())
	Must(d.t, err)
	return info.PID
}

// Kill ends the holder and the daemon with SIGKILL, as a power cut would. The daemon gets no time to notice.
func (d *Daemon) Kill() {
	holder := d.holder()
	_ = holder.Signal(syscall.SIGSTOP)
	for _, child := range process.Descendants(holder.Pid) {
		if child.Parent == holder.Pid && slices.Contains(child.Argv, "serve") {
			d.killAndAwait(child.PID)
		}
	}
	_ = holder.Kill()
	if d.process != nil {
		_ = d.process.Wait()
		d.process = nil
	}
}

// holder finds the holder's process, whoever started it.
func (d *Daemon) holder() *os.Process {
	if d.process != nil {
		return d.process.Process
	}
	info, err := d.Client.Daemon(context.Background())
	Must(d.t, err)
	if info.HolderPID == 0 {
		d.t.Fatal("the daemon has no holder")
	}
	holder, err := os.FindProcess(info.HolderPID)
	Must(d.t, err)
	return holder
}

func (d *Daemon) killAndAwait(pid int) {
	gone := make(chan struct{})
	process.OnExit(pid, func() { close(gone) })
	_ = syscall.Kill(pid, syscall.SIGKILL)
	<-gone
}

// Crash ends the daemon alone with SIGKILL, and returns once the holder's next one answers.
func (d *Daemon) Crash() {
	d.t.Helper()
	d.killAndAwait(d.DaemonPID())
	d.DaemonPID()
}

// Restart replaces the daemon in the planned way, and returns once the next one answers.
func (d *Daemon) Restart() {
	d.t.Helper()
	Must(d.t, d.Client.HandOver(context.Background(), d.CLI))
}

// Stop ends the daemon in the orderly way, and fails the test if it does not end well.
func (d *Daemon) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err := d.Client.Stop(ctx); err != nil && !errors.Is(err, client.ErrNotRunning) {
		d.t.Errorf("stopping the daemon: %v", err)
		if d.process != nil {
			d.Kill()
		}
	}
	if d.process == nil {
		return
	}
	if err := d.process.Wait(); err != nil {
		log, _ := os.ReadFile(d.Paths().Log)
		d.t.Errorf("the daemon ended with %v; its log:\n%s", err, log)
	}
	d.process = nil
}

// Command prepares a run of heed in the scratch home.
func (d *Daemon) Command(args ...string) *exec.Cmd {
	command := exec.CommandContext(context.Background(), d.CLI, args...)
	command.Env, command.Dir = d.Env, d.Home
	return command
}

// Run runs heed, and returns its output, its error output and its exit code.
func (d *Daemon) Run(args ...string) (stdout, stderr string, code int) {
	d.t.Helper()
	var out, errOut bytes.Buffer
	command := d.Command(args...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); command.ProcessState == nil {
		d.t.Fatal(err)
	}
	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}

// WriteFile writes an executable file and the folders above it.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	// A fork by a parallel test would inherit the open file, and running it would then fail with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

package desktop

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"heed/backend/testkit"
)

// Process is a program that runs until the test ends, in a group of its own.
type Process struct {
	PID   int
	ended chan struct{}
}

// Signal reaches the program and its children.
func (p *Process) Signal(signal syscall.Signal) { _ = syscall.Kill(-p.PID, signal) }

// HasEnded tells whether the program itself is gone.
func (p *Process) HasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Program prepares a run of any program on this desktop.
func (d *Desktop) Program(ctx context.Context, argv ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Env, command.Dir = d.Env, d.Home
	return command
}

// Start runs a program until the test ends.
func (d *Desktop) Start(argv ...string) *Process {
	d.t.Helper()
	return d.StartProgram(d.Program(context.Background(), argv...))
}

// StartProgram is Start for a prepared command. If the test fails, it logs the program's error output.
func (d *Desktop) StartProgram(command *exec.Cmd) *Process {
	d.t.Helper()
	log, err := os.CreateTemp(d.Folder, "log")
	testkit.Must(d.t, err)
	defer log.Close()
	command.Stderr = log
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	command.SysProcAttr.Setpgid, command.SysProcAttr.Pdeathsig = true, syscall.SIGKILL
	testkit.Must(d.t, command.Start())
	p := &Process{PID: command.Process.Pid, ended: make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(p.ended)
	}()
	d.t.Cleanup(func() {
		if !p.HasEnded() {
			p.Signal(syscall.SIGTERM)
			p.Signal(syscall.SIGCONT)
			testkit.Eventually(d.t, command.Path+" ends", p.HasEnded)
		}
		if said, _ := os.ReadFile(log.Name()); d.t.Failed() && len(said) > 0 {
			d.t.Logf("%s said:\n%.2000s", command.Path, said)
		}
	})
	return p
}

// Output runs a program to its end, and fails the test if that fails.
func (d *Desktop) Output(argv ...string) string {
	d.t.Helper()
	output, err := d.try(argv)
	testkit.Must(d.t, err)
	return output
}

// Peek is Output for asking about something that may not exist yet.
func (d *Desktop) Peek(argv ...string) string {
	output, _ := d.try(argv)
	return output
}

func (d *Desktop) try(argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	defer cancel()
	var complaint bytes.Buffer
	command := d.Program(ctx, argv...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%q: %w\n%s", argv, err, &complaint)
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

package pty

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/creack/pty"

	"heed/backend/sys/loginenv"
)

// signalledExit plus the signal's number is the exit code that shells report.
const signalledExit = 128

// Command is a program to start.
type Command struct {
	// Argv[0] is looked up in Env's PATH.
	Argv []string
	Dir  string
	// Env is the program's whole environment.
	Env []string
}

// Start runs a program as a child of this process, in a session of its own on a new pty.
func Start(command Command, size Size) (*Pty, error) {
	cmd, err := command.prepare()
	if err != nil {
		return nil, err
	}
	master, slave, err := open()
	if err != nil {
		return nil, fmt.Errorf("cannot open a pty: %w", err)
	}
	defer slave.Close()
	master.SetSize(size)
	master.assumeUTF8()
	cmd.Stdin = slave
	cmd.Stdout = slave
	cmd.Stderr = slave
	if err := cmd.Start(); err != nil {
		master.Close()
		return nil, fmt.Errorf("cannot start %s: %w", command.Argv[0], withoutPath(err))
	}
	program := &child{pid: cmd.Process.Pid, exited: make(chan struct{})}
	go program.reap(cmd)
	return Join(master, program), nil
}

func (c Command) prepare() (*exec.Cmd, error) {
	if len(c.Argv) == 0 || c.Argv[0] == "" {
		return nil, errors.New("no program to run")
	}
	if c.Dir != "" {
		// The trailing dot also fails for a file, and for a folder that cannot be entered.
		if _, err := os.Stat(c.Dir + "/."); err != nil {
			return nil, fmt.Errorf("cannot open the folder %s: %w", c.Dir, withoutPath(err))
		}
	}
	path := c.Argv[0]
	if !strings.ContainsRune(path, filepath.Separator) {
		var err error
		if path, err = loginenv.LookPath(c.Env, path); err != nil {
			return nil, err
		}
	}
	return &exec.Cmd{
		Path:        path,
		Args:        c.Argv,
		Dir:         c.Dir,
		Env:         append([]string{}, c.Env...), // nil would mean the daemon's own
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	}, nil
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func open() (master *Master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	if master, err = NewMaster(blocking, slave.Name()); err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	return master, slave, nil
}

// child is a Process that this one started.
type child struct {
	pid int
	// exited is closed once code is set.
	exited chan struct{}
	code   int
}

func (c *child) PID() int                { return c.pid }
func (c *child) Exited() <-chan struct{} { return c.exited }
func (c *child) ExitCode() int           { return c.code }

func (c *child) reap(cmd *exec.Cmd) {
	_ = cmd.Wait() // the status says all
	c.code = cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		c.code = signalledExit + int(status.Signal())
	}
	close(c.exited)
}

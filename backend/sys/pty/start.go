package pty

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

// Command is a program to start.
type Command struct {
	// Argv[0] is looked up in Env's PATH.
	Argv []string
	Dir  string
	// Env is the program's whole environment.
	Env []string
}

// Find checks a command, and returns its program's path. It refuses a folder or a program that would make Spawn hang.
func (c Command) Find() (string, error) {
	if len(c.Argv) == 0 || c.Argv[0] == "" {
		return "", errors.New("no program to run")
	}
	if c.Dir != "" {
		if err := lookup.Folder(c.Dir, lookup.LongPatience); err != nil {
			return "", fmt.Errorf("cannot open the folder %s: %w", c.Dir, err)
		}
	}
	if !strings.ContainsRune(c.Argv[0], filepath.Separator) {
		return loginenv.LookPath(c.Env, c.Argv[0])
	}
	path := c.Argv[0]
	if !filepath.IsAbs(path) && c.Dir != "" {
		path = c.Dir + "/" + path
	}
	// Spawn gives the exact cause of any other failure.
	if err := lookup.Program(path, lookup.LongPatience); errors.Is(err, lookup.ErrHangs) {
		return "", fmt.Errorf("cannot start %s: %w", c.Argv[0], err)
	}
	return c.Argv[0], nil
}

// Spawned is a child that its starter must reap.
type Spawned struct {
	PID int
	// Master is a bare descriptor, so that the program's output does not wake a process that only keeps it.
	Master int
	Slave  string
}

// Spawn runs the program at a path that Find gave, in a session of its own on a new pty.
func Spawn(path string, command Command, size Size) (Spawned, error) {
	opened, slave, err := pty.Open()
	if err != nil {
		return Spawned{}, fmt.Errorf("cannot open a pty: %w", err)
	}
	defer opened.Close()
	defer slave.Close()
	master, err := unix.FcntlInt(opened.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return Spawned{}, fmt.Errorf("cannot open a pty: %w", err)
	}
	setSize(master, size)
	assumeUTF8(master)
	pid, err := syscall.ForkExec(path, command.Argv, &syscall.ProcAttr{
		Dir:   command.Dir,
		Env:   command.Env,
		Files: []uintptr{slave.Fd(), slave.Fd(), slave.Fd()},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	if err != nil {
		_ = unix.Close(master)
		return Spawned{}, fmt.Errorf("cannot start %s: %w", command.Argv[0], err)
	}
	return Spawned{PID: pid, Master: master, Slave: slave.Name()}, nil
}

// Start runs a program as a child of this process, and so ends with it.
func Start(command Command, size Size) (*Pty, error) {
	path, err := command.Find()
	if err != nil {
		return nil, err
	}
	spawned, err := Spawn(path, command, size)
	if err != nil {
		return nil, err
	}
	program := &child{pid: spawned.PID, exited: make(chan struct{})}
	go program.reap()
	file := os.NewFile(uintptr(spawned.Master), "pty")
	defer file.Close()
	master, err := NewMaster(file, spawned.Slave)
	if err != nil {
		return nil, fmt.Errorf("cannot open a pty: %w", err)
	}
	return Join(master, program), nil
}

// Ended stands for a pty that has been closed, and whose program has been reaped.
func Ended(pid, code int) (*Pty, error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer nothing.Close()
	master, err := NewMaster(nothing, "")
	if err != nil {
		return nil, err
	}
	master.Close()
	program := &child{pid: pid, exited: make(chan struct{}), code: code}
	close(program.exited)
	return Join(master, program), nil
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

func (c *child) reap() {
	defer close(c.exited)
	var status syscall.WaitStatus
	for {
		if _, err := syscall.Wait4(c.pid, &status, 0, nil); !errors.Is(err, syscall.EINTR) {
			c.code = process.ExitCode(status)
			return
		}
	}
}

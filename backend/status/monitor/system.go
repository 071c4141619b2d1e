package monitor

import (
	"os"
	"time"

	"heed/backend/sys/process"
	"heed/backend/terminal/screen"
)

// A monitor reaches the world only through the three interfaces in this file,
// so that a recorded trace can be played to it.

// Terminal is what a monitor needs of a *terminal.Terminal.
type Terminal interface {
	PID() int
	Argv() []string
	ForegroundGroup() int
	LineMode() (canonical, echo bool)
	// Screen and ResetModesAfter may have to wait while output is parsed. The others never do.
	Screen() screen.Snapshot
	ResetModesAfter(group int)
}

// processes is the part of package process that a monitor uses.
type processes interface {
	Inspect(pid int) (process.Info, error)
	Lineage(pid int) []process.Info
	Job(pid, group int) []process.Info
	Children(pid int) []process.Info
	ReadsTerminal(pid int) bool
	Cwd(pid int) (string, error)
	Environ(pid int) []string
	HasWritten(pid int) bool
	OnExit(pid int, exited func()) (cancel func())
}

type clock interface {
	Now() time.Time
	// AfterFunc calls f later, and never from within itself.
	AfterFunc(delay time.Duration, f func()) (cancel func())
}

type realProcesses struct{}

func (realProcesses) Inspect(pid int) (process.Info, error) { return process.Inspect(pid) }
func (realProcesses) Job(pid, group int) []process.Info     { return process.Job(pid, group) }
func (realProcesses) Children(pid int) []process.Info       { return process.Children(pid) }
func (realProcesses) ReadsTerminal(pid int) bool            { return process.ReadsTerminal(pid) }
func (realProcesses) Cwd(pid int) (string, error)           { return process.Cwd(pid) }
func (realProcesses) Environ(pid int) []string              { return process.Environ(pid) }
func (realProcesses) HasWritten(pid int) bool               { return process.HasWritten(pid) }
func (realProcesses) OnExit(pid int, exited func()) func()  { return process.OnExit(pid, exited) }

// Lineage ends below the daemon's parent, the holder, since no terminal reaches higher. An agent waits for this at each hook.
func (realProcesses) Lineage(pid int) []process.Info { return process.LineageBelow(pid, os.Getppid()) }

type realClock struct{}

func (realClock) Now() time.Time { return time.Now() }

func (realClock) AfterFunc(delay time.Duration, f func()) func() {
	timer := time.AfterFunc(delay, f)
	return func() { timer.Stop() }
}

// Package pty runs programs on pseudo-terminals. It keeps two things apart: the
// Master, which needs only a descriptor, and the Process, whose end only its parent
// can learn. It knows nothing of what passes through a pty.
package pty

import (
	"errors"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/sys/process"
)

const (
	// hangUpGrace lets a shell write its history and an agent its conversation before they are killed.
	hangUpGrace = 2 * time.Second
	// gracePoll is how often HangUp looks for processes that are not its own children.
	gracePoll = 10 * time.Millisecond
)

// Process is the first program on a pty. Start gives one that is this process's
// child. For another's child, its parent has to pass on the exit.
type Process interface {
	PID() int
	// Exited is closed once the program has been reaped.
	Exited() <-chan struct{}
	// ExitCode is valid after that. Death by a signal gives 128 plus its number.
	ExitCode() int
}

// Pty is a master and the program on its other side. It is safe for concurrent use.
type Pty struct {
	*Master
	Process
	// Buffer is for its one reader, who clears what it has dealt with. It may be memory that outlives this process.
	Buffer []byte
	// Unhandled is what an earlier process left there.
	Unhandled []byte
}

// Join makes a Pty, whose Read fails once the program has exited.
func Join(master *Master, program Process) *Pty {
	go func() {
		<-program.Exited()
		master.InterruptRead() // a background job may hold the pty open
	}()
	return &Pty{Master: master, Process: program, Buffer: make([]byte, ReadBytes)}
}

// HasExited reports whether the program has been reaped.
func (p *Pty) HasExited() bool {
	select {
	case <-p.Exited():
		return true
	default:
		return false
	}
}

// HangUp closes the master, and ends the program and the foreground job. Background
// jobs get what the shell passes on, so that nohup works as in any terminal.
func (p *Pty) HangUp() {
	groups := p.groups()
	var members []process.Info
	for _, group := range groups {
		members = append(members, process.Job(p.PID(), group)...)
	}
	signalGroups(groups, unix.SIGHUP)
	signalGroups(groups, unix.SIGCONT)
	p.Close()
	awaitExits(members)
	signalGroups(groups, unix.SIGKILL)
	select {
	case <-p.Exited():
	case <-time.After(hangUpGrace): // it belongs to root, or is stuck in the kernel
	}
}

// groups returns the process groups of the program and of the foreground job.
func (p *Pty) groups() []int {
	if p.HasExited() { // its id may be another process's by now
		return nil
	}
	if front := p.ForegroundGroup(); front != 0 && front != p.PID() {
		return []int{p.PID(), front}
	}
	return []int{p.PID()}
}

// awaitExits waits out the grace period at most. It asks after each process,
// because a group also counts orphans that a container's init is slow to reap.
func awaitExits(members []process.Info) {
	deadline := time.Now().Add(hangUpGrace)
	for pause := time.Millisecond; len(members) > 0 && time.Now().Before(deadline); pause = min(2*pause, gracePoll) {
		time.Sleep(pause)
		members = slices.DeleteFunc(members, func(member process.Info) bool {
			_, err := process.Inspect(member.PID)
			return errors.Is(err, process.ErrGone)
		})
	}
}

func signalGroups(groups []int, signal unix.Signal) {
	for _, group := range groups {
		_ = unix.Kill(-group, signal)
	}
}

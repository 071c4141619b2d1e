package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	// stopPatience is how long a process may take to stop. One that takes longer is busy in the kernel.
	stopPatience = time.Second
	stopPoll     = time.Millisecond
)

// holds counts the holds on each process. There is one table for the whole program, since
// a single SIGCONT undoes every SIGSTOP, whoever sent it.
var holds = holdCounts{byPID: map[int]int{}}

// Hold stops processes and keeps them stopped. Each runs again once every hold on it has been
// released, or when this program dies, however it dies. With an error nothing is held.
//
// The processes stop in the order given, each before the next is signalled, and continue in the
// reverse order. Put a shell before its job: if it saw the job stop, it would take the terminal back.
func Hold(ctx context.Context, pids ...int) (release func(), err error) {
	held, err := NewHeld()
	if err != nil {
		return nil, err
	}
	for _, pid := range pids {
		if err = held.Add(pid); err == nil {
			err = awaitStop(ctx, pid)
		}
		if err != nil {
			held.Release()
			return nil, fmt.Errorf("cannot stop process %d: %w", pid, err)
		}
	}
	return sync.OnceFunc(held.Release), nil
}

// watchdogScript reads a pid from each line, up to an empty one. If its input ends before that, as it does
// when its parent dies, it continues them all.
const watchdogScript = `while read -r pid; do [ "$pid" ] || exit; set -- "$pid" "$@"; done; kill -CONT "$@"`

// Held is a hold that processes join one at a time. It is not safe for concurrent use.
type Held struct {
	pids     []int
	watchdog *exec.Cmd
	input    io.Writer
}

// NewHeld leaves a small process behind, which continues the held ones should this program die.
func NewHeld() (*Held, error) {
	watchdog := Detached(context.Background(), "/bin/sh", "-c", watchdogScript, "heed-watchdog")
	watchdog.Env = []string{}
	input, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a watchdog: %w", err)
	}
	return &Held{watchdog: watchdog, input: input}, nil
}

// Add stops a process, and does not wait for that to take effect.
func (h *Held) Add(pid int) error {
	if pid <= 0 { // kill would take it for a whole group
		return ErrGone
	}
	if _, err := fmt.Fprintln(h.input, pid); err != nil {
		return err
	}
	if err := holds.add(pid); err != nil {
		return err
	}
	h.pids = append(h.pids, pid)
	return nil
}

// Release ends the hold, on the last process first. Call it once.
func (h *Held) Release() {
	for _, pid := range slices.Backward(h.pids) {
		holds.remove(pid)
	}
	_, _ = fmt.Fprintln(h.input) // it fails only if the watchdog was killed
	go func() { _ = h.watchdog.Wait() }()
}

type holdCounts struct {
	// mu is held across a signal, so that the last signal always agrees with the count.
	mu    sync.Mutex
	byPID map[int]int
}

func (h *holdCounts) add(pid int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		return err
	}
	h.byPID[pid]++
	return nil
}

func (h *holdCounts) remove(pid int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byPID[pid]--
	if h.byPID[pid] == 0 {
		delete(h.byPID, pid)
		_ = syscall.Kill(pid, syscall.SIGCONT) // it fails only for one that has ended
	}
}

func awaitStop(ctx context.Context, pid int) error {
	ctx, cancel := context.WithTimeoutCause(ctx, stopPatience, errors.New("it keeps running"))
	defer cancel()
	for ctx.Err() == nil {
		if info, err := Inspect(pid); err != nil || info.Stopped {
			return err
		}
		time.Sleep(stopPoll)
	}
	return context.Cause(ctx)
}

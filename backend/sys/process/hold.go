package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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
	dismissWatchdog, err := startWatchdog(pids)
	if err != nil {
		return nil, fmt.Errorf("cannot start a watchdog: %w", err)
	}
	var held []int
	release = sync.OnceFunc(func() {
		for _, pid := range slices.Backward(held) {
			holds.remove(pid)
		}
		dismissWatchdog()
	})
	for _, pid := range pids {
		if err = holds.add(pid); err == nil {
			held = append(held, pid)
			err = awaitStop(ctx, pid)
		}
		if err != nil {
			release()
			return nil, fmt.Errorf("cannot stop process %d: %w", pid, err)
		}
	}
	return release, nil
}

type holdCounts struct {
	// mu is held across a signal, so that the last signal always agrees with the count.
	mu    sync.Mutex
	byPID map[int]int
}

func (h *holdCounts) add(pid int) error {
	if pid <= 0 { // kill would take it for a whole group
		return ErrGone
	}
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

// watchdogScript continues its arguments if its input ends without a line, as it does when its parent dies.
const watchdogScript = `read -r dismissed || kill -CONT "$@"`

// startWatchdog leaves a small process behind that continues pids should this program die.
func startWatchdog(pids []int) (dismiss func(), err error) {
	watchdog := Detached(context.Background(), "/bin/sh", "-c", watchdogScript, "heed-watchdog")
	for _, pid := range slices.Backward(pids) {
		watchdog.Args = append(watchdog.Args, strconv.Itoa(pid))
	}
	watchdog.Env = []string{}
	input, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	return func() {
		_, _ = io.WriteString(input, "\n") // it fails only if the watchdog was killed
		go func() { _ = watchdog.Wait() }()
	}, nil
}

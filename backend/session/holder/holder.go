// Package holder is the process that keeps programs alive from one daemon to the next. It is the parent of every
// terminal's program and of the daemon, and keeps the pty masters, the listeners, exit codes and memos.
//
// An update does not replace it, so it does as little as it can: it reads no pty, looks into no memo and has
// no features. It has no timer at rest, and needs no new thread after its start. Package link is the daemon's side.
package holder

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"

	"heed/backend/session/holder/wire"
	"heed/backend/sys/process"
	"heed/backend/sys/store"
)

const (
	// spareThreads is more than the calls that can block here at one time.
	spareThreads = 4
	// collectAfter is how many bytes of messages may leave garbage behind. messageOverhead is charged for each.
	collectAfter    = 256 << 10
	messageOverhead = 512
	// memoryLimit is never reached. Without one, Go expects a vast heap and spends huge pages on its tables.
	memoryLimit = 512 << 20
)

// Options say where a holder lives, and how it starts a daemon.
type Options struct {
	Paths store.Paths
	// Program is the absolute path of heed, and Args make it a daemon.
	Program string
	Args    []string
	// Listening is called when the first daemon serves.
	Listening func()
}

// holder has one lock. It is held from a fork until the child is listed, so that no exit goes unclaimed.
type holder struct {
	Options

	mu        sync.Mutex
	addresses *addresses
	programs  programs
	memos     map[string][]byte
	files     map[string][]int
	// missedHooks are the requests that the stand-in took, for the next daemon.
	missedHooks [][]byte
	// daemon is nil between two daemons.
	daemon *daemon
	// garbage estimates what has been allocated since the last collection.
	garbage int
}

// Run holds until ctx ends or the daemon is told to stop. It then ends every program.
func Run(ctx context.Context, options Options) error {
	// Go ends a process that wants a thread and cannot have one, as at the user's process limit.
	runtime.GOMAXPROCS(1)
	process.ReserveThreads(spareThreads)
	debug.SetGCPercent(-1) // the collector would wake an idle holder every two minutes
	debug.SetMemoryLimit(memoryLimit)

	addresses, err := claim(ctx, options.Paths)
	if err != nil {
		return err
	}
	options.Listening = sync.OnceFunc(options.Listening)
	h := &holder{Options: options, addresses: addresses, programs: programs{}, memos: map[string][]byte{}, files: map[string][]int{}}
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	go func() {
		for range exits {
			h.reap()
		}
	}()
	defer h.end()
	return h.supervise(ctx)
}

func (h *holder) reap() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		switch {
		case pid <= 0:
			return
		case h.daemon != nil && pid == h.daemon.pid:
			h.daemon.noteExit(status)
		default:
			code := process.ExitCode(status)
			h.programs.noteExit(pid, code)
			if h.daemon != nil {
				h.daemon.send(wire.Message{Kind: wire.Exited, PID: pid, Code: &code})
			}
		}
	}
}

// end ends what no daemon has ended, and lets another holder start.
func (h *holder) end() {
	h.mu.Lock()
	h.addresses.stopListening()
	var exits []<-chan struct{}
	for p := range h.programs {
		h.release(p)
		exits = append(exits, p.exited)
	}
	h.mu.Unlock()
	awaitExits(exits)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.addresses.unlock()
}

// countGarbage collects once a message's leavings, with the earlier ones, are worth it.
func (h *holder) countGarbage(bytes int) {
	if h.garbage += bytes + messageOverhead; h.garbage >= collectAfter {
		h.garbage = 0
		debug.FreeOSMemory()
	}
}

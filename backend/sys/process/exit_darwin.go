package process

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// exits holds all watches in one kqueue, at the cost of one thread. A kqueue
// cannot be made non-blocking, so the runtime's poller would not take one for each.
var exits struct {
	mu      sync.Mutex
	queue   int
	waiters waiters // nil while there is no queue
}

func watchExit(pid int) (await func(context.Context) bool, err error) {
	exits.mu.Lock()
	defer exits.mu.Unlock()
	if exits.waiters == nil {
		if exits.queue, err = unix.Kqueue(); err != nil {
			return nil, err
		}
		exits.waiters = waiters{}
		go readExits(exits.queue)
	}
	exit := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT}
	if _, err := unix.Kevent(exits.queue, []unix.Kevent_t{exit}, nil, nil); err != nil {
		return nil, err
	}
	ended := exits.waiters.of(pid)
	return func(ctx context.Context) bool {
		select {
		case <-ended.done:
			return ended.wasSeen
		case <-ctx.Done():
			return false
		}
	}, nil
}

func readExits(queue int) {
	var events [16]unix.Kevent_t
	for {
		count, err := unix.Kevent(queue, nil, events[:], nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		exits.mu.Lock()
		if err != nil {
			exits.waiters.giveUp()
			exits.waiters = nil
			exits.mu.Unlock()
			_ = unix.Close(queue)
			return
		}
		for _, event := range events[:count] {
			exits.waiters.exited(int(event.Ident))
		}
		exits.mu.Unlock()
	}
}

// waiters has one ending for each watched process, however many wait for it.
type waiters map[int]*ending

type ending struct {
	done chan struct{}
	// wasSeen is false if the queue failed first, and the exit must be polled for.
	wasSeen bool
}

func (w waiters) of(pid int) *ending {
	if w[pid] == nil {
		w[pid] = &ending{done: make(chan struct{})}
	}
	return w[pid]
}

func (w waiters) exited(pid int) {
	ended := w.of(pid)
	ended.wasSeen = true
	close(ended.done)
	delete(w, pid)
}

func (w waiters) giveUp() {
	for _, ended := range w {
		close(ended.done)
	}
}

package terminal

import (
	"bytes"
	"errors"
	"sync"
)

const (
	// MaxInput bounds one write: a paste of 16 MiB with its brackets.
	MaxInput = 16<<20 + len("\x1b[200~\x1b[201~")
	// maxQueued bounds the input that a program has not read: the largest paste, and as much behind it.
	maxQueued = 2 * MaxInput
	// maxQueuedReplies is where a program that asks and never reads stops being answered.
	maxQueuedReplies = 1 << 20
)

// Refusals of input.
var (
	ErrInputTooLarge = errors.New("input is limited to 16 MiB at a time")
	ErrInputFull     = errors.New("the program is not reading, and 32 MiB of input already wait for it")
)

// Write sends keys, whole and after all earlier input. It never waits for the program.
func (t *Terminal) Write(keys []byte) error {
	switch {
	case len(keys) == 0:
		return nil
	case len(keys) > MaxInput:
		return ErrInputTooLarge
	case isClosed(t.child.reaped) || isClosed(t.closing):
		return ErrExited
	case !t.input.reserve(len(keys)):
		return ErrInputFull
	}
	t.observer.Input(keys)
	t.input.send(keys)
	return nil
}

// inputQueue writes to the pty in order. It has a goroutine only while the pty is full.
type inputQueue struct {
	pty *child

	mu       sync.Mutex
	waiting  []byte
	draining bool
	// reserved counts the bytes accepted and not yet written; replies, the replies in waiting.
	reserved, replies int
}

func (q *inputQueue) reserve(n int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.reserved+n > maxQueued {
		return false
	}
	q.reserved += n
	return true
}

// send takes data for which room is reserved.
func (q *inputQueue) send(data []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.enqueue(data)
}

func (q *inputQueue) reply(data []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.replies >= maxQueuedReplies {
		return
	}
	if q.draining {
		q.replies += len(data)
	}
	q.reserved += len(data)
	q.enqueue(data)
}

func (q *inputQueue) enqueue(data []byte) {
	if q.draining {
		q.waiting = append(q.waiting, data...)
		return
	}
	written := q.pty.writeNow(data)
	q.reserved -= written
	if written < len(data) {
		q.draining = true
		go q.drain(bytes.Clone(data[written:]))
	}
}

func (q *inputQueue) drain(batch []byte) {
	for len(batch) > 0 {
		_, _ = q.pty.master.Write(batch) // fails only when nobody is left to read
		q.mu.Lock()
		q.reserved -= len(batch)
		batch, q.waiting, q.replies = q.waiting, nil, 0
		q.draining = len(batch) > 0
		q.mu.Unlock()
	}
}

package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/sys/pty"
	"heed/backend/terminal/input"
)

const (
	// MaxInput bounds one write: a paste of 16 MiB with its brackets.
	MaxInput = api.MaxInput + len(input.PasteStart+input.PasteEnd)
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

// Write sends keys, whole and after all earlier input. It waits neither for the program nor for its output to be parsed.
func (t *Terminal) Write(origin input.Origin, data []byte) error {
	keys := input.Classify(data)
	keys.Origin = origin
	return t.write(keys)
}

func (t *Terminal) write(keys input.Keys) error {
	data := keys.Written()
	switch {
	case len(data) == 0:
		return nil
	case len(data) > MaxInput:
		return ErrInputTooLarge
	case isClosed(t.detaching):
		return ErrDetached
	case t.pty.HasExited() || isClosed(t.closing):
		return ErrExited
	case !t.input.reserve(len(data)):
		return ErrInputFull
	}
	if keys.HasKey() {
		t.keys.Add(1)
	}
	if keys.Origin == input.FromUser && bytes.HasSuffix(keys.Bytes, []byte(input.PasteEnd)) {
		t.input.notePaste()
	}
	isRelease := len(keys.Bytes) == 0
	if !isRelease {
		t.observer.Input(keys)
	}
	return t.input.send(data, isRelease)
}

// HasUnreadInput reports whether keys wait in the pty for a program to read them.
func (t *Terminal) HasUnreadInput() bool { return t.pty.HasUnreadInput() }

// HasQueuedInput reports whether input waits in this process for room in the pty, where a crash would lose it.
func (t *Terminal) HasQueuedInput() bool {
	t.input.mu.Lock()
	defer t.input.mu.Unlock()
	return len(t.input.waiting) > 0
}

// DropInput throws away all input that no program has read yet, in the queue and in the pty.
func (t *Terminal) DropInput() error {
	q := &t.input
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isFrozen {
		return ErrDetached
	}
	q.advance(len(q.waiting))
	if err := t.pty.DropInput(); err != nil {
		return fmt.Errorf("cannot drop the terminal's input: %w", err)
	}
	return nil
}

// inputQueue writes to the pty in order. It has a goroutine only while the pty is full.
type inputQueue struct {
	pty *pty.Pty
	// pasteRevision is odd from a paste until the queue is empty. It changes under the lock.
	pasteRevision atomic.Uint64

	mu       sync.Mutex
	waiting  []byte
	draining bool
	// isFrozen leaves what waits to the next daemon.
	isFrozen bool
	// reserved counts the bytes accepted and not yet written; replies, at most how many of them are replies.
	reserved, replies int
	// releases counts the bytes of keys' releases since the last input of another kind.
	releases int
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

func (q *inputQueue) notePaste() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pasteRevision.Or(1)
}

// send takes data for which room is reserved.
func (q *inputQueue) send(data []byte, isRelease bool) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isFrozen {
		return ErrDetached
	}
	releases := q.releases
	if q.enqueue(data); isRelease {
		q.releases = releases + len(data)
	}
	return nil
}

// dropReleases empties the pty if only releases wait in it. That of the key which ended a program would be junk at the prompt.
func (q *inputQueue) dropReleases() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.releases == 0 || len(q.waiting) > 0 {
		return
	}
	if unread := q.pty.UnreadInput(); unread > 0 && unread <= q.releases {
		_ = q.pty.DropInput() // it fails only when the pty has gone
	}
	q.releases = 0
}

// start writes what the daemon before could not.
func (q *inputQueue) start(p *pty.Pty) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pty = p
	q.enqueue(nil)
}

func (q *inputQueue) freeze() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.isFrozen = true
}

func (q *inputQueue) reply(data []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.replies < maxQueuedReplies {
		q.replies += len(data)
		q.reserved += len(data)
		q.enqueue(data)
	}
}

func (q *inputQueue) enqueue(data []byte) {
	q.releases = 0
	wasEmpty := len(q.waiting) == 0
	q.waiting = append(q.waiting, data...)
	if wasEmpty {
		q.advance(q.pty.WriteNow(q.waiting))
	}
	if len(q.waiting) > 0 && !q.draining {
		q.draining = true
		go q.drain()
	}
}

// advance takes bytes off the front of the queue.
func (q *inputQueue) advance(n int) {
	if q.waiting = q.waiting[n:]; len(q.waiting) == 0 {
		q.waiting = nil
	}
	if q.reserved -= n; q.reserved == 0 {
		q.pasteRevision.Add(q.pasteRevision.Load() % 2)
	}
	q.replies = min(q.replies, len(q.waiting))
}

// drain writes whenever the pty has room, until the queue is empty or the pty is closed.
func (q *inputQueue) drain() {
	err := q.pty.WhenWritable(func() (done bool) {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.isFrozen {
			return true
		}
		q.advance(q.pty.WriteNow(q.waiting))
		q.draining = len(q.waiting) > 0
		return !q.draining
	})
	if err != nil {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.advance(len(q.waiting))
	}
}

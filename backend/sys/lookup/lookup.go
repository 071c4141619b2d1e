// Package lookup asks the file system about a folder without hanging with it. On a mount whose
// server has gone, any call may block for good, and cannot be cancelled. It knows nothing of what is asked.
package lookup

import (
	"context"
	"sync"
	"time"
)

const (
	// Patience is far more than a disk that works takes to answer.
	Patience = time.Second
	// maxPending bounds the threads that dead mounts can hold.
	maxPending = 16
)

// Func answers a question about a folder. It reports false if no answer came in time.
type Func func(folder string) (answer string, ok bool)

// Bounded gives ask a deadline. A folder that has not yet answered is not asked again.
func Bounded(ask func(folder string) string) Func {
	b := &bounded{ask: ask, pending: map[string]*call{}}
	return b.lookUp
}

type bounded struct {
	ask func(folder string) string

	mu      sync.Mutex
	pending map[string]*call
}

type call struct {
	// waiting ends with the answer or the deadline, whichever is first.
	waiting context.Context
	// answer may be read once answered is closed.
	answer   string
	answered chan struct{}
}

func (b *bounded) lookUp(folder string) (string, bool) {
	c := b.join(folder)
	if c == nil {
		return "", false
	}
	<-c.waiting.Done()
	select {
	case <-c.answered:
		return c.answer, true
	default:
		return "", false
	}
}

// join returns the folder's pending call, or starts one. It returns nil if too many are pending.
func (b *bounded) join(folder string) *call {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c := b.pending[folder]; c != nil {
		return c
	}
	if len(b.pending) >= maxPending {
		return nil
	}
	waiting, stopWaiting := context.WithTimeout(context.Background(), Patience)
	c := &call{waiting: waiting, answered: make(chan struct{})}
	b.pending[folder] = c
	go func() {
		defer stopWaiting()
		c.answer = b.ask(folder)
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.pending, folder)
		close(c.answered)
	}()
	return c
}

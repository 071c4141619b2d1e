package memo

import (
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/sys/soon"
)

// writeGap spaces the writes of a memo that changes all the time, as with each key.
const writeGap = 100 * time.Millisecond

// Writer keeps one memo in step with what it describes. It is safe for concurrent use.
type Writer struct {
	store    *Store
	key      string
	describe func() any
	task     *soon.Task
	// writtenAt is in nanoseconds since 1970.
	writtenAt atomic.Int64

	// mu keeps an older description from being written after a newer one.
	mu       sync.Mutex
	isClosed bool
}

// Writer returns a writer that has written nothing yet. Describe may take locks.
func (s *Store) Writer(key string, describe func() any) *Writer {
	w := &Writer{store: s, key: key, describe: describe}
	w.task = soon.New(w.Now)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writers[w] = struct{}{}
	return w
}

// Now writes the memo before it returns. The caller must hold no lock that describe takes.
func (w *Writer) Now() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.isClosed {
		w.writtenAt.Store(time.Now().UnixNano())
		w.store.Keep(w.key, w.describe())
	}
}

// Soon writes the memo in the background: at once, unless it has only just been written. It never waits.
func (w *Writer) Soon() {
	sinceWrite := time.Since(time.Unix(0, w.writtenAt.Load()))
	w.task.RunIn(writeGap - min(max(sinceWrite, 0), writeGap))
}

// Close leaves the memo as it is from now on. The caller must hold no lock that describe takes.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isClosed = true
	w.store.mu.Lock()
	defer w.store.mu.Unlock()
	delete(w.store.writers, w)
}

// Drop is Close, and removes the memo.
func (w *Writer) Drop() {
	w.Close()
	w.store.Drop(w.key)
}

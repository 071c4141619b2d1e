package memo

import (
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/sys/soon"
)

const (
	// writeGap spaces the writes of a memo that changes all the time, as with each key. The first writeBurst need no gap.
	writeGap   = 100 * time.Millisecond
	writeBurst = 10
	// echoTime lets a key's echo go first.
	echoTime = 2 * time.Millisecond
)

// Writer keeps one memo in step with what it describes. It is safe for concurrent use.
type Writer struct {
	store    *Store
	key      string
	describe func() any
	task     *soon.Task
	// paidUntil runs ahead of the clock by a gap for each recent write. It is in nanoseconds since 1970.
	paidUntil atomic.Int64

	// mu keeps an older description from being written after a newer one.
	mu       sync.Mutex
	isClosed bool
}

// Writer returns a writer that has written nothing yet. Describe may take locks, and returns nil to leave the memo as it is.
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
	if w.isClosed {
		return
	}
	if value := w.describe(); value != nil {
		w.paidUntil.Store(time.Now().Add(min(w.debt()+writeGap, (writeBurst+1)*writeGap)).UnixNano())
		w.store.Keep(w.key, value)
	}
}

func (w *Writer) debt() time.Duration { return max(0, time.Until(time.Unix(0, w.paidUntil.Load()))) }

// Soon writes the memo in the background: at once, unless it has been written often of late. It never waits.
func (w *Writer) Soon() { w.task.RunIn(min(max(w.debt()-writeBurst*writeGap, echoTime), writeGap)) }

// Promptly is Now, unless the memo has been written often of late, and then Soon.
func (w *Writer) Promptly() {
	if w.debt() < writeBurst*writeGap {
		w.Now()
	} else {
		w.Soon()
	}
}

// Close leaves the memo as it is from now on. The caller must hold no lock that describe takes.
func (w *Writer) Close() { w.close() }

func (w *Writer) close() (wasOpen bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	wasOpen, w.isClosed = !w.isClosed, true
	w.store.mu.Lock()
	defer w.store.mu.Unlock()
	delete(w.store.writers, w)
	return wasOpen
}

// Drop is Close, and removes the memo unless the writer was closed before.
func (w *Writer) Drop() {
	if w.close() {
		w.store.Drop(w.key)
	}
}

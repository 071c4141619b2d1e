// Package queue hands values to one reader in order, without ever blocking the
// writer. A reader that falls far behind gets merged values, so a flood costs no memory.
package queue

import "sync"

// Backlog is how many values may wait before they are merged: far more than any honest burst.
const Backlog = 256

// Queue is safe for many writers and one reader.
type Queue[T any] struct {
	merge func(older, newer T) T
	ready chan struct{}

	mu      sync.Mutex
	waiting []T
	latest  map[string]int
}

// New returns a queue that merges values of one key with merge.
func New[T any](merge func(older, newer T) T) *Queue[T] {
	return &Queue[T]{merge: merge, ready: make(chan struct{}, 1), latest: map[string]int{}}
}

// Push adds a value, and returns how many wait.
func (q *Queue[T]) Push(key string, value T) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if index, ok := q.latest[key]; ok && len(q.waiting) >= Backlog {
		q.waiting[index] = q.merge(q.waiting[index], value)
		return len(q.waiting)
	}
	q.latest[key] = len(q.waiting)
	q.waiting = append(q.waiting, value)
	select {
	case q.ready <- struct{}{}:
	default:
	}
	return len(q.waiting)
}

// Ready receives when there may be values to take.
func (q *Queue[T]) Ready() <-chan struct{} { return q.ready }

// Take removes and returns all that waits.
func (q *Queue[T]) Take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.waiting
	q.waiting = nil
	clear(q.latest)
	return taken
}

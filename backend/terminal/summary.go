package terminal

import "sync"

type summary struct {
	size     Size
	modes    Modes
	revision uint64
}

// sharedSummary has a lock of its own, so that listing terminals never waits for one that is busy with a flood.
type sharedSummary struct {
	mu    sync.Mutex
	value summary
}

func (s *sharedSummary) get() summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.value
}

func (s *sharedSummary) set(value summary) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.value = value
}

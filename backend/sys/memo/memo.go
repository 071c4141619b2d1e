// Package memo keeps the small notes that one daemon leaves for the next. They live in the
// holder's memory, so they outlast a restart or a crash, never a reboot, and may hold secrets.
//
// A memo is JSON that another build may read, so its fields are only ever added to. Each key starts
// with a name and a version, as in "terminal.1/ID". A change of meaning takes a new version.
// The package does not know what any memo says.
package memo

import (
	"bytes"
	"encoding/json"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Store is safe for concurrent use. Its lock is held while no other is taken.
type Store struct {
	send func(key string, value []byte)

	mu      sync.Mutex
	values  map[string][]byte
	writers map[*Writer]struct{}
}

// NewStore starts with what the last daemon left. Send passes on each change, with nil for a memo that is dropped.
func NewStore(left map[string][]byte, send func(key string, value []byte)) *Store {
	values := map[string][]byte{}
	maps.Copy(values, left)
	return &Store{send: send, values: values, writers: map[*Writer]struct{}{}}
}

// InMemory returns a store that passes nothing on.
func InMemory() *Store { return NewStore(nil, func(string, []byte) {}) }

// Recall decodes a memo into value, and reports whether there is one that can be read.
func (s *Store) Recall(key string, value any) bool {
	s.mu.Lock()
	data := s.values[key]
	s.mu.Unlock()
	return data != nil && json.Unmarshal(data, value) == nil
}

// Names lists what follows prefix in the keys that start with it.
func (s *Store) Names(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for key := range s.values {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Keep sets a memo. Once it returns, the memo survives this process. It waits for no disk.
func (s *Store) Keep(key string, value any) {
	data, err := json.Marshal(value)
	if err != nil {
		log.Printf("cannot encode the memo %s: %v", key, err)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !bytes.Equal(data, s.values[key]) {
		s.values[key] = data
		s.send(key, data)
	}
}

// Drop removes a memo.
func (s *Store) Drop(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values[key] != nil {
		delete(s.values, key)
		s.send(key, nil)
	}
}

// Flush brings every Writer's memo up to date.
func (s *Store) Flush() {
	s.mu.Lock()
	writers := slices.Collect(maps.Keys(s.writers))
	s.mu.Unlock()
	for _, w := range writers {
		w.Now()
	}
}

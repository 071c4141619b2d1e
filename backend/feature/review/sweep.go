package review

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heed/backend/sys/git"
	"heed/backend/sys/store"
)

var errBusy = errors.New("a snapshot is still being taken")

// sweep deletes what nothing needs of a repository's folder, and returns the size of the rest.
// A thorough one also gives up what only makes the next snapshot quicker or more exact.
func (s *Service) sweep(r *repository, isThorough bool) (size int64, err error) {
	for deadline := time.Now().Add(sweepPatience); !r.use.TryLock(); time.Sleep(pollStep) {
		if time.Now().After(deadline) || s.life.Err() != nil {
			return 0, errBusy
		}
	}
	defer r.use.Unlock()
	trees, err := s.treesOfTerminals()
	if err != nil {
		return 0, err
	}
	turns := r.turnFiles()
	for _, file := range turns {
		past, err := file.load()
		if err != nil { // what it needs is not known, so nothing may go
			return 0, err
		}
		trees = append(trees, past.Start.Tree, past.End.Tree)
	}
	recent, err := s.trimCheckouts(r, isThorough)
	if err != nil {
		return 0, err
	}
	size, err = git.Store{Objects: r.objectsFolder()}.Sweep(slices.Concat(trees, recent, s.diffs.trees()))
	return size + int64(len(turns))*git.DiskSize(1), err
}

// treesOfTerminals also reads the records of terminals that may yet come back, as when their folder hangs.
func (s *Service) treesOfTerminals() (trees []string, err error) {
	for _, t := range s.allTerminals() {
		trees = append(trees, t.read().trees()...)
	}
	for _, name := range namesIn(s.terminalsFolder()) {
		if strings.HasSuffix(name, ".json") {
			stored, err := store.NewFile[record](filepath.Join(s.terminalsFolder(), name), storedVersion).Load()
			if err != nil {
				return nil, err
			}
			trees = append(trees, stored.trees()...)
		}
	}
	return trees, nil
}

// trimCheckouts forgets the checkouts that no terminal is in, and returns the trees that the others' next snapshots build on.
// The caller has the repository to itself.
func (s *Service) trimCheckouts(r *repository, forgetsAll bool) (trees []string, err error) {
	inUse := map[string]bool{}
	for _, t := range s.allTerminals() {
		t.mu.Lock()
		inUse[t.root] = !forgetsAll
		t.mu.Unlock()
	}
	s.mu.Lock()
	maps.DeleteFunc(r.checkouts, func(root string, _ *checkout) bool { return !inUse[root] })
	kept := slices.Collect(maps.Values(r.checkouts))
	s.mu.Unlock()
	needed := map[string]bool{}
	for _, c := range kept {
		needed[c.snapshotter.Scratch] = true
		trees = append(trees, c.keepOnlyLatest())
	}
	for _, name := range namesIn(r.indexesFolder()) {
		if path := filepath.Join(r.indexesFolder(), name); !needed[path] {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return trees, err
}

// keepOnlyLatest forgets the other snapshots, and returns that one's tree.
func (c *checkout) keepOnlyLatest() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastMarked = marking{}
	if len(c.recent) == 0 {
		return ""
	}
	c.recent = c.recent[len(c.recent)-1:]
	return c.recent[0].Tree
}

// startAfresh has every checkout's next snapshot read its files anew.
func (s *Service) startAfresh() {
	s.mu.Lock()
	for _, r := range s.repositories {
		for _, c := range r.checkouts {
			c.isSuspect.Store(true)
		}
	}
	s.mu.Unlock()
	s.tidyIn(startDelay) // which deletes objects that a power cut has left empty
}

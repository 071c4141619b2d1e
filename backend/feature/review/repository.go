package review

import (
	"path/filepath"
	"sync"

	"heed/backend/sys/git"
)

// repository is the folder that holds one repository's snapshots.
type repository struct {
	folder string
	// use is held for reading from before a snapshot is taken until something refers to it, and for writing
	// by a sweep. A sweep only ever tries for it, so a reader may take it twice, and never waits behind one that hangs.
	use sync.RWMutex
	// checkouts are by root, under the service's lock.
	checkouts map[string]*checkout
}

func (r *repository) objectsFolder() string { return filepath.Join(r.folder, "objects") }
func (r *repository) turnsFolder() string   { return filepath.Join(r.folder, "turns") }
func (r *repository) indexesFolder() string { return filepath.Join(r.folder, "indexes") }

// hold keeps the repository's objects from being swept.
func (r *repository) hold() (release func()) {
	r.use.RLock()
	return r.use.RUnlock
}

func (s *Service) repositoryOf(p place) *repository { return s.repositoryNamed(digest(p.Repository)) }

func (s *Service) storeOf(p place) git.Store {
	return git.Store{Objects: s.repositoryOf(p).objectsFolder(), Repository: p.Repository}
}

func (s *Service) repositoryNamed(name string) *repository {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.repositories[name] == nil {
		s.repositories[name] = &repository{folder: filepath.Join(s.repositoriesFolder(), name), checkouts: map[string]*checkout{}}
	}
	return s.repositories[name]
}

func (s *Service) storedRepositories() (all []*repository) {
	for _, name := range namesIn(s.repositoriesFolder()) {
		all = append(all, s.repositoryNamed(name))
	}
	return all
}

package review

import (
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"heed/backend/session/manager"
	"heed/backend/sys/store"
)

// terminal is one open terminal's record, and the work that waits to be done for it.
type terminal struct {
	service *Service
	entry   *manager.Entry
	file    *store.File[record]
	path    string
	// saving keeps the writes of the record in order. It is taken before mu.
	saving sync.Mutex
	// lastBegun is the start of the newest turn. Only jobs use it.
	lastBegun time.Time

	// mu is taken before the service's. It is never held while a disk is asked, since keys wait for it.
	mu     sync.Mutex
	record record
	sight  sight
	// root is the checkout of the latest snapshot that was taken for the terminal.
	root string
	// jobs wait in order. The first is being done.
	jobs []func()
}

func (s *Service) openTerminal(entry *manager.Entry) *terminal {
	t := &terminal{service: s, entry: entry, lastBegun: s.startedAt, path: filepath.Join(s.terminalsFolder(), entry.ID+".json")}
	t.file = store.NewFile[record](t.path, storedVersion)
	var err error
	if t.record, err = t.file.Load(); err != nil {
		s.Report("load-review", err)
	}
	t.sight.turn = turnNews{startedAt: t.record.Latest.StartedAt, outcome: t.record.Latest.Outcome}
	t.sight.isOpen = t.record.Latest.isRunning()
	if t.record.Latest.Root != "" {
		t.showChanges()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.terminals[entry.ID] = t
	return t
}

func (t *terminal) read() record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record.clone()
}

func (t *terminal) latest() turn { return t.read().Latest }

// edit changes the record in memory.
func (t *terminal) edit(change func(*record)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.record)
}

// save writes the record. A terminal that has never been in a repository gets no file.
func (t *terminal) save() error {
	t.saving.Lock()
	defer t.saving.Unlock()
	stored := t.read()
	if len(stored.Marks) == 0 && len(stored.Viewed) == 0 && stored.Latest.Root == "" {
		return nil
	}
	if err := t.file.Save(stored); err != nil {
		return fmt.Errorf("the review cannot be saved: %w", err)
	}
	return nil
}

func (t *terminal) showChanges() {
	latest := t.latest()
	t.entry.Annotate(func(notes *manager.Notes) { notes.Changes, notes.Checkout = latest.Changes, latest.Root })
}

// queue has a job done after those before it. It needs t.mu.
func (t *terminal) queue(job func()) {
	if t.jobs = append(t.jobs, job); len(t.jobs) == 1 {
		t.service.spawn(t.work)
	}
}

func (t *terminal) work() {
	t.mu.Lock()
	for len(t.jobs) > 0 && t.service.life.Err() == nil {
		job := t.jobs[0]
		t.mu.Unlock()
		t.service.guard.Run(job)
		t.mu.Lock()
		t.jobs = t.jobs[1:]
	}
	t.jobs = nil
	t.mu.Unlock()
}

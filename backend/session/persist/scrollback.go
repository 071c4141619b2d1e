package persist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/session/manager"
	"heed/backend/session/record"
	"heed/backend/sys/soon"
	"heed/backend/sys/store"
	"heed/backend/terminal"
)

const (
	// minScrollbackDelay is what a crash can lose of a short history.
	minScrollbackDelay = time.Second
	// scrollbackWriteRate, in bytes a second for each terminal, spaces the writes of a long history to spare the disk.
	scrollbackWriteRate = 200_000
)

// scrollback keeps one file for each terminal.
type scrollback struct {
	folder    string
	terminals *manager.Manager
	report    func(problem string, cause error)
	files     sync.Map // terminal id to *historyFile

	// mu is held across a whole write, so that one history at a time is in memory. Closing a terminal never takes it.
	mu               sync.Mutex
	enabled, stopped bool
	// spared keeps the files although saving is off.
	spared bool
}

type historyFile struct {
	soon *soon.Task
	size atomic.Int64
	// isForgotten tells a write that is under way to remove what it wrote.
	isForgotten atomic.Bool

	// The scrollback's lock covers the rest.
	revision uint64
	// isNewer is set for a file from a later Heed, which must not be replaced.
	isNewer bool
	// isRestored is set if the terminal began with this file's history.
	isRestored bool
}

func (s *scrollback) path(id string) string { return filepath.Join(s.folder, id) }

func (s *scrollback) file(id string) *historyFile {
	known, ok := s.files.Load(id)
	if !ok {
		known, _ = s.files.LoadOrStore(id, &historyFile{soon: soon.New(func() { s.save(id) })})
	}
	file, _ := known.(*historyFile)
	return file
}

func (s *scrollback) printed(entry *manager.Entry) {
	file := s.file(entry.ID)
	file.soon.RunIn(max(minScrollbackDelay, time.Duration(file.size.Load())*time.Second/scrollbackWriteRate))
}

func (s *scrollback) save(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := s.file(id) // first, so that forget finds it if the terminal closes from here on
	entry := s.terminals.ByID(id)
	if entry == nil {
		s.files.Delete(id)
		return
	}
	revision := entry.Terminal.MainRevision()
	if !s.enabled || s.stopped || file.isNewer || revision == file.revision {
		return
	}
	// All that such a terminal has added is a divider and a prompt, and the next start adds them again.
	if file.isRestored && !entry.HasHadKeys() {
		return
	}
	history := entry.Terminal.SavedHistory()
	file.size.Store(int64(len(history)))
	if err := s.write(id, file, history); err != nil {
		s.report("save-scrollback", fmt.Errorf("scrollback cannot be saved in %s: %w", s.folder, innermost(err)))
		file.soon.RunIn(retryDelay)
		return
	}
	file.revision = revision
	s.report("save-scrollback", nil)
}

func (s *scrollback) write(id string, file *historyFile, history []byte) error {
	err := store.WriteAtomic(s.path(id), history)
	if file.isForgotten.Load() {
		s.remove(id)
	}
	return err
}

// innermost drops the file's name from an error, so that one full disk is one problem.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (s *scrollback) load(id string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	history, err := os.ReadFile(s.path(id))
	if err == nil {
		err = terminal.CheckHistory(history)
	}
	switch {
	case err == nil:
		s.file(id).isRestored = true
		return history
	case errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, terminal.ErrHistoryNewer):
		s.file(id).isNewer = true
		s.report("scrollback-"+id, fmt.Errorf("%s is left as it is: %w", s.path(id), err))
	default:
		aside, moveErr := store.SetAside(s.path(id))
		s.report("scrollback-"+id, errors.Join(fmt.Errorf("a tab's scrollback was set aside as %s: %w", aside, err), moveErr))
	}
	return nil
}

// forget removes a terminal's file without waiting for any write.
func (s *scrollback) forget(id string) {
	s.file(id).isForgotten.Store(true)
	s.files.Delete(id)
	s.remove(id)
}

func (s *scrollback) remove(id string) {
	_ = os.Remove(s.path(id)) // there may be none; one that stays goes at the next start
}

// keepOnly removes the scrollback of terminals that are not in tabs. Files that were set aside stay.
func (s *scrollback) keepOnly(tabs []record.Tab) {
	kept := map[string]bool{}
	for _, tab := range tabs {
		for _, saved := range tab.Terminals {
			kept[saved.ID] = true
		}
	}
	s.mu.Lock() // so that a write which is under way has made its file
	defer s.mu.Unlock()
	files, _ := os.ReadDir(s.folder)
	for _, file := range files {
		if manager.IsID(file.Name()) && !kept[file.Name()] {
			s.forget(file.Name())
		}
	}
}

func (s *scrollback) setSpared(spared bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spared = spared
}

func (s *scrollback) setEnabled(enabled bool) {
	s.mu.Lock()
	wasEnabled, spared := s.enabled, s.spared
	s.enabled = enabled
	s.mu.Unlock()
	switch {
	case enabled && !wasEnabled:
		s.saveAll()
	case !enabled && !spared:
		s.keepOnly(nil)
	}
}

func (s *scrollback) saveAll() {
	for _, entry := range s.terminals.Entries() {
		s.save(entry.ID)
	}
}

func (s *scrollback) stop() {
	s.saveAll()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
}

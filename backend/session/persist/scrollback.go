package persist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
	// busyInterval spaces the saves of a terminal that keeps printing, since each costs the disk a whole block.
	busyInterval = 4 * time.Second
	// firstLineBytes is enough of a file to tell its version.
	firstLineBytes = 32
)

// scrollback keeps one file for each terminal. The terminal says what to write, and this says when.
type scrollback struct {
	folder    string
	terminals *manager.Manager
	report    func(problem string, cause error)
	files     sync.Map // terminal id to *historyFile

	enabled, stopped atomic.Bool
	// spared keeps the files although saving is off.
	spared atomic.Bool

	// mu is held across a whole save, so that one history at a time is in memory. Closing a terminal never takes it.
	mu sync.Mutex
}

type historyFile struct {
	soon *soon.Task
	// isForgotten tells a write that is under way to remove what it wrote.
	isForgotten atomic.Bool

	// The scrollback's lock covers the rest.
	savedAt time.Time
	// revision is the terminal's main revision at the last look, and isSettled says that nothing of it remains to be saved for now.
	revision  uint64
	isSettled bool
}

// lookSoon has the terminal looked at within a second, which is so about what a crash loses after a key.
func (f *historyFile) lookSoon() { f.soon.RunIn(soon.UntilBeat(time.Now())) }

func (s *scrollback) path(id string) string { return filepath.Join(s.folder, id) }

func (s *scrollback) file(id string) *historyFile {
	known, ok := s.files.Load(id)
	if !ok {
		known, _ = s.files.LoadOrStore(id, &historyFile{soon: soon.New(func() { s.look(id) })})
	}
	file, _ := known.(*historyFile)
	return file
}

// printed is also for a terminal that has just opened, which may have output that the last daemon did not save.
func (s *scrollback) printed(entry *manager.Entry) { s.file(entry.ID).lookSoon() }

// look saves what is due, and looks again until the main screen is at rest.
func (s *scrollback) look(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, entry := s.find(id)
	if entry == nil {
		return
	}
	revision := entry.Terminal.MainRevision()
	occasion := terminal.AfterKeys
	switch {
	case revision == file.revision && file.isSettled:
		return
	case revision == file.revision:
		occasion = terminal.AtRest
	case time.Since(file.savedAt) >= busyInterval:
		occasion = terminal.WhileBusy
	}
	file.revision, file.isSettled = revision, occasion == terminal.AtRest
	if s.save(entry, file, occasion) == nil && !file.isSettled {
		file.lookSoon()
	}
}

// find returns no entry for a terminal that has closed.
func (s *scrollback) find(id string) (*historyFile, *manager.Entry) {
	file := s.file(id) // first, so that forget finds it if the terminal closes from here on
	entry := s.terminals.ByID(id)
	if entry == nil {
		s.files.Delete(id)
	}
	return file, entry
}

// save needs the lock. After a failure it raises a problem, and tries again later.
func (s *scrollback) save(entry *manager.Entry, file *historyFile, occasion terminal.Occasion) error {
	if !s.enabled.Load() || s.stopped.Load() {
		return nil
	}
	fileBytes, isNewer := inspect(s.path(entry.ID))
	if isNewer {
		return nil
	}
	update := entry.Terminal.UnsavedHistory(fileBytes, occasion)
	if update == nil {
		return nil
	}
	err := s.write(entry.ID, file, update)
	if err != nil {
		err = fmt.Errorf("scrollback cannot be saved in %s: %w", s.folder, innermost(err))
		file.isSettled = false
		file.soon.RunIn(retryDelay)
	} else {
		entry.Terminal.MarkSaved(update)
		file.savedAt = time.Now()
	}
	s.report("save-scrollback", err)
	return err
}

// inspect returns a file's size, or zero, and whether it is from a later Heed and so must not be replaced.
func inspect(path string) (fileBytes int, isNewer bool) {
	file, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	start := make([]byte, firstLineBytes)
	n, _ := file.Read(start)
	end, _ := file.Seek(0, io.SeekEnd)
	return int(end), errors.Is(terminal.CheckHistory(start[:n]), terminal.ErrHistoryNewer)
}

func (s *scrollback) write(id string, file *historyFile, update *terminal.HistoryUpdate) (err error) {
	if update.IsWhole {
		err = store.WriteAtomic(s.path(id), update.Data)
	} else {
		err = appendDurably(s.path(id), update.Data)
	}
	if file.isForgotten.Load() {
		s.remove(id)
		return nil
	}
	return err
}

func appendDurably(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

// innermost drops the file's name from an error, so that one full disk is one problem.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (s *scrollback) load(id string) []byte {
	history, err := os.ReadFile(s.path(id))
	if err == nil {
		err = terminal.CheckHistory(history)
	}
	switch {
	case err == nil:
		return history
	case errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, terminal.ErrHistoryNewer):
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

func (s *scrollback) setSpared(spared bool) { s.spared.Store(spared) }

func (s *scrollback) setEnabled(enabled bool) {
	switch wasEnabled := s.enabled.Swap(enabled); {
	case enabled && !wasEnabled:
		s.rewriteAll()
	case !enabled && !s.spared.Load():
		s.keepOnly(nil)
	}
}

// rewriteAll brings every file up to date now, those that were deleted included.
func (s *scrollback) rewriteAll() {
	_ = s.saveAll() // which has raised the problem
}

// saveAll returns the first failure.
func (s *scrollback) saveAll() (err error) {
	for _, entry := range s.terminals.Entries() {
		err = cmp.Or(err, s.saveNow(entry.ID))
	}
	return err
}

func (s *scrollback) saveNow(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if file, entry := s.find(id); entry != nil {
		return s.save(entry, file, terminal.AtEnd)
	}
	return nil
}

// stop saves everything one last time.
func (s *scrollback) stop() error {
	err := s.saveAll()
	s.mu.Lock() // so that no write is under way
	defer s.mu.Unlock()
	s.leave()
	return err
}

// leave is stop for a planned restart, where the next daemon saves what is left. It does not
// wait for a write that is under way: a file that such a write has changed is written anew.
func (s *scrollback) leave() { s.stopped.Store(true) }

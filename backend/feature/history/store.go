package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/store"
)

const (
	formatVersion = 1
	// A file takes turns until it has this size or age. Turns are deleted a file at a time.
	fileSize = 1 << 20
	fileSpan = 24 * time.Hour
)

// The problems that are raised.
const (
	problemSave    = "save-history"
	problemDelete  = "delete-history"
	problemDamaged = "history-damaged"
	problemNewer   = "history-newer"
	problemMissing = "history-missing"
)

// Limits bound a store. Zero stands for no bound.
type Limits struct {
	Age   time.Duration
	Bytes int64
}

// Store is a folder of files that are only appended to, named NUMBER.vVERSION. It is safe for concurrent use.
//
// Each daemon begins a file of its own, so a line that a kill has torn can only be a file's last.
type Store struct {
	folder string
	report func(problem string, cause error)

	mu     sync.RWMutex
	limits Limits
	// current is the file that takes the next turn, or nil.
	current *currentFile
	// told holds the files whose faults have been reported.
	told map[string]bool
}

type currentFile struct {
	path    string
	size    int64
	begunAt time.Time
	origins map[key]bool
}

// file is one of the folder's.
type file struct {
	path            string
	number, version int
}

// entry is a turn with how to resume it.
type entry struct {
	turn   api.Turn
	origin origin
	// isRevision must be set if the store may have the turn already.
	isRevision bool
}

// NewStore touches no file.
func NewStore(folder string, report func(problem string, cause error)) *Store {
	return &Store{folder: folder, report: report, told: map[string]bool{}}
}

// Add stores new turns that cannot be resumed.
func (s *Store) Add(turns ...api.Turn) error {
	entries := make([]entry, len(turns))
	for i, turn := range turns {
		entries[i].turn = turn
	}
	return s.add(entries)
}

// add returns once the entries are on disk. After a failure, the file is as it was.
func (s *Store) add(entries []entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.prepareFile(); err != nil {
		return err
	}
	current := s.current
	var data []byte
	for _, each := range entries {
		originKey := noOrigin
		if each.origin.Terminal != nil {
			body := encode(each.origin)
			id := keyOf(body)
			if originKey = string(id[:]); !current.origins[id] {
				data, current.origins[id] = appendLine(data, kindOrigin, id, noOrigin, body), true
			}
		}
		kind := byte(kindTurn)
		if each.isRevision {
			kind = kindRevision
		}
		data = appendLine(data, kind, turnKey(each.turn.TerminalID, each.turn.StartedAt), originKey, encode(each.turn))
	}
	if err := store.Append(current.path, data); err != nil {
		// What cannot be undone here is cut off by the next search.
		if s.current = nil; current.size == 0 {
			_ = os.Remove(current.path)
		} else {
			_ = os.Truncate(current.path, current.size)
		}
		return err
	}
	current.size += int64(len(data))
	return nil
}

func (s *Store) prepareFile() error {
	s.noticeDeletion()
	if current := s.current; current != nil && current.size < fileSize && time.Since(current.begunAt) < fileSpan {
		return nil
	}
	s.current = nil
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	files, err := s.list()
	if err != nil {
		return err
	}
	number := 1
	if len(files) > 0 {
		number = files[0].number + 1
	}
	s.prune(files)
	path := filepath.Join(s.folder, fmt.Sprintf("%08d.v%d", number, formatVersion))
	// Without Round, the time of a machine's sleep would not count.
	s.current = &currentFile{path: path, begunAt: time.Now().Round(0), origins: map[key]bool{}}
	return nil
}

func (s *Store) noticeDeletion() {
	if s.current == nil {
		return
	}
	if info, err := os.Stat(s.current.path); err != nil || info.Size() != s.current.size {
		s.current = nil
		s.report(problemMissing, fmt.Errorf("files in %s were deleted or changed, so earlier turns may be gone from the history. New ones are kept", s.folder))
	}
}

// list returns the files of every version, newest first.
func (s *Store) list() ([]file, error) {
	found, err := os.ReadDir(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []file
	for _, each := range found {
		stem, suffix, _ := strings.Cut(each.Name(), ".v")
		number, numberErr := strconv.Atoi(stem)
		version, versionErr := strconv.Atoi(suffix)
		if numberErr == nil && versionErr == nil {
			files = append(files, file{filepath.Join(s.folder, each.Name()), number, version})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(b.number, a.number) })
	return files, nil
}

// prune deletes the files that are past the limits, and returns the rest that this version can read.
func (s *Store) prune(files []file) (kept []file) {
	total := int64(fileSize) // room for the file that is being filled
	var failure error
	for _, each := range files {
		if each.version > formatVersion {
			s.tell(problemNewer, each.path, fmt.Errorf("some of the history in %s is left as it is, and is not searched: it was %w", s.folder, store.ErrNewer))
			continue
		}
		info, err := os.Stat(each.path)
		if err != nil {
			continue
		}
		total += info.Size()
		isOld := s.limits.Age > 0 && time.Since(info.ModTime()) > s.limits.Age
		if !isOld && (s.limits.Bytes == 0 || total <= s.limits.Bytes) {
			kept = append(kept, each)
			continue
		}
		if s.current != nil && s.current.path == each.path {
			s.current = nil
		}
		failure = cmp.Or(failure, os.Remove(each.path))
	}
	s.reportDeleting(failure)
	return kept
}

func (s *Store) reportDeleting(failure error) {
	if failure != nil {
		failure = fmt.Errorf("turns cannot be deleted from the history: %w", failure)
	}
	s.report(problemDelete, failure)
}

// tell reports a file's fault once, so that it stays dismissed through the next search.
func (s *Store) tell(problem, path string, fault error) {
	if !s.told[path] {
		s.told[path] = true
		s.report(problem, fault)
	}
}

func (s *Store) setLimits(limits Limits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limits = limits
}

// kept returns the files to search, newest first, once those past the limits have gone.
func (s *Store) kept() ([]file, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noticeDeletion()
	files, err := s.list()
	if err != nil {
		return nil, fmt.Errorf("the history cannot be read: %w", err)
	}
	return s.prune(files), nil
}

// clear deletes every turn, also those of a newer version.
func (s *Store) clear() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = nil
	clear(s.told)
	files, failure := s.list()
	for _, each := range files {
		failure = cmp.Or(failure, os.Remove(each.path))
	}
	s.reportDeleting(failure)
	if failure == nil {
		for _, problem := range []string{problemDamaged, problemNewer, problemMissing, problemSave} {
			s.report(problem, nil)
		}
	}
	return failure
}

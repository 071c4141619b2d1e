package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// tidyDelay gathers many turns into one sweep. startDelay keeps the first out of the daemon's start,
	// and is also how long a past turn lasts when none is to be kept.
	tidyDelay  = 5 * time.Minute
	startDelay = 3 * time.Second
	// offeredFor is how long a diff that nobody asks about keeps its snapshots.
	offeredFor = time.Hour
	// sweepPatience is how long a sweep waits for a moment in which no snapshot is being taken.
	sweepPatience = 10 * time.Second
)

// limits bound the snapshots of past turns.
type limits struct {
	age   time.Duration
	bytes int64
}

// retention says what to keep, and when to look next.
type retention struct {
	// tidying is held while anything is deleted. It is taken before every other lock.
	tidying sync.Mutex

	mu sync.Mutex
	// limits is nil until Keep has been called.
	limits     *limits
	isRestored bool
	timer      *time.Timer
	// dueAt is zero while the timer is not set.
	dueAt time.Time
}

func (r *retention) current() *limits {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.limits
}

func (r *retention) keepsTurns() bool {
	current := r.current()
	return current == nil || current.age > 0
}

// Restore says that the terminals have come back, so that it is known which snapshots they need.
func (s *Service) Restore() {
	s.retention.mu.Lock()
	s.retention.isRestored = true
	s.retention.mu.Unlock()
	if _, err := os.Stat(s.Folder); err == nil {
		s.tidyIn(startDelay)
	}
}

// Keep bounds the snapshots of past turns. An age of zero keeps only what the open terminals need.
// Until it has been called, nothing is deleted.
func (s *Service) Keep(age time.Duration, bytes int64) {
	s.retention.mu.Lock()
	before := s.retention.limits
	s.retention.limits = &limits{age, bytes}
	s.retention.mu.Unlock()
	if before == nil || *before != (limits{age, bytes}) {
		s.tidyIn(0)
	}
}

// Clear deletes the snapshots of past turns, but for what the open terminals need.
func (s *Service) Clear() error {
	ctx, cancel := within(s.life, sweepPatience)
	defer cancel()
	var err error
	for _, t := range s.allTerminals() {
		err = cmp.Or(err, s.awaitClosed(ctx, t.entry.ID))
	}
	s.retention.tidying.Lock()
	defer s.retention.tidying.Unlock()
	s.diffs.forgetUnusedSince(time.Now())
	_, sweepErr := s.dropAndSweep(s.turnFiles(), time.Now(), true)
	if err = cmp.Or(sweepErr, err); err != nil {
		return refuse(fmt.Errorf("not all snapshots could be deleted: %w", err))
	}
	return nil
}

func (s *Service) tidySoon() {
	if s.retention.keepsTurns() {
		s.tidyIn(tidyDelay)
	} else {
		s.tidyIn(startDelay)
	}
}

// tidyIn asks for a tidy after delay, unless one is due sooner.
func (s *Service) tidyIn(delay time.Duration) {
	r := &s.retention
	r.mu.Lock()
	defer r.mu.Unlock()
	dueAt := time.Now().Add(delay)
	if r.limits == nil || !r.isRestored || !r.dueAt.IsZero() && r.dueAt.Before(dueAt) {
		return
	}
	if r.dueAt = dueAt; r.timer == nil {
		r.timer = time.AfterFunc(delay, func() { s.spawn(s.tidy) })
	} else {
		r.timer.Reset(delay)
	}
}

// tidy deletes the turns that are too old, and then the oldest until the rest fit.
func (s *Service) tidy() {
	s.retention.tidying.Lock()
	defer s.retention.tidying.Unlock()
	s.retention.mu.Lock()
	keep := *s.retention.limits
	s.retention.dueAt = time.Time{}
	s.retention.mu.Unlock()

	s.diffs.forgetUnusedSince(time.Now().Add(-max(min(keep.age, offeredFor), loadedFor)))
	oldest := time.Now().Add(-keep.age)
	files := s.turnFiles()
	count, _ := slices.BinarySearchFunc(files, oldest, func(file turnFile, moment time.Time) int { return file.startedAt.Compare(moment) })
	for {
		size, err := s.dropAndSweep(files[:count], oldest, false)
		if files = files[count:]; errors.Is(err, errBusy) {
			s.tidyIn(tidyDelay)
			return
		}
		if s.Report("tidy-review", err); err != nil || size <= keep.bytes || len(files) == 0 {
			break
		}
		// Turns share content, so what one frees is known only afterwards. This aims at half of the excess.
		count = max(1, int(float64(len(files))*float64(size-keep.bytes)/float64(size)/2))
	}
	if len(files) > 0 {
		s.tidyIn(max(tidyDelay, files[0].startedAt.Sub(oldest)))
	}
	if len(s.diffs.trees()) > 0 {
		s.tidyIn(max(min(keep.age, offeredFor), loadedFor))
	}
}

// dropAndSweep deletes some turns, the records of terminals that have not come back since a moment,
// and then every object that nothing needs. It returns the size of what is left.
func (s *Service) dropAndSweep(turns []turnFile, moment time.Time, isThorough bool) (size int64, err error) {
	for _, file := range turns {
		err = errors.Join(err, remove(file.path))
	}
	for _, name := range namesIn(s.terminalsFolder()) {
		path := filepath.Join(s.terminalsFolder(), name)
		id, isRecord := strings.CutSuffix(name, ".json")
		if info, statErr := os.Stat(path); statErr == nil && isRecord && info.ModTime().Before(moment) && s.Terminals.ByID(id) == nil {
			err = errors.Join(err, remove(path))
		}
	}
	for _, r := range s.storedRepositories() {
		left, sweepErr := s.sweep(r, isThorough)
		size, err = size+left, errors.Join(err, sweepErr)
	}
	return size, err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

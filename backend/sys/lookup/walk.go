package lookup

import (
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

const (
	// maxSteps and maxQuestions bound the threads that dead mounts can hold.
	maxSteps     = 32
	maxQuestions = 16
	// maxLinks is the kernel's limit.
	maxLinks = 40
)

// There is one set of turns for the whole program, since its threads are what they ration.
var steps, questions = newTurns(maxSteps), newTurns(maxQuestions)

// wait is how long one caller waits.
type wait struct {
	patience time.Duration
	// over is closed when the caller has stopped waiting.
	over chan struct{}
}

// within runs work on another goroutine, and gives up on it after patience. A panic there is the caller's.
func within[T any](patience time.Duration, work func(wait) (T, error)) (T, error) {
	var found, none T
	var err error
	var cause any
	w := wait{patience: patience, over: make(chan struct{})}
	defer close(w.over)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause = recover(); cause != nil {
				log.Printf("a look at a folder panicked: %v\n%s", cause, debug.Stack())
			}
		}()
		found, err = work(w)
	}()
	select {
	case <-done:
	case <-time.After(patience):
		return none, ErrHangs
	}
	if cause != nil {
		panic(cause)
	}
	return found, err
}

// walkTo goes down to a path, through its links, for as far as it exists. It returns the last step's real path.
func (w wait) walkTo(path string) (place string, err error) {
	if !filepath.IsAbs(path) {
		return path, nil
	}
	place = "/"
	for rest, links := path, 0; rest != "" && links < maxLinks; {
		var name, target string
		if name, rest, _ = strings.Cut(rest, "/"); name == "" {
			continue
		}
		place = filepath.Join(place, name)
		var missing error
		if err := steps.run(place, w, func() { target, missing = linkTarget(place) }); err != nil || missing != nil {
			return place, err
		}
		if target != "" {
			links++
			rest = target + "/" + rest
			if place = filepath.Dir(place); filepath.IsAbs(target) {
				place = "/"
			}
		}
	}
	return place, nil
}

// linkTarget is empty for what is no link.
func linkTarget(path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&os.ModeSymlink == 0 {
		return "", err
	}
	return os.Readlink(path)
}

// turns runs one call at a time for each key, and only so many in all.
type turns struct {
	limit int

	mu      sync.Mutex
	running map[string]*turn
}

type turn struct {
	since time.Time
	done  chan struct{}
}

func newTurns(limit int) *turns { return &turns{limit: limit, running: map[string]*turn{}} }

// run waits for its turn, and then calls f. It gives up at once behind a call that is older than its own patience.
func (t *turns) run(key string, w wait, f func()) error {
	for {
		current, isOwn := t.take(key)
		if isOwn {
			defer t.end(key, current)
			f()
			return nil
		}
		select {
		case <-current.done:
		case <-time.After(time.Until(current.since.Add(w.patience))):
			return ErrHangs
		case <-w.over:
			return ErrHangs
		}
	}
}

// take starts a turn, or else returns the one to wait for: the key's or, at the limit, the newest.
func (t *turns) take(key string) (current *turn, isOwn bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if current = t.running[key]; current != nil {
		return current, false
	}
	if len(t.running) < t.limit {
		t.running[key] = &turn{since: time.Now(), done: make(chan struct{})}
		return t.running[key], true
	}
	for _, other := range t.running {
		if current == nil || other.since.After(current.since) {
			current = other
		}
	}
	return current, false
}

func (t *turns) end(key string, own *turn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.running, key)
	close(own.done)
}

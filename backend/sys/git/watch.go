package git

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"heed/backend/sys/guard"
	"heed/backend/sys/lookup"
	"heed/backend/sys/soon"
)

const (
	// settleTime lets the several steps of one git command pass.
	settleTime = 30 * time.Millisecond
	// retryTime spaces the looks while a folder hangs, since no event tells of its return.
	retryTime = 5 * time.Second
	// anyName ends a telltale that stands for everything in its folder. No branch can be named so.
	anyName = "*"
)

// Watcher follows the branches of some folders through the system's file events. It holds no resources
// until it has a folder. It reads them on a goroutine of its own, and one that hangs keeps its last branch.
type Watcher struct {
	git *Git
	// report gets each folder's branch, and why some folder cannot be watched.
	report func(branches map[string]string, fault error)
	guard  *guard.Guard
	// Also, if set before the first Watch, names more paths of a folder whose change leads to a report.
	Also  func(folder string) []string
	retry *soon.Task

	// looking is held for a whole look, and is taken before mu.
	looking  sync.Mutex
	events   *fsnotify.Watcher
	branches map[string]string

	mu     sync.Mutex
	closed bool
	list   func() []string
	// nextLook is nil unless a look is due, and is closed when that has reported.
	nextLook chan struct{}
	// telltales are the paths whose change may change a branch.
	telltales map[string]bool
}

// NewWatcher returns a watcher that calls report, in order, whenever a branch may have changed. Report must not call back.
func (g *Git) NewWatcher(report func(branches map[string]string, fault error), guard *guard.Guard) *Watcher {
	w := &Watcher{git: g, report: report, guard: guard}
	w.retry = soon.New(func() { w.lookSoon() })
	return w
}

// Watch replaces the folders with those that list gives. The channel is closed once their branches have been reported.
func (w *Watcher) Watch(list func() []string) <-chan struct{} {
	w.locked(func() { w.list = list })
	return w.lookSoon()
}

// Close ends the reports. It waits for no folder.
func (w *Watcher) Close() {
	w.locked(func() { w.closed = true })
	w.lookSoon()
}

func (w *Watcher) locked(use func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	use()
}

func (w *Watcher) lookSoon() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.nextLook == nil {
		w.nextLook = make(chan struct{})
		go w.takeLook(w.nextLook)
	}
	return w.nextLook
}

func (w *Watcher) takeLook(done chan struct{}) {
	defer close(done)
	w.looking.Lock()
	defer w.looking.Unlock()
	w.mu.Lock()
	w.nextLook = nil
	list, closed := w.list, w.closed
	w.mu.Unlock()
	if closed {
		w.dropWatches()
		return
	}
	w.guard.RunOrReset(func() { w.look(list()) }, func() {
		w.dropWatches()
		w.retry.RunIn(retryTime)
	})
}

func (w *Watcher) dropWatches() {
	if w.events != nil {
		_ = w.events.Close()
		w.events = nil
	}
}

// look reads the branches only once the watches stand, so that no change falls between the two.
func (w *Watcher) look(folders []string) {
	var fault error
	for wanted := w.telltalesOf(folders); ; {
		followed := wanted
		w.locked(func() { w.telltales = followed })
		fault = w.follow(followed)
		if wanted = w.telltalesOf(folders); maps.Equal(wanted, followed) {
			break
		}
	}
	branches := map[string]string{}
	for _, folder := range folders {
		branch, err := lookup.Ask("branch", folder, lookup.Patience, w.git.Branch)
		if err != nil {
			branch = w.branches[folder]
			w.retry.RunIn(retryTime)
		}
		branches[folder] = branch
	}
	w.branches = branches
	w.locked(func() {
		if !w.closed {
			w.report(branches, fault)
		}
	})
}

// follow watches the folders that hold the telltales, since git replaces its files by renaming.
func (w *Watcher) follow(telltales map[string]bool) (fault error) {
	if w.events == nil {
		if len(telltales) == 0 {
			return nil
		}
		events, err := fsnotify.NewWatcher()
		if err != nil {
			return fmt.Errorf("git branches may be out of date, since files cannot be watched: %w", err)
		}
		w.events = events
		go w.guard.Run(func() { w.listen(events) })
	}
	parents := map[string]bool{}
	for path := range telltales {
		parents[filepath.Dir(path)] = true
	}
	for _, watched := range w.events.WatchList() {
		if !parents[watched] {
			_ = w.events.Remove(watched)
		}
	}
	for parent := range parents {
		if err := w.events.Add(parent); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			fault = fmt.Errorf("git branches may be out of date, since %s cannot be watched: %w", parent, err)
		}
	}
	return fault
}

func (w *Watcher) telltalesOf(folders []string) map[string]bool {
	paths := map[string]bool{}
	for _, folder := range folders {
		found, err := lookup.Ask("telltales", folder, lookup.Patience, w.allTelltalesIn)
		if err != nil {
			w.retry.RunIn(retryTime)
		}
		for _, path := range found {
			paths[path] = true
		}
	}
	return paths
}

func (w *Watcher) allTelltalesIn(folder string) []string {
	paths := telltalesIn(folder)
	if w.Also != nil {
		for _, path := range w.Also(folder) {
			paths = append(paths, firstMissing(path))
		}
	}
	return paths
}

func telltalesIn(folder string) (paths []string) {
	checkout, found := Locate(folder)
	if found {
		paths = append(paths, filepath.Join(checkout.GitDir, "HEAD"))
		if exists(checkout.tableList()) {
			paths = append(paths, checkout.tableList())
		}
	}
	if checkout.Root != folder {
		paths = append(paths, firstMissing(filepath.Join(folder, ".git", "HEAD")))
	}
	return paths
}

// firstMissing is the next step on the way to path: the one whose parent exists.
func firstMissing(path string) string {
	for !exists(filepath.Dir(path)) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

func (w *Watcher) listen(events *fsnotify.Watcher) {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			if settled == nil && w.concerns(event.Name) {
				settled = time.After(settleTime)
			}
		case _, open := <-events.Errors:
			if !open {
				return
			}
			settled = time.After(settleTime) // events were lost
		case <-settled:
			settled = nil
			w.lookSoon()
		}
	}
}

// concerns picks the telltales, and the watched folders themselves, which may have been moved or deleted.
func (w *Watcher) concerns(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.telltales[filepath.Join(filepath.Dir(path), anyName)] {
		return true
	}
	for telltale := range w.telltales {
		if path == telltale || path == filepath.Dir(telltale) {
			return true
		}
	}
	return false
}

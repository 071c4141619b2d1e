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
)

// settleTime lets the several steps of one git command pass.
const settleTime = 30 * time.Millisecond

// Watcher follows the branches of some folders through the system's file
// events. It holds no resources until it has a folder.
type Watcher struct {
	git *Git
	// report gets each folder's branch, and why some folder cannot be watched.
	report func(branches map[string]string, fault error)

	mu      sync.Mutex
	closed  bool
	folders []string
	events  *fsnotify.Watcher
	// telltales are the paths whose change may change a branch.
	telltales map[string]bool
}

// NewWatcher returns a watcher that calls report, in order, whenever a branch may have changed. Report must not call back.
func (g *Git) NewWatcher(report func(branches map[string]string, fault error)) *Watcher {
	return &Watcher{git: g, report: report}
}

// Watch replaces the folders with those that list gives, and reports before it returns.
func (w *Watcher) Watch(list func() []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders = list()
	w.look()
}

// Close ends the reports.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.events != nil {
		_ = w.events.Close()
	}
}

// look reads the branches only once the watches stand, so that no change falls between the two.
func (w *Watcher) look() {
	if w.closed {
		return
	}
	var fault error
	for wanted := telltalesOf(w.folders); ; {
		w.telltales, fault = wanted, w.follow(wanted)
		if wanted = telltalesOf(w.folders); maps.Equal(wanted, w.telltales) {
			break
		}
	}
	branches := map[string]string{}
	for _, folder := range w.folders {
		branches[folder] = w.git.Branch(folder)
	}
	w.report(branches, fault)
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
		go w.listen(events)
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

func telltalesOf(folders []string) map[string]bool {
	paths := map[string]bool{}
	for _, folder := range folders {
		checkout, found := Locate(folder)
		if found {
			paths[filepath.Join(checkout.GitDir, "HEAD")] = true
			if exists(checkout.tableList()) {
				paths[checkout.tableList()] = true
			}
		}
		if checkout.Root != folder {
			paths[firstMissing(filepath.Join(folder, ".git", "HEAD"))] = true
		}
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
			w.mu.Lock()
			w.look()
			w.mu.Unlock()
		}
	}
}

// concerns picks the telltales, and the watched folders themselves, which may have been moved or deleted.
func (w *Watcher) concerns(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for telltale := range w.telltales {
		if path == telltale || path == filepath.Dir(telltale) {
			return true
		}
	}
	return false
}

package config

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"heed/backend/store"
)

const (
	// settleTime lets the several steps of one save pass.
	settleTime = 50 * time.Millisecond
	// vanishedTime is longer, since a file that is missing or empty is most
	// likely in the middle of a save, and reading it would reset every setting.
	vanishedTime = time.Second
)

// watcher watches folders and not the file, which editors replace by renaming.
type watcher struct {
	path    string
	folders *fsnotify.Watcher
	stopped chan struct{}
}

func newWatcher(path string) (*watcher, error) {
	folders, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{path: path, folders: folders, stopped: make(chan struct{})}
	if err := w.follow(); err != nil {
		return nil, errors.Join(err, folders.Close())
	}
	return w, nil
}

// follow watches the file's folder and, if the file is a link, the folder that it leads to now.
func (w *watcher) follow() error {
	_ = w.folders.Add(filepath.Dir(store.Resolve(w.path)))
	return w.folders.Add(filepath.Dir(w.path))
}

func (w *watcher) run(reload func()) {
	defer close(w.stopped)
	var settled, stillVanished <-chan time.Time
	for {
		select {
		case event, open := <-w.folders.Events:
			if !open {
				return
			}
			if w.concerns(event.Name) {
				settled, stillVanished = time.After(settleTime), nil
			}
		case _, open := <-w.folders.Errors:
			if !open {
				return
			}
			settled = time.After(settleTime) // Events were lost.
		case <-settled:
			if info, err := os.Stat(w.path); err != nil || info.Size() == 0 {
				stillVanished = time.After(vanishedTime)
				continue
			}
			_ = w.follow()
			reload()
		case <-stillVanished:
			_ = w.follow()
			reload()
		}
	}
}

func (w *watcher) concerns(path string) bool {
	name := filepath.Base(path)
	return name == filepath.Base(w.path) || name == filepath.Base(store.Resolve(w.path))
}

func (w *watcher) close() {
	_ = w.folders.Close()
	<-w.stopped
}

package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"heed/backend/sys/store"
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
	if err := w.follow(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, folders.Close())
	}
	return w, nil
}

// follow watches the file's folder and, if the file is a link, the folder that it leads to now.
func (w *watcher) follow() error {
	w.followParent()
	targetErr := w.folders.Add(filepath.Dir(store.Resolve(w.path)))
	if err := w.folders.Add(filepath.Dir(w.path)); err != nil {
		return err
	}
	if errors.Is(targetErr, fs.ErrNotExist) {
		return targetErr
	}
	return nil
}

// followParent watches the folder above the file's for as long as the file is missing. The removal of the
// file's folder shows only there while anything in it is open, as the daemon's lock and socket may be.
func (w *watcher) followParent() {
	parent := filepath.Dir(filepath.Dir(w.path))
	if _, err := os.Lstat(w.path); err != nil {
		_ = w.folders.Add(parent)
	} else {
		_ = w.folders.Remove(parent) // follow adds it again if the file is a link into it
	}
}

// retry follows the file again. While one of its folders is missing no event tells of its return, so it asks for another look.
func (w *watcher) retry() <-chan time.Time {
	if errors.Is(w.follow(), fs.ErrNotExist) {
		return time.After(vanishedTime)
	}
	return nil
}

func (w *watcher) run(reload func()) {
	defer close(w.stopped)
	var settled <-chan time.Time
	stillVanished := w.retry()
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
			stillVanished = w.retry()
			reload()
		}
	}
}

func (w *watcher) concerns(path string) bool {
	for _, file := range []string{w.path, store.Resolve(w.path)} {
		if filepath.Base(path) == filepath.Base(file) || path == filepath.Dir(file) {
			return true
		}
	}
	return false
}

func (w *watcher) close() {
	_ = w.folders.Close()
	<-w.stopped
}

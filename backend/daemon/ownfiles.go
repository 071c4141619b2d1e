package daemon

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"heed/backend/sys/soon"
	"heed/backend/sys/store"
)

const (
	// mendDelay lets a cleaner finish, and is too short for a second Heed to start in the same place.
	mendDelay      = 20 * time.Millisecond
	mendRetryDelay = 5 * time.Second
	filesProblem   = "own-files"
)

// linkCLI returns the path by which terminals call heed. It is a link that each daemon
// points at its own build, so the path outlasts a restart to a build in another folder.
func linkCLI(paths store.Paths, program string) string {
	path := cliLink(paths)
	if strings.ContainsRune(path, filepath.ListSeparator) { // its folder goes on PATH
		return program
	}
	if target, _ := os.Readlink(path); target == program {
		return path
	}
	draft := path + ".next"
	_ = os.Remove(draft)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(program, draft), os.Rename(draft, path)); err != nil {
		log.Printf("terminals will call %s itself: %v", program, err)
		return program
	}
	return path
}

func cliLink(paths store.Paths) string { return filepath.Join(paths.State, "bin", "heed") }

// ownFiles puts back the daemon's files when they are deleted under it, as by a cleaner of temporary files.
type ownFiles struct {
	server *server
	task   *soon.Task

	mu      sync.Mutex
	watcher *fsnotify.Watcher
	stopped bool
}

// watchOwnFiles starts to collect deletions for follow. It does nothing where the system has no watch to spare.
func (s *server) watchOwnFiles() *ownFiles {
	f := &ownFiles{server: s}
	f.task = soon.New(f.mend)
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		log.Printf("deleted files will not be noticed: %v", err)
		return f
	}
	f.watcher = watcher
	f.watch()
	return f
}

// follow acts on deletions until stop. The daemon must serve already, since a mend replaces its listeners.
func (f *ownFiles) follow() {
	// No event tells of what was deleted before the watch began.
	if paths := f.server.paths; isMissing(paths.Socket) || isMissing(paths.Lock) {
		f.task.RunIn(mendDelay)
	}
	for f.watcher != nil {
		select {
		case event, open := <-f.watcher.Events:
			if !open {
				return
			}
			if event.Has(fsnotify.Remove|fsnotify.Rename) && f.isLasting(event.Name) {
				f.task.RunIn(mendDelay)
			}
		case err, open := <-f.watcher.Errors:
			if !open {
				return
			}
			log.Printf("deleted files may have gone unnoticed: %v", err)
			f.task.RunIn(mendDelay)
		}
	}
}

func (f *ownFiles) watch() {
	if f.watcher == nil {
		return
	}
	paths := f.server.paths
	for _, folder := range []string{paths.State, filepath.Dir(paths.Socket), filepath.Dir(cliLink(paths))} {
		_ = f.watcher.Add(folder)
	}
}

// isLasting leaves out what the daemon itself removes, such as drafts.
func (f *ownFiles) isLasting(path string) bool {
	paths := f.server.paths
	name := filepath.Base(path)
	if filepath.Ext(name) == ".json" {
		return isMissing(path) // macOS reports a file that a save has replaced as removed
	}
	return slices.Contains([]string{paths.State, paths.Socket, paths.Lock, cliLink(paths)}, path) ||
		slices.Contains([]string{"bin", "scrollback", "messages"}, name)
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

func (f *ownFiles) mend() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stopped {
		return
	}
	s := f.server
	listeners, err := s.holder.Mend()
	if err != nil { // the files may be another Heed's by now
		s.problems.set(filesProblem, fmt.Errorf("files in %s were deleted, and cannot be made again: %w", s.paths.State, err))
		f.task.RunIn(mendRetryDelay)
		return
	}
	s.listening.serve(listeners)
	linkCLI(s.paths, s.holder.Program)
	f.watch()
	s.problems.set(filesProblem, s.rewriteFiles())
}

// stop closes the watch in the background. That takes the kernel several milliseconds, which would otherwise delay the exit.
func (f *ownFiles) stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = true
	if f.watcher != nil {
		go f.watcher.Close()
	}
}

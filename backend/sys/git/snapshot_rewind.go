package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Rewind turns a snapshot that was taken after a moment into one of that moment. Each path that may have
// changed since then is put back as an earlier snapshot has it, or failing that as it was committed.
// So no later edit is in the result, and an earlier one is missing only from a file that was edited again.
func (s *Snapshotter) Rewind(g *Git, late, earlier Snapshot, moment time.Time) (Snapshot, error) {
	git := s.git(g, s.amendPath())
	var files []FileDiff
	var err error
	if earlier.Tree != "" {
		files, err = git.listChanges(earlier.Tree, late.Tree)
	}
	if earlier.Tree == "" || IsLost(err) {
		earlier.Head = g.headAt(s.Checkout, moment, late.Head)
		files, err = git.listChanges(cmp.Or(earlier.Head, EmptyTree(late.Tree)), late.Tree)
	}
	if err != nil {
		return Snapshot{}, err
	}
	var entries []string
	for _, file := range changedSince(s.Checkout.Root, files, moment) {
		entries = append(entries, file.OldMode+" "+file.OldID+"\t"+file.Path)
	}
	if len(entries) == 0 {
		return late, nil
	}
	late.Head = earlier.Head
	late.Tree, err = s.amend(g, late.Tree, entries)
	return late, err
}

// amendPath is an index that exists only while a tree is amended. So a git that needs none has none to read.
func (s *Snapshotter) amendPath() string { return filepath.Join(s.Scratch, "amend-index") }

// amend gives a tree with some entries put in, each as "MODE ID\tPATH".
func (s *Snapshotter) amend(g *Git, tree string, entries []string) (string, error) {
	if len(entries) == 0 {
		return tree, nil
	}
	defer os.Remove(s.amendPath())
	git := s.git(g, s.amendPath())
	if _, err := git.output("read-tree", tree); err != nil {
		return "", err
	}
	if err := git.updateIndex(entries, "--index-info"); err != nil {
		return "", err
	}
	return git.run("write-tree", "--missing-ok")
}

// changedSince picks the files whose change may have come at or after a moment.
func changedSince(root string, files []FileDiff, moment time.Time) (recent []FileDiff) {
	var older []FileDiff
	deleted := map[string]bool{}
	for _, file := range files {
		if !isSince(lastTouched(root, file), moment) {
			older = append(older, file)
			continue
		}
		recent = append(recent, file)
		if file.NewMode == modeAbsent {
			deleted[file.OldID] = true
		}
	}
	// Moving a folder leaves the times of its files as they were. It changes the folder's ctime and not its mtime.
	for _, file := range older {
		for folder := filepath.Dir(file.Path); folder != "."; folder = filepath.Dir(folder) {
			stamp := nearestStamp(filepath.Join(root, folder))
			if isSince(stamp.changed, moment) && (stamp.changed != stamp.modified || deleted[file.NewID]) {
				recent = append(recent, file)
				break
			}
		}
	}
	return recent
}

func lastTouched(root string, file FileDiff) int64 {
	path := filepath.Join(root, file.Path)
	if file.NewMode == modeGitlink && !strings.HasPrefix(file.NewID, skipMark) {
		path = gitDirOf(path) // where a submodule's commit or checkout leaves its trace
	}
	return nearestStamp(path).changed
}

// nearestStamp is a path's own or, if it is gone, that of the nearest folder above it that is not.
func nearestStamp(path string) stamp {
	var stat unix.Stat_t
	for unix.Lstat(path, &stat) != nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return stampOf(&stat)
}

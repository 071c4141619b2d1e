package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// keptFolders, in the repository's git folder, holds the versions of files that undoing a merge would have lost.
	keptFolders = "heed-kept"
	// maxNamed is how many files a note names.
	maxNamed = 5
)

// keepDisplaced copies files that are about to be replaced, since an edit by hand looks like a hook's.
func (a *attempt) keepDisplaced(root string, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool {
		info := lstatIn(root, name)
		return info == nil || info.IsDir()
	})
	for _, name := range names {
		if err := a.keep(filepath.Join(root, name), root, name); err != nil {
			return err
		}
	}
	if len(names) > 0 {
		a.note("A hook or someone else changed %s in %s meanwhile. That is undone, and the changed version is kept in %s.", someNames(names), root, a.keptFolder)
	}
	return nil
}

// keepEarlier saves the copies of files that are not put back.
func (a *attempt) keepEarlier(files backup, indexes []int) error {
	if len(indexes) == 0 {
		return nil
	}
	var where string
	for _, i := range indexes {
		if files.Entries[i].hasCopy() {
			if err := a.keep(files.copy(i), string(files.Root), string(files.Entries[i].Path)); err != nil {
				return err
			}
			where = " The version from before is kept in " + a.keptFolder + "."
		}
	}
	a.note("A hook or someone else changed %s in %s meanwhile. Heed has left that.%s", someNames(files.names(indexes)), files.Root, where)
	return nil
}

func (a *attempt) keep(file, root, name string) (err error) {
	if a.keptFolder == "" {
		parent := filepath.Join(a.repository, keptFolders)
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return err
		}
		if a.keptFolder, err = os.MkdirTemp(parent, time.Now().Format("2006-01-02-")); err != nil {
			return err
		}
	}
	side := "worktree"
	if a.Target != nil && root == a.Target.root() {
		side = "target"
	}
	kept := filepath.Join(a.keptFolder, side, name)
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return err
	}
	return copyFile(file, kept)
}

func someNames(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return strings.Join(names, ", ")
}

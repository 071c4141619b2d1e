package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// draftSuffix keeps a draft out of any "*.json" or "*.js" that an agent loads.
	draftSuffix = ".heed-draft"
	// abandonedAfter is far longer than any write takes.
	abandonedAfter = time.Minute
)

// WriteAtomic replaces path with an owner-only file, creating its folder if
// needed. After a crash or an error, path holds all of the old data or all of the new.
func WriteAtomic(path string, data []byte) error {
	return replace(path, data, nil, func() error { return nil })
}

// Append adds to an owner-only file, which it creates if needed, and returns once the data is on disk.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, ownerOnlyFile)
	if err != nil {
		return failure("write", path, err)
	}
	defer file.Close()
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err != nil {
		return failure("write", path, err)
	}
	if end, _ := file.Seek(0, io.SeekCurrent); end == int64(len(data)) { // it is new
		syncFolder(filepath.Dir(path))
	}
	return nil
}

// replace writes a draft beside path, and renames it into place if lastCheck
// agrees. The file takes the mode and owner of like, or is owner-only.
func replace(path string, data []byte, like fs.FileInfo, lastCheck func() error) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, ownerOnlyFolder); err != nil {
		return failure("write", path, err)
	}
	draft, err := os.CreateTemp(folder, ".*"+draftSuffix)
	if err != nil {
		return failure("write", path, err)
	}
	err = errors.Join(fill(draft, data, like), draft.Close())
	if err == nil {
		err = lastCheck()
	}
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return failure("write", path, err)
	}
	syncFolder(folder)
	return nil
}

func fill(draft *os.File, data []byte, like fs.FileInfo) error {
	mode := ownerOnlyFile
	if like != nil {
		mode = like.Mode().Perm()
		if stat, ok := like.Sys().(*syscall.Stat_t); ok {
			// Only root can give a file away; for anyone else it is theirs already.
			_ = draft.Chown(int(stat.Uid), int(stat.Gid))
		}
	}
	if err := draft.Chmod(mode); err != nil {
		return err
	}
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.Sync()
}

// syncFolder makes a rename durable, on the file systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// failure names the file that the user knows, not the draft.
func failure(verb, path string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

func removeAbandonedDrafts(folder string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, draftSuffix) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = os.Remove(path)
			}
		}
		return nil
	})
}

package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	// MaxUserFile is far above any real settings file, and bounds the memory that parsing takes.
	MaxUserFile = 16 << 20
	// editAttempts is how often another program's save makes an edit start again.
	editAttempts = 5
	// maxLinks is Linux's own limit on a chain of symbolic links.
	maxLinks = 40

	ownerWrite fs.FileMode = 0o200
)

var errChanged = errors.New("another program keeps changing it")

// Content is what a file holds, or that there is no file.
type Content struct {
	Data   []byte
	Exists bool
}

// Equal reports whether two contents are the same.
func (c Content) Equal(other Content) bool {
	return c.Exists == other.Exists && bytes.Equal(c.Data, other.Data)
}

// ReadUserFile reads a file that the user keeps. A missing one is no error.
func ReadUserFile(path string) (Content, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return Content{}, nil
	}
	if err != nil {
		return Content{}, failure("read", path, err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		return Content{}, fmt.Errorf("cannot read %s: it is not a regular file", path)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxUserFile+1))
	if err != nil {
		return Content{}, failure("read", path, err)
	}
	if len(data) > MaxUserFile {
		return Content{}, fmt.Errorf("cannot read %s: it is larger than %d MiB", path, MaxUserFile>>20)
	}
	return Content{Data: data, Exists: true}, nil
}

// EditUserFile creates, rewrites or removes a file that the user keeps:
// atomically, through symbolic links, with its mode, and only if change returns
// something new. If another program saves the file meanwhile, change runs again.
func EditUserFile(path string, change func(Content) (Content, error)) (err error) {
	for range editAttempts {
		if err = editOnce(path, change); !errors.Is(err, errChanged) {
			break
		}
	}
	return err
}

func editOnce(path string, change func(Content) (Content, error)) error {
	before, err := ReadUserFile(path)
	if err != nil {
		return err
	}
	after, err := change(before)
	if err != nil || after.Equal(before) {
		return err
	}
	target := Resolve(path)
	like, err := os.Stat(target)
	if err == nil && like.Mode()&ownerWrite == 0 {
		return fmt.Errorf("cannot write %s: it is read-only (chmod u+w allows it)", path)
	}
	unchanged := func() error {
		now, err := ReadUserFile(path)
		if err == nil && (!now.Equal(before) || Resolve(path) != target) {
			return errChanged
		}
		return err
	}
	if after.Exists {
		return replace(target, after.Data, like, unchanged)
	}
	if err = unchanged(); err == nil {
		err = os.Remove(target)
	}
	if err != nil {
		return failure("remove", path, err)
	}
	return nil
}

// Resolve follows symbolic links to where a write to path would land, whether or not a file is there yet.
func Resolve(path string) string {
	for range maxLinks {
		// Split, unlike Dir, leaves a ".." for EvalSymlinks to follow.
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			path = filepath.Join(resolved, name)
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Dir(path) + "/" + next
		}
		path = next
	}
	return path
}

package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// ErrNewer marks a file that a later version of Heed wrote.
var ErrNewer = errors.New("written by a newer version of Heed")

// File is one value, stored as {"version": N, "data": …}. It is safe for concurrent use.
type File[T any] struct {
	path    string
	version int

	mu sync.Mutex
	// replaceable is set once what is on disk is known to be safe to overwrite.
	replaceable bool
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// NewFile describes a file in the given version of its format, from 1 up.
// Earlier versions are read as this one, so T must still decode them.
func NewFile[T any](path string, version int) *File[T] {
	return &File[T]{path: path, version: version}
}

// Load reads the value; a missing file gives the zero value. A damaged file is
// set aside, and the error says where. A file that is unreadable or from a
// newer version stays as it is, and Save refuses for as long as it does.
func (f *File[T]) Load() (T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.load()
}

// Save replaces the stored value atomically.
func (f *File[T]) Save(value T) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.replaceable {
		if _, err := f.load(); !f.replaceable {
			return err
		}
	}
	data, err := json.MarshalIndent(envelope[T]{Version: f.version, Data: value}, "", "  ")
	if err != nil {
		return failure("encode", f.path, err)
	}
	return WriteAtomic(f.path, append(data, '\n'))
}

func (f *File[T]) load() (T, error) {
	var none T
	f.replaceable = false
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		f.replaceable = true
		return none, nil
	}
	if err != nil {
		return none, failure("read", f.path, err)
	}
	value, cause := f.decode(data)
	if cause == nil {
		f.replaceable = true
		return value, nil
	}
	if errors.Is(cause, ErrNewer) {
		return none, cause
	}
	aside, err := SetAside(f.path)
	if err != nil {
		return none, fmt.Errorf("%s is damaged (%w): %w", f.path, cause, err)
	}
	f.replaceable = true
	return none, fmt.Errorf("%s was damaged (%w), and has been set aside as %s", f.path, cause, aside)
}

func (f *File[T]) decode(data []byte) (value T, err error) {
	var stored envelope[json.RawMessage]
	if err := json.Unmarshal(data, &stored); err != nil {
		return value, err
	}
	if stored.Version > f.version {
		return value, fmt.Errorf("%s was %w (format %d; this one reads up to %d) and is left untouched: update Heed, or move the file away",
			f.path, ErrNewer, stored.Version, f.version)
	}
	if stored.Version < 1 || stored.Data == nil {
		return value, errors.New("its version or data is missing")
	}
	err = json.Unmarshal(stored.Data, &value)
	return value, err
}

// SetAside renames a damaged file to a name that no other file has, and returns that path.
func SetAside(path string) (string, error) {
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.damaged-%d", filepath.Clean(path), n)
		if _, err := os.Lstat(aside); err == nil {
			continue
		}
		if err := os.Rename(path, aside); err != nil {
			return "", failure("set aside", path, err)
		}
		return aside, nil
	}
}

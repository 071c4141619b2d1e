package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// reader reads a store's files into one buffer. A fault in a file is reported, and costs no other.
type reader struct {
	store  *Store
	buffer bytes.Buffer
	lines  []line
}

// read returns a file's whole lines, which are valid until the next call.
func (r *reader) read(path string) []line {
	if err := r.fill(path); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			r.store.tellFault(path, fmt.Errorf("some of the history is not searched: %w", err))
		}
		return nil
	}
	data := r.buffer.Bytes()
	if whole := bytes.LastIndexByte(data, '\n') + 1; whole < len(data) {
		r.store.tellFault(path, fmt.Errorf("the last turn in %s was only partly written, as after a power cut, and is lost. The others are kept", path))
		cutTo(path, whole)
	}
	var isDamaged bool
	if r.lines, isDamaged = cutLines(r.lines[:0], data); isDamaged {
		r.store.tellDamage(path)
	}
	return r.lines
}

// fill waits for a write that is under way, which would look like a torn line.
func (r *reader) fill(path string) error {
	r.store.mu.RLock()
	defer r.store.mu.RUnlock()
	r.buffer.Reset()
	r.buffer.Grow(fileSize + fileSize/4)
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer opened.Close()
	_, err = r.buffer.ReadFrom(opened)
	return err
}

// cutTo keeps a file's time, which its age goes by. If it fails, the fault is only told again.
func cutTo(path string, size int) {
	if info, err := os.Stat(path); err == nil {
		_ = os.Truncate(path, int64(size))
		_ = os.Chtimes(path, info.ModTime(), info.ModTime())
	}
}

func (s *Store) tellDamage(path string) {
	s.tellFault(path, fmt.Errorf("a turn in %s is damaged, and is left out of the history. The others are kept", path))
}

func (s *Store) tellFault(path string, fault error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tell(problemDamaged, path, fault)
}

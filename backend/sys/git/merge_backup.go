package git

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// rawPath is stored quoted, since JSON cannot hold a name that is not UTF-8.
type rawPath string

func (p rawPath) MarshalText() ([]byte, error) { return []byte(strconv.QuoteToASCII(string(p))), nil }

func (p *rawPath) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(string(text))
	*p = rawPath(name)
	return err
}

// idsByPath is stored with its paths quoted too.
type idsByPath map[string]string

func (m idsByPath) MarshalJSON() ([]byte, error) {
	pairs := [][2]rawPath{}
	for name, id := range m {
		pairs = append(pairs, [2]rawPath{rawPath(name), rawPath(id)})
	}
	return json.Marshal(pairs)
}

func (m *idsByPath) UnmarshalJSON(data []byte) error {
	var pairs [][2]rawPath
	err := json.Unmarshal(data, &pairs)
	*m = idsByPath{}
	for _, pair := range pairs {
		(*m)[string(pair[0])] = string(pair[1])
	}
	return err
}

// backup holds some paths of a folder as they were at one moment. It is part of a stored format.
type backup struct {
	Root rawPath `json:"root"`
	// Copies is the folder with a copy of each file, named by its place in Entries.
	Copies rawPath `json:"copies"`
	// Entries has each folder before what is in it.
	Entries []backupEntry `json:"entries"`
}

type backupEntry struct {
	Path   rawPath     `json:"path"`
	Exists bool        `json:"exists,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
}

// backUp copies the named files, and notes which of them and of the folders above them exist.
func backUp(root, copies string, names []string) (backup, error) {
	b := backup{Root: rawPath(root), Copies: rawPath(copies)}
	if err := os.Mkdir(copies, 0o700); err != nil {
		return b, err
	}
	for i, name := range slices.Sorted(maps.Keys(withFoldersAbove(names))) {
		entry := backupEntry{Path: rawPath(name)}
		if info := lstatIn(root, name); info != nil {
			entry.Exists = true
			entry.Mode = info.Mode()
		}
		b.Entries = append(b.Entries, entry)
		if entry.hasCopy() {
			if err := copyFile(b.original(i), b.copy(i)); err != nil {
				return b, err
			}
		}
	}
	return b, nil
}

func withFoldersAbove(names []string) map[string]bool {
	all := map[string]bool{}
	for _, name := range names {
		for ; name != "." && !all[name]; name = path.Dir(name) {
			all[name] = true
		}
	}
	return all
}

func (e backupEntry) hasCopy() bool { return e.Exists && !e.Mode.IsDir() }

func (b backup) original(i int) string {
	return filepath.Join(string(b.Root), string(b.Entries[i].Path))
}

func (b backup) copy(i int) string { return filepath.Join(string(b.Copies), strconv.Itoa(i)) }

func (b backup) names(indexes []int) (names []string) {
	for _, i := range indexes {
		names = append(names, string(b.Entries[i].Path))
	}
	return names
}

// lstatIn returns nil for a name that does not exist. It follows no link, so it never leaves root.
func lstatIn(root, name string) fs.FileInfo {
	if parent := path.Dir(name); parent != "." {
		if info := lstatIn(root, parent); info == nil || !info.IsDir() {
			return nil
		}
	}
	info, _ := os.Lstat(filepath.Join(root, name))
	return info
}

// changed lists the entries that are no longer as they were. One whose copy has been moved back is done with.
func (b backup) changed() (indexes []int) {
	for i, entry := range b.Entries {
		now := lstatIn(string(b.Root), string(entry.Path))
		var isSame bool
		switch {
		case entry.hasCopy():
			isSame = !exists(b.copy(i)) || now != nil && now.Mode() == entry.Mode && haveSameContent(b.original(i), b.copy(i))
		case entry.Exists:
			isSame = now != nil && now.IsDir()
		default:
			isSame = now == nil
		}
		if !isSame {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// restore puts entries back, in place of whatever file is there. It moves the copies, which takes no room on a full
// disk, and can be repeated after a kill. A folder that holds anything else stays.
func (b backup) restore(indexes []int) error {
	var failures []error
	for _, i := range slices.Backward(indexes) {
		now := lstatIn(string(b.Root), string(b.Entries[i].Path))
		if now == nil || b.Entries[i].hasCopy() && !now.IsDir() {
			continue
		}
		if err := os.Remove(b.original(i)); !now.IsDir() {
			failures = append(failures, err)
		}
	}
	for _, i := range indexes {
		switch entry := b.Entries[i]; {
		case entry.hasCopy():
			failures = append(failures, moveFile(b.copy(i), b.original(i)))
		case entry.Exists:
			failures = append(failures, os.Mkdir(b.original(i), 0o700), os.Chmod(b.original(i), entry.Mode))
		}
	}
	return errors.Join(failures...)
}

// copyFile copies a file with its mode and its time, or a symbolic link.
func copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Chmod(info.Mode()), copied.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// moveFile replaces to, also on another file system.
func moveFile(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	_ = os.Remove(to) // copyFile reports one that is still there
	if err := copyFile(from, to); err != nil {
		return err
	}
	return os.Remove(from)
}

// haveSameContent compares two files, or two symbolic links.
func haveSameContent(a, b string) bool {
	if target, err := os.Readlink(a); err == nil {
		other, _ := os.Readlink(b)
		return target == other
	}
	first, err := os.Open(a)
	if err != nil {
		return false
	}
	defer first.Close()
	second, err := os.Open(b)
	if err != nil {
		return false
	}
	defer second.Close()
	var one, other [32 << 10]byte
	for {
		count, err := io.ReadFull(first, one[:])
		otherCount, _ := io.ReadFull(second, other[:])
		if !bytes.Equal(one[:count], other[:otherCount]) {
			return false
		}
		if err != nil {
			return true
		}
	}
}

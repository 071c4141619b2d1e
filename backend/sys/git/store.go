package git

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The modes of a tree's entries.
const (
	modeAbsent  = "000000"
	modeSymlink = "120000"
	modeGitlink = "160000"
)

// Store holds the objects of one repository's snapshots, outside that repository. Git reads
// the repository's own objects too, so the store needs only what has never been added there.
type Store struct {
	// Objects is the store's folder, and Repository the git folder that all of the repository's worktrees share.
	Objects, Repository string
}

// Repository is the git folder that holds the checkout's objects and branches.
func (c Checkout) Repository() string { return commonDirOf(c.GitDir) }

// inStore runs git in a folder of the repository so that it writes only to the store and to index, and runs no hook.
// Git finds the repository by itself, and so refuses one that belongs to another user.
func (g *Git) inStore(store Store, folder, index string) caller {
	git := g.in(folder)
	git.variables = map[string]string{
		"GIT_INDEX_FILE": index, "GIT_OBJECT_DIRECTORY": store.Objects,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES": quotePath(filepath.Join(store.Repository, "objects")),
		"GIT_ALLOW_PROTOCOL":               "none", "GIT_NO_LAZY_FETCH": "1", "GIT_DIFF_OPTS": "",
		"GIT_LITERAL_PATHSPECS": "1", "GIT_GLOB_PATHSPECS": "0", "GIT_NOGLOB_PATHSPECS": "0", "GIT_ICASE_PATHSPECS": "0",
		"LC_ALL": "C", // IsLost reads git's words
	}
	return git.configured("core.fsmonitor=false", "core.hooksPath="+os.DevNull, "core.sharedRepository=0600")
}

// configured overrides settings, each given as NAME=value.
func (c caller) configured(settings ...string) caller {
	c.options = c.options[:len(c.options):len(c.options)]
	for _, setting := range settings {
		c.options = append(c.options, "-c", setting)
	}
	return c
}

// IsLost reports whether git failed for want of an object, as after `git gc` has pruned one.
func IsLost(err error) bool {
	if err == nil {
		return false
	}
	for _, words := range []string{"bad object", "unable to read", "bad tree object", "bad file", "invalid object", "is corrupt", "is empty"} {
		if strings.Contains(err.Error(), words) {
			return true
		}
	}
	return false
}

// Sweep deletes every object that none of some trees holds, and returns how much of the disk the rest take.
// Nothing else may use the store meanwhile. It reads only the store, so it needs neither git nor the repository:
// whatever lies below a tree that only the repository has, the repository has too.
func (s Store) Sweep(trees []string) (size int64, err error) {
	held := map[string]bool{}
	for _, tree := range trees {
		if err := s.markTree(tree, held); err != nil {
			return 0, err
		}
	}
	err = filepath.WalkDir(s.Objects, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return unlessMissing(err)
		}
		info, err := entry.Info()
		if err != nil {
			return unlessMissing(err)
		}
		// A power cut leaves empty files, which would keep git from writing those objects again.
		if !held[filepath.Base(filepath.Dir(path))+entry.Name()] || info.Size() == 0 {
			return os.Remove(path)
		}
		size += DiskSize(info.Size())
		return nil
	})
	return size, err
}

// removeUnfinished deletes the halves of objects that git leaves on a full disk, which would keep it full.
func (s Store) removeUnfinished() {
	for _, folder := range subfolders(s.Objects) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "tmp_obj_") {
				_ = os.Remove(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// DiskSize is what a file of some length takes on most disks.
func DiskSize(length int64) int64 {
	const block = 4096
	return (length + block - 1) / block * block
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (s Store) markTree(id string, held map[string]bool) error {
	if held[id] || !isObjectID(id) {
		return nil
	}
	packed, err := os.ReadFile(filepath.Join(s.Objects, id[:2], id[2:]))
	if err != nil {
		return unlessMissing(err)
	}
	held[id] = true
	trees, others := parseTree(inflated(packed), len(id)/2)
	for _, other := range others {
		held[other] = true
	}
	for _, tree := range trees {
		if err := s.markTree(tree, held); err != nil {
			return err
		}
	}
	return nil
}

// inflated gives as much as can be read of a damaged object.
func inflated(packed []byte) []byte {
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	object, _ := io.ReadAll(reader)
	return object
}

// parseTree lists the ids in a tree object: a header, and then "MODE NAME\x00ID" for each entry.
func parseTree(object []byte, idSize int) (trees, others []string) {
	_, rest, _ := bytes.Cut(object, []byte{0})
	for {
		head, tail, _ := bytes.Cut(rest, []byte{0})
		if len(tail) < idSize {
			return trees, others
		}
		if id := hex.EncodeToString(tail[:idSize]); bytes.HasPrefix(head, []byte("40000 ")) {
			trees = append(trees, id)
		} else {
			others = append(others, id)
		}
		rest = tail[idSize:]
	}
}

func isObjectID(id string) bool {
	_, err := hex.DecodeString(id)
	return err == nil && (len(id) == 40 || len(id) == 64)
}

// EmptyTree is the id of the tree that holds nothing, in the same hash as the id like. Git always knows that tree.
func EmptyTree(like string) string {
	if len(like) == 64 {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

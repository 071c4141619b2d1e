package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// stamp differs once a file has been written.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

// node is a file or folder as it was at one moment. A nil node is one that does not exist.
type node struct {
	name string
	// kind is fs.ModeDir, fs.ModeSymlink, or 0 for an ordinary file.
	kind         fs.FileMode
	isExecutable bool
	stamp        stamp
	// children are sorted by name.
	children     []*node
	isUnreadable bool
}

// list reads a folder and all below it, whatever git would think of them. Sockets and pipes hold nothing, and are left out.
func list(path string) *node {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	folder := &node{name: filepath.Base(path), kind: fs.ModeDir, isUnreadable: err != nil}
	for _, entry := range entries {
		var child *node
		switch entry.Type() {
		case fs.ModeDir:
			child = list(filepath.Join(path, entry.Name()))
		case fs.ModeSymlink, 0:
			child = listFile(path, entry)
		}
		if child != nil {
			folder.children = append(folder.children, child)
		}
	}
	return folder
}

func listFile(folder string, entry fs.DirEntry) *node {
	var stat unix.Stat_t
	if err := unix.Lstat(filepath.Join(folder, entry.Name()), &stat); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file := &node{
		name: entry.Name(), kind: entry.Type(), isExecutable: stat.Mode&0o100 != 0,
		stamp: stamp{size: stat.Size, modified: stat.Mtim.Nano(), inode: stat.Ino},
	}
	// Each new hard link counts as a change, and pnpm links one file into every project.
	if stat.Nlink == 1 {
		file.stamp.changed = stat.Ctim.Nano()
	}
	return file
}

func (n *node) isFolder() bool { return n != nil && n.kind == fs.ModeDir }

// find follows a path with slashes, and no symbolic link.
func (n *node) find(path string) *node {
	for name := range strings.SplitSeq(path, "/") {
		if n == nil {
			return nil
		}
		index, found := slices.BinarySearchFunc(n.children, name, func(child *node, name string) int { return strings.Compare(child.name, name) })
		if !found {
			return nil
		}
		n = n.children[index]
	}
	return n
}

// isGitDir is as the function of that name.
func (n *node) isGitDir() bool {
	return n.find("HEAD") != nil && n.find("objects").isFolder() && n.find("refs").isFolder()
}

// holdsTheSame compares what is in two folders.
func (n *node) holdsTheSame(other *node) bool {
	if n == nil || other == nil {
		return n == other
	}
	return n.stamp == other.stamp && slices.EqualFunc(n.children, other.children, func(a, b *node) bool {
		return a.name == b.name && a.holdsTheSame(b)
	})
}

// Package git reads and watches a folder's branch, makes and removes worktrees with the user's
// own git, and finds what exists only in one. It knows nothing of workspaces or terminals.
// Except for Find and the Watcher, its functions hang with their folder, so callers go through package lookup.
package git

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/lookup"
)

const (
	branchPrefix = "refs/heads/"
	// shortHash is the length at which git itself starts to abbreviate.
	shortHash = 7
	// maxPointerFile is more than any path or name in HEAD and its kin.
	maxPointerFile = 8 << 10
	// reftableHead stands in the HEAD file of a repository that keeps its references in tables.
	reftableHead = ".invalid"
)

// Checkout is one working tree, or a bare repository, whose Root is its GitDir.
type Checkout struct {
	Root string
	// GitDir holds this working tree's HEAD.
	GitDir string
}

// Locate finds the working tree that holds folder. It reads files and runs no program.
func Locate(folder string) (Checkout, bool) {
	if !filepath.IsAbs(folder) {
		return Checkout{}, false
	}
	for root := RealPath(folder); ; root = filepath.Dir(root) {
		if gitDir := gitDirOf(root); exists(filepath.Join(gitDir, "HEAD")) {
			return Checkout{Root: root, GitDir: gitDir}, true
		}
		if isGitDir(root) && gitDirOf(filepath.Dir(root)) != root {
			return Checkout{Root: root, GitDir: root}, true
		}
		if root == filepath.Dir(root) {
			return Checkout{}, false
		}
	}
}

// RepositoryName is what people call the repository that a folder is in: the name of its main checkout. It is "" outside one.
func RepositoryName(folder string) string {
	checkout, found := Locate(folder)
	if !found {
		return ""
	}
	common := commonDirOf(checkout.GitDir)
	if strings.HasPrefix(filepath.Base(common), ".") { // .git, or .bare as some keep it beside their worktrees
		common = filepath.Dir(common)
	}
	return strings.TrimSuffix(filepath.Base(common), ".git")
}

// gitDirOf is the .git folder in root, or the one that a .git file names. It may not exist.
func gitDirOf(root string) string {
	link := filepath.Join(root, ".git")
	if target, isLink := strings.CutPrefix(readLine(link), "gitdir: "); isLink {
		return pathFrom(root, target)
	}
	return RealPath(link)
}

// commonDirOf is the git folder that holds the objects and branches, which all of a repository's worktrees share.
func commonDirOf(gitDir string) string {
	return pathFrom(gitDir, readLine(filepath.Join(gitDir, "commondir")))
}

func isGitDir(path string) bool {
	return exists(filepath.Join(path, "HEAD")) && exists(filepath.Join(path, "objects")) && exists(filepath.Join(path, "refs"))
}

// pathFrom resolves a path that git wrote into a file in folder.
func pathFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return RealPath(path)
	}
	return RealPath(filepath.Join(RealPath(folder), path))
}

// Within reports whether path is folder, or lies below it.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// subfolders lists the paths of the folders in folder.
func subfolders(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// answering leaves out the folders that hang, so that a search is not stopped by a neighbour on a dead mount.
func answering(folders []string) []string { return slices.DeleteFunc(folders, lookup.Hangs) }

// RealPath follows symbolic links, so that one folder has one name. A missing path stays as it is.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// Branch names what is checked out in folder: a branch, or the short hash of a
// detached HEAD. It is empty outside a repository.
func (g *Git) Branch(folder string) string {
	checkout, found := Locate(folder)
	if !found {
		return ""
	}
	head := readLine(filepath.Join(checkout.GitDir, "HEAD"))
	if reference, attached := strings.CutPrefix(head, "ref: "); attached {
		if name := strings.TrimPrefix(reference, branchPrefix); name != reftableHead {
			return name
		}
		return g.reftableBranch(checkout)
	}
	// A rebase detaches HEAD, though the user is still at work on the branch.
	for _, rebase := range []string{"rebase-merge", "rebase-apply"} {
		if name, ok := strings.CutPrefix(readLine(filepath.Join(checkout.GitDir, rebase, "head-name")), branchPrefix); ok {
			return name
		}
	}
	return head[:min(len(head), shortHash)]
}

func (c Checkout) tableList() string { return filepath.Join(c.GitDir, "reftable", "tables.list") }

// tableAnswer is what git said while a repository had these tables.
type tableAnswer struct{ tables, branch string }

// reftableBranch asks git, once for each change of the tables.
func (g *Git) reftableBranch(checkout Checkout) string {
	tables := readLine(checkout.tableList())
	if known, ok := g.tableAnswers.Load(checkout.GitDir); ok && known.(tableAnswer).tables == tables {
		return known.(tableAnswer).branch
	}
	branch, _ := g.in(checkout.Root).run("branch", "--show-current")
	if branch == "" {
		branch, _ = g.in(checkout.Root).run("rev-parse", "--short", "HEAD")
	}
	g.tableAnswers.Store(checkout.GitDir, tableAnswer{tables, branch})
	return branch
}

// readLine returns the text of a small ordinary file, or nothing.
func readLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxPointerFile))
	return strings.TrimRight(string(data), "\r\n")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

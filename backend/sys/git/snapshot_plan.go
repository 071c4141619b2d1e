package git

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The limits on a snapshot's untracked files.
const (
	maxUntrackedFile  = 10 << 20
	maxUntrackedBytes = 200 << 20
	// maxFolderFiles leaves out a folder of packages or of build output, which no diff could list anyway.
	maxFolderFiles = MaxDiffFiles
	// maxUntrackedFiles bounds the time that a snapshot takes, however small they are.
	maxUntrackedFiles = 4 * MaxDiffFiles
)

// What is left out stands in the tree as a submodule, whose made-up commit id is skipMark, a skipReason,
// and a hash of the file's stamp. So a snapshot is one tree, and a diff finds the skipped files that have changed.
const skipMark = "000000006865656400"

// skipReason is a digit of a stored id.
type skipReason byte

const (
	skipLarge      skipReason = '1'
	skipOverTotal  skipReason = '2'
	skipFolder     skipReason = '3'
	skipRepository skipReason = '4'
	skipUnreadable skipReason = '5'
	skipIgnored    skipReason = '6'
)

// skipReasonOf puts in words why a tree's entry stands for something that was left out. It is empty for any other entry.
func skipReasonOf(mode, id string) string {
	digits, isMarked := strings.CutPrefix(id, skipMark)
	if mode != modeGitlink || !isMarked || digits == "" {
		return ""
	}
	switch skipReason(digits[0]) {
	case skipLarge:
		return "untracked and over 10 MiB"
	case skipOverTotal:
		return "past the 200 MiB or 20,000 untracked files that a snapshot holds"
	case skipFolder:
		return "an untracked folder of over 5,000 files"
	case skipRepository:
		return "a repository of its own"
	case skipIgnored:
		return "ignored by git, which it was not before"
	default:
		return "not readable"
	}
}

// change is what the work index is to hold for a path that differs from the real index.
type change struct {
	stamp stamp
	// entry is the "MODE ID" to put in, or is empty if git is to look at the file.
	entry       string
	isSubmodule bool
}

// planner decides on each change. Its first failure stays in err.
type planner struct {
	*Snapshotter

	git     caller
	changes map[string]change
	err     error
}

func (s *Snapshotter) planChanges(g *Git, status worktreeStatus) (map[string]change, error) {
	p := planner{Snapshotter: s, git: s.git(g, s.copyPath()), changes: map[string]change{}}
	for _, path := range status.changed {
		p.addFile(path)
	}
	for _, path := range status.movedSubmodules {
		p.changes[path] = change{isSubmodule: true}
	}
	p.addUntracked(p.skipHugeFolders(status.untracked))
	return p.changes, p.err
}

func (p *planner) addFile(path string) {
	full := filepath.Join(p.Checkout.Root, path)
	var stat unix.Stat_t
	err := unix.Lstat(full, &stat)
	kind := stat.Mode & unix.S_IFMT
	switch {
	case errors.Is(err, unix.EACCES), kind == unix.S_IFREG && errors.Is(unix.Access(full, unix.R_OK), unix.EACCES):
		p.skip(path, skipUnreadable, stampOf(&stat))
	case !isPlainFolder(filepath.Dir(full)), err == nil && kind != unix.S_IFREG && kind != unix.S_IFLNK:
		// Git would refuse to look at a path behind a link, or at a pipe.
		p.changes[path] = change{entry: "0 " + strings.Repeat("0", p.lengthOfIDs())}
	default:
		p.changes[path] = change{stamp: stampOf(&stat)}
	}
}

// isPlainFolder reports whether a path exists, with no symbolic link in it.
func isPlainFolder(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && resolved == path
}

// addUntracked takes the smallest files first, since those are the ones that people read.
func (p *planner) addUntracked(paths []string) {
	var files []string
	for _, path := range paths {
		if folder, isRepository := strings.CutSuffix(path, "/"); isRepository {
			p.skip(folder, skipRepository, stamp{})
		} else if p.addFile(path); p.changes[path].entry == "" {
			files = append(files, path)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(p.changes[a].stamp.size, p.changes[b].stamp.size) })
	var total int64
	for count, path := range files {
		file := p.changes[path].stamp
		total += file.size
		if file.size > maxUntrackedFile {
			p.skip(path, skipLarge, file)
		} else if total > maxUntrackedBytes || count >= maxUntrackedFiles {
			p.skip(path, skipOverTotal, file)
		}
	}
}

// skipHugeFolders returns the untracked paths that are in no such folder.
func (p *planner) skipHugeFolders(untracked []string) []string {
	if len(untracked) <= maxFolderFiles {
		return untracked
	}
	outermost, err := p.git.records("ls-files", "-z", "--others", "--directory", "--no-empty-directory", "--exclude-standard")
	p.err = cmp.Or(p.err, err)
	slices.Sort(untracked)
	for _, path := range outermost {
		if folder, isFolder := strings.CutSuffix(path, "/"); isFolder {
			first, _ := slices.BinarySearch(untracked, path)
			end, _ := slices.BinarySearch(untracked, folder+"0") // the character after the slash
			if end-first > maxFolderFiles {
				p.skip(folder, skipFolder, stamp{size: int64(end - first)})
				untracked = slices.Delete(untracked, first, end)
			}
		}
	}
	return untracked
}

func (p *planner) skip(path string, reason skipReason, file stamp) {
	p.changes[path] = change{entry: skipEntry(path, reason, file, p.lengthOfIDs())}
}

// skipEntry is the "MODE ID" that stands for something that is left out.
func skipEntry(path string, reason skipReason, file stamp, idLength int) string {
	id := fmt.Sprintf("%s%c%x", skipMark, reason, sha256.Sum256(fmt.Append(nil, path, file.size, file.modified)))
	return modeGitlink + " " + id[:idLength]
}

func (p *planner) lengthOfIDs() int {
	if p.idLength == 0 && p.err == nil {
		var id string
		id, p.err = p.git.run("hash-object", "--stdin")
		p.idLength = len(id)
	}
	return p.idLength
}

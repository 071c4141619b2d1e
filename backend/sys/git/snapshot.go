package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Snapshot is a checkout's files at one moment, tracked or not, without those that git ignores.
type Snapshot struct {
	Tree string `json:"tree"`
	// Head is the commit that was checked out. It is empty before a repository's first.
	Head string `json:"head,omitempty"`
	// Branch is empty for a detached HEAD.
	Branch string `json:"branch,omitempty"`
	// TakenAt is when the last file had been read.
	TakenAt time.Time `json:"takenAt"`
	// DirtySubmodules hold uncommitted work, which the tree does not show.
	DirtySubmodules []string `json:"dirtySubmodules,omitempty"`
	// IsTrackedOnly is set for a checkout that holds the home folder, whose untracked files are all that the user has.
	IsTrackedOnly bool `json:"isTrackedOnly,omitempty"`
}

// Snapshotter takes the snapshots of one checkout, and remembers enough of each to make the next one cheap.
// It is for one goroutine at a time.
type Snapshotter struct {
	Checkout Checkout
	Store    Store
	// Scratch is a folder of its own, whose content it may lose between two snapshots.
	Scratch string
	// Own is a folder of Heed's, or empty. If it lies in the checkout, its untracked files stay out, or each snapshot would hold the last.
	Own string

	// copied is the stamp of the real index when it was copied, or nil if there is no copy.
	copied *stamp
	// staged is what the work index holds beyond that copy, as of stagedAt, and tree is that index's tree.
	staged   map[string]change
	stagedAt time.Time
	tree     string
	idLength int
}

// The copy of the real index tells what is tracked and what has changed. The work index is that copy with the changes added.
func (s *Snapshotter) copyPath() string { return filepath.Join(s.Scratch, "index") }
func (s *Snapshotter) workPath() string { return filepath.Join(s.Scratch, "work-index") }
func (s *Snapshotter) lfsPath() string  { return filepath.Join(s.Scratch, "lfs") }

// Reset makes the next snapshot start from nothing.
func (s *Snapshotter) Reset() error {
	s.copied, s.staged, s.tree = nil, nil, ""
	return os.RemoveAll(s.Scratch)
}

// Take makes a snapshot. It needs no lock in the repository, and takes none.
func (s *Snapshotter) Take(g *Git) (snapshot Snapshot, err error) {
	defer os.RemoveAll(s.lfsPath())
	// Git fails if a file changes its kind while it is being read, which is over by the next try.
	const tries = 3
	for range tries {
		if snapshot, err = s.try(g); err == nil {
			return snapshot, nil
		}
		_ = s.Reset()
	}
	if words := strings.ToLower(err.Error()); strings.Contains(words, "no space left") || strings.Contains(words, "out of diskspace") {
		s.Store.removeUnfinished()
		err = fmt.Errorf("the disk that holds Heed's state is full (%w)", err)
	}
	return Snapshot{}, err
}

func (s *Snapshotter) try(g *Git) (Snapshot, error) {
	began := FileTime()
	if err := s.copyIndex(g); err != nil {
		return Snapshot{}, err
	}
	status, err := s.readStatus(g)
	if err != nil {
		return Snapshot{}, err
	}
	changes, err := s.planChanges(g, status)
	if err != nil {
		return Snapshot{}, err
	}
	if !s.isStaged(changes) {
		if err := s.stage(g, changes); err != nil {
			return Snapshot{}, err
		}
		s.staged, s.stagedAt = changes, began
	}
	return Snapshot{
		Tree: s.tree, Head: status.head, Branch: status.branch, TakenAt: time.Now(),
		DirtySubmodules: status.dirtySubmodules, IsTrackedOnly: s.holdsHome(g),
	}, nil
}

// git runs on one of the snapshotter's indexes. Clean filters apply, or a filtered file would differ from its commit in every line.
func (s *Snapshotter) git(g *Git, index string) caller {
	return g.inStore(s.Store, s.Checkout.Root, index).configured(
		"core.splitIndex=false", // the shared part would be written to the repository
		"core.ignoreStat=false", "core.safecrlf=false", "index.skipHash=true",
		"core.bigFileThreshold=1024g", // or a large file would go into a pack, which Sweep cannot read
		"lfs.storage="+s.lfsPath(),
		"filter.annex.clean=", "filter.annex.process=", // git-annex cannot be told to keep its copy elsewhere
	)
}

// copyIndex brings the copy up to date, if git has replaced the real index since.
func (s *Snapshotter) copyIndex(g *Git) error {
	path := filepath.Join(s.Checkout.GitDir, "index")
	var stat unix.Stat_t
	if err := unlessMissing(unix.Stat(path, &stat)); err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	current := stampOf(&stat)
	if s.copied != nil && *s.copied == current && exists(s.copyPath()) && exists(s.Store.Objects) {
		return nil
	}
	if err := errors.Join(s.Reset(), os.MkdirAll(s.Scratch, 0o700), os.MkdirAll(s.Store.Objects, 0o700)); err != nil {
		return err
	}
	if err := copyWithTime(path, s.copyPath()); err != nil {
		return err
	}
	s.copied = &current
	return s.revealHidden(g)
}

// copyWithTime keeps the index's time, by which git knows which files may have changed in the instant in which it was written.
// A missing index, which git takes for an empty one, is copied as such.
func copyWithTime(from, to string) error {
	if err := unlessMissing(os.Remove(to)); err != nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return unlessMissing(err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = cmp.Or(err, target.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// revealHidden makes the copy see the files that the user has told git not to look at, since an agent can edit them all the same.
// Those that a sparse checkout leaves out stay as the index has them.
func (s *Snapshotter) revealHidden(g *Git) error {
	git := s.git(g, s.copyPath())
	listing, err := git.output("ls-files", "-v", "-z")
	if err != nil {
		return err
	}
	hidden := map[string][]string{}
	for record := range strings.SplitSeq(listing, "\x00") {
		tag, path, _ := strings.Cut(record, " ")
		if tag == "h" || tag == "s" {
			hidden["--no-assume-unchanged"] = append(hidden["--no-assume-unchanged"], path)
		}
		if (tag == "S" || tag == "s") && exists(filepath.Join(s.Checkout.Root, path)) {
			hidden["--no-skip-worktree"] = append(hidden["--no-skip-worktree"], path)
		}
	}
	for option, paths := range hidden {
		if err := git.updateIndex(paths, option, "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// updateIndex gives records to `git update-index`, if there are any.
func (c caller) updateIndex(records []string, options ...string) error {
	if len(records) == 0 {
		return nil
	}
	c.input = strings.Join(records, "\x00") + "\x00"
	_, err := c.output(append([]string{"update-index", "-z"}, options...)...)
	return err
}

// isStaged reports whether the last tree still stands. A file that was written in
// the instant in which it was read may have been written again under the same stamp.
func (s *Snapshotter) isStaged(changes map[string]change) bool {
	for _, c := range changes {
		if c.isSubmodule || isSince(c.stamp.changed, s.stagedAt) {
			return false
		}
	}
	return s.tree != "" && maps.Equal(changes, s.staged)
}

// stage adds the changes to the work index. While none has been undone it goes on from the last one, so git reads only the newer files.
func (s *Snapshotter) stage(g *Git, changes map[string]change) error {
	canGoOn := s.tree != "" && exists(s.workPath())
	for path := range s.staged {
		_, isStillChanged := changes[path]
		canGoOn = canGoOn && isStillChanged
	}
	if !canGoOn {
		s.staged = nil
		if err := copyWithTime(s.copyPath(), s.workPath()); err != nil {
			return err
		}
	}
	var entries, paths []string
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		switch c := changes[path]; {
		case c.entry == "":
			paths = append(paths, path)
		case c.entry != s.staged[path].entry:
			entries = append(entries, c.entry+"\t"+path)
		}
	}
	git := s.git(g, s.workPath())
	if err := git.updateIndex(entries, "--index-info"); err != nil {
		return err
	}
	if err := git.updateIndex(paths, "--add", "--remove", "--replace", "--stdin"); err != nil {
		return err
	}
	var err error
	s.tree, err = git.run("write-tree", "--missing-ok") // a partial clone lacks some files' content
	return err
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano(), inode: stat.Ino}
}

// isSince reports whether a file's time, in nanoseconds, may be at or after a moment.
func isSince(fileTime int64, moment time.Time) bool {
	if fileTime%int64(time.Second) == 0 { // some disks keep only every second second
		fileTime += int64(2 * time.Second)
	}
	return !time.Unix(0, fileTime).Before(moment)
}

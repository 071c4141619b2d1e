package git_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"heed/backend/sys/git"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// snapshots takes those of one checkout, and fails the test if that changes the repository.
type snapshots struct {
	*git.Snapshotter

	t   *testing.T
	git *git.Git
}

func snapshotsOf(t *testing.T, root string) snapshots {
	t.Helper()
	checkout, _ := git.Locate(root)
	state := filepath.Join(t.TempDir(), "sta:te")
	store := git.Store{Objects: filepath.Join(state, "objects"), Repository: checkout.Repository()}
	environ := func() []string {
		return append(gittest.Environ(), "GIT_DIFF_OPTS=-u0", "GIT_EXTERNAL_DIFF=false", "GIT_GLOB_PATHSPECS=1")
	}
	return snapshots{&git.Snapshotter{Checkout: checkout, Store: store, Scratch: filepath.Join(state, "indexes")}, t, git.New(t.Context(), environ)}
}

func (s snapshots) after(commands string) git.Snapshot {
	s.t.Helper()
	gittest.Script(s.t, s.Checkout.Root, commands)
	before := gittest.Contents(s.t, s.Store.Repository)
	snapshot, err := s.Take(s.git)
	testkit.Must(s.t, err)
	if change := gocmp.Diff(before, gittest.Contents(s.t, s.Store.Repository)); change != "" {
		s.t.Errorf("a snapshot changed the repository:\n%s", change)
	}
	return snapshot
}

func (s snapshots) comparison(from, to git.Snapshot) git.Comparison {
	return git.Comparison{Store: s.Store, Root: s.Checkout.Root, From: from.Tree, To: to.Tree}
}

func (s snapshots) diff(from, to git.Snapshot) ([]git.FileDiff, error) {
	return s.git.Diff(s.comparison(from, to), git.PatchLimits{Lines: 100, Bytes: math.MaxInt, Total: math.MaxInt})
}

func (s snapshots) want(from, to git.Snapshot, want string) {
	s.t.Helper()
	files, err := s.diff(from, to)
	testkit.Must(s.t, err)
	var got []string
	for _, file := range files {
		remark := fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		if file.IsBinary {
			remark = "binary"
		}
		got = append(got, strings.TrimPrefix(file.OldPath+">", ">")+file.Path+" "+cmp.Or(file.SkipReason(), remark))
	}
	if strings.Join(got, ", ") != want {
		s.t.Errorf("the diff has %q, want %q", strings.Join(got, ", "), want)
	}
}

func TestASnapshotSeesEveryEditAndLeavesTheRepositoryAlone(t *testing.T) {
	t.Parallel()
	const (
		commit   = "git add -A; git commit -qm More; "
		edit     = "echo x >> web/index.html; echo x > new"
		edited   = "new +1 -0, web/index.html +1 -0"
		conflict = "git checkout -qb side; echo a > web/index.html; git commit -qam A; git checkout -q main; " +
			"echo b > web/index.html; git commit -qam B; git merge side || :"
		tattler = `printf '#!/bin/sh\ntouch .git/ran; exit 1\n' > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change; `
		sparse  = "mkdir far; echo 1 > far/a; " + commit + "git sparse-checkout set "
	)
	for _, test := range []struct{ name, before, during, want string }{
		{"a split index", "git config core.splitIndex true; git config splitIndex.maxPercentChange 0; git update-index --split-index", edit, edited},
		{"a locked index", "touch .git/index.lock", edit, edited},
		{"an untracked cache", "git config feature.manyFiles true; git status", edit, edited},
		{"hidden untracked files", "git config status.showUntrackedFiles no", edit, edited},
		{"a sparse checkout", sparse + "web", edit, edited},
		{"outside a sparse index", sparse + "--sparse-index web", "mkdir far; echo 2 > far/b", "far/b +1 -0"},
		{"assumed unchanged", "git update-index --assume-unchanged web/index.html", edit, edited},
		{"skipped in the worktree", "git update-index --skip-worktree web/index.html", edit, edited},
		{"hooks and a monitor", tattler + "git config core.fsmonitor .git/hooks/post-index-change", edit, edited},
		{"a conflict", conflict, "echo b > web/index.html", "web/index.html +0 -4"},
		{"meant to be added", "echo 1 > new; git add -N new", "echo 2 >> new", "new +1 -0"},
		{"staged or committed", edit, "git add new; git commit -qm New; git rm -q --cached web/index.html", ""},
		{"an edit undone", edit, "echo Start > web/index.html; rm new", "new +0 -1, web/index.html +0 -1"},
		{"ignored", "echo '*.log' > .gitignore; touch kept.log; git add -f kept.log", "echo 1 | tee kept.log other.log", "kept.log +1 -0"},
		{"in the instant of the index", "git config core.trustCtime false; echo 1 > a",
			"touch -t 200101010000 a; git add a; touch -r a .git/index; echo 2 > a; touch -r .git/index a", "a +1 -1"},
		{"mixed line ends", "git config core.autocrlf true; git config core.safecrlf true", `printf 'a\r\nb\n' > new`, "new +2 -0"},
		{"committed with CRLF", `printf 'a\r\n' > a; ` + commit + "echo '* text=auto' > .gitattributes", `printf 'b\r\n' >> a`, "a +1 -0"},
		{"a filter", "git config filter.up.clean 'tr a-z A-Z'; echo 'a filter=up' > .gitattributes; echo a > a; " + commit, "echo b >> a", "a +1 -0"},
		{"a filter that stores, as LFS", `git config filter.lfs.clean 'd=$(git config lfs.storage || echo .git/lfs); mkdir -p "$d"; tee "$d/copy" | cksum'
			echo 'big filter=lfs' > .gitattributes`, "seq 9 > big", "big +1 -0"},
		{"a file becomes a folder", "seq 5 > a; " + commit, "rm a; mkdir a; echo x > a/b", "a +0 -5, a/b +1 -0"},
		{"a folder becomes a link", ":", "mv web site; ln -s site web", "web/index.html>site/index.html +0 -0, web +1 -0"},
		{"a file becomes a link", ":", "ln -sf x web/index.html; echo x > z", "web/index.html +1 -1, z +1 -0"},
		{"a mode, and a binary file", ":", `chmod -x web/index.html; printf '\0' > bin`, "bin binary, web/index.html +0 -0"},
		{"lines like a patch's", ":", `printf 'diff --git a b\n++ x\n@@\nBinary files\n' > new`, "new +4 -0"},
		{"repositories inside", "git init -q old", "git init -q new; echo x | tee old/a new/a", "new a repository of its own"},
		{"a large untracked file", "truncate -s 11M same; echo 1 > grows", "truncate -s 11M grows new; truncate -s 10M fits",
			"fits binary, grows untracked and over 10 MiB, new untracked and over 10 MiB"},
		{"SHA-256 with no commit", "rm -rf .git; git init -q --object-format=sha256", edit + "; truncate -s 11M z", edited + ", z untracked and over 10 MiB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			root := filepath.Join(filepath.Dir(gittest.Repository(t)), `a:b "c"`)
			gittest.Script(t, filepath.Dir(root), `mv shop 'a:b "c"'; cd a:*; `+test.before)
			s := snapshotsOf(t, root)
			s.want(s.after(":"), s.after(test.during), test.want)
		})
	}
}

func TestASubmoduleShowsItsCommitAndIsNamedWhenDirty(t *testing.T) {
	t.Parallel()
	s := snapshotsOf(t, gittest.WithSubmodule(t))
	start, dirty := s.after("touch lib/code"), s.after("echo x >> lib/code")
	if s.want(start, dirty, ""); start.DirtySubmodules != nil || !slices.Equal(dirty.DirtySubmodules, []string{"lib"}) {
		t.Errorf("the dirty submodules are %q, and then %q", start.DirtySubmodules, dirty.DirtySubmodules)
	}
	moved := s.after("git -C lib commit -qam One")
	s.want(start, moved, "lib +1 -1")
	s.want(moved, s.after("git -C lib commit -q --allow-empty -m Two"), "lib +1 -1")
	s.want(start, s.after("rm -rf lib"), "lib +0 -1")
}

func TestTheUsersDiffSettingsDoNotShapeAPatch(t *testing.T) {
	t.Parallel()
	s := snapshotsOf(t, gittest.Repository(t))
	start := s.after(`printf '1\n\n3\n' > 'é*'; echo '* diff=mine' > .gitattributes
		for setting in diff.noprefix diff.mnemonicPrefix diff.suppressBlankEmpty diff.relative; do git config $setting true; done
		git config diff.context 0; git config color.ui always; git config diff.mine.textconv false; git config diff.mine.command false`)
	end := s.after("echo 4 >> 'é*'; seq 101 > éz")
	files, err := s.diff(start, end)
	testkit.Must(t, err)
	if want := "--- a/é*\n+++ b/é*\n@@ -1,3 +1,4 @@\n 1\n \n 3\n+4\n"; !strings.HasSuffix(files[0].Patch, want) {
		t.Errorf("the patch is %q", files[0].Patch)
	}
	whole, err := s.git.FilePatch(s.comparison(start, end), files[1], math.MaxInt)
	if large := files[1]; err != nil || !large.IsLarge || large.Patch != "" || large.Added != 101 || !strings.HasSuffix(whole.Patch, "+101\n") {
		t.Errorf("the large file is %+v, and on request %+v (%v)", large, whole, err)
	}
}

func TestUntrackedFilesPastTheLimitsAreListedByName(t *testing.T) {
	t.Parallel()
	s := snapshotsOf(t, gittest.Repository(t))
	start := s.after("mkdir -p web/packages/a; touch web/packages/a/early")
	huge := s.after("cd web/packages/a; seq 5001 | xargs touch; echo x > ../../new")
	s.want(start, huge, "web/new +1 -0, web/packages an untracked folder of over 5,000 files")
	if _, err := s.diff(start, s.after("git add .")); !errors.Is(err, git.TooManyFilesError{Files: 5002}) {
		t.Errorf("a diff of 5,002 files gives %v", err)
	}

	s = snapshotsOf(t, gittest.Repository(t))
	files, err := s.diff(s.after("truncate -s 10M big; for i in $(seq 18); do ln big big$i; done"), s.after("ln big y; ln big z; echo x > zz"))
	testkit.Must(t, err)
	if len(files) != 3 || !strings.Contains(files[0].SkipReason(), "200 MiB") || files[1].SkipReason() == "" || files[2].Added != 1 {
		t.Errorf("past 200 MiB the diff is %+v", files)
	}
}

func TestRewindingTakesBackOnlyWhatCameAfterTheMoment(t *testing.T) {
	t.Parallel()
	for _, hasEarlier := range []bool{true, false} {
		s := snapshotsOf(t, gittest.Repository(t))
		earlier := s.after("mkdir a b mine; seq 3 > a/moved; seq 5 > b/gone; echo 1 > mine/gone; git add .; git commit -qm More")
		if !hasEarlier {
			earlier = git.Snapshot{}
			// HEAD's log has whole seconds, and the user's commit is not of this one.
			gittest.Script(t, s.Checkout.Root, `sed -E 's/> [0-9]+ /> 1000000000 /' .git/logs/HEAD > .git/log; mv .git/log .git/logs/HEAD`)
		}
		truth := s.after("echo 2 > mine/new; rm mine/gone; echo 3 > web/mine")
		moment := time.Now()
		testkit.Eventually(t, "the clock of files has moved on", func() bool { return git.FileTime().After(moment) })
		late := s.after("mv a c; echo x > c/added; rm -r b; echo x >> web/index.html; git commit -qm Theirs web/index.html")
		rewound, err := s.Rewind(s.git, late, earlier, moment)
		testkit.Must(t, err)
		if s.want(truth, rewound, ""); rewound.Head != truth.Head {
			t.Errorf("HEAD was %s, not %s", truth.Head, rewound.Head)
		}
	}
}

func TestASweepKeepsJustWhatItsTreesHold(t *testing.T) {
	t.Parallel()
	s := snapshotsOf(t, gittest.Repository(t))
	start, dropped, kept := s.after(":"), s.after("mkdir -p a/b; echo secret > a/b/c"), s.after("echo kept > a/b/c")
	_, err := s.Store.Sweep([]string{start.Tree, kept.Tree, ""})
	testkit.Must(t, err)
	s.want(start, kept, "a/b/c +1 -0")
	if _, err := s.diff(start, dropped); !git.IsLost(err) {
		t.Errorf("the dropped snapshot gives %v", err)
	}
	objects := gittest.Contents(t, s.Store.Objects)
	if len(objects) != 4 { // three trees and a file
		t.Errorf("%d objects are left", len(objects))
	}
	for name := range objects {
		if info, _ := os.Stat(filepath.Join(s.Store.Objects, name)); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may read %s", name)
		}
	}
}

func TestTheBaseIsTheGivenOneOrElseTheDefaultBranch(t *testing.T) {
	t.Parallel()
	const topic = "git checkout -qb topic; git commit -q --allow-empty -m Topic; "
	const cloned = "git branch -m dev; git clone -q . ../copy; cd ../copy; "
	for _, test := range []struct{ name, script, given, base, subject string }{
		{"on the default branch", "git branch master", "", "", ""},
		{"a branch", topic + "git checkout -q main; git commit -q --allow-empty -m Later; git checkout -q topic", "", "main", "Start"},
		{"a given base", topic + "git checkout -qb next; git commit -q --allow-empty -m Next", "topic", "topic", "Topic"},
		{"a given base that is gone", topic, "--gone", "main", "Start"},
		{"a detached HEAD", topic + "git checkout -q --detach", "", "main", "Start"},
		{"a remote that is ahead", cloned + "git -C ../shop commit -q --allow-empty -m Pushed; git checkout -qb topic; git pull -q origin dev; git fetch -q", "", "dev", "Pushed"},
		{"an upstream", "git branch -m dev; " + topic + "git branch -qu dev", "", "dev", "Start"},
		{"nothing shared", "git checkout -q --orphan pages; git commit -qm Pages", "", "main", ""},
	} {
		root := gittest.Script(t, gittest.Repository(t), test.script+"\npwd")
		fork, err := newGit(t).FindForkPoint(root, test.given)
		testkit.Must(t, err)
		if fork.Commit != "" {
			fork.Commit = gittest.Run(t, root, "log", "-1", "--format=%s", fork.Commit)
		}
		if want := (git.ForkPoint{Base: test.base, Commit: test.subject}); fork != want {
			t.Errorf("%s: got %+v, want %+v", test.name, fork, want)
		}
	}
}

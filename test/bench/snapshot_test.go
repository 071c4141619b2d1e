//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/sys/git"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

const (
	snapshotFiles, snapshotFolders = 50_000, 1000
	snapshotRuns                   = 15

	gitStatus = "git status"
)

func measureSnapshot(t *testing.T, r *report) {
	root := gittest.Repository(t)
	pathOf := func(n int) string {
		return filepath.Join(root, fmt.Sprintf("part%d/folder%d/file%d.go", n%10, n%snapshotFolders, n))
	}
	for n := range snapshotFiles {
		testkit.WriteFile(t, pathOf(n), strings.Repeat(fmt.Sprintf("// line of file %d\n", n), 40))
	}
	time.Sleep(time.Second)                                                                                     // or git would not trust the files' times, and `git status` would read them all
	gittest.Script(t, root, "git config gc.auto 0; git -c core.bigFileThreshold=1 add .; git commit -qm Files") // in one pack, as after a clone

	checkout, _ := git.Locate(root)
	store := git.Store{Objects: t.TempDir(), Repository: checkout.Repository()}
	g := git.New(t.Context(), gittest.Environ)
	snapshotter := &git.Snapshotter{Checkout: checkout, Store: store, Scratch: t.TempDir()}
	var last git.Snapshot
	take := func(isNew bool) float64 {
		start := time.Now()
		snapshot, err := snapshotter.Take(g)
		elapsed := millisecondsSince(start)
		if err != nil || isNew == (snapshot.Tree == last.Tree) {
			t.Fatalf("the snapshot %+v follows %+v (%v)", snapshot, last, err)
		}
		last = snapshot
		return elapsed
	}
	next := 0
	edit := func() {
		for range 18 {
			next++
			testkit.WriteFile(t, pathOf(next), "changed\n")
		}
		next++
		testkit.Must(t, os.Remove(pathOf(next)))
		testkit.WriteFile(t, pathOf(snapshotFiles+next), "new\n")
		time.Sleep(keyGap)
	}
	const first, edited, unchanged = "a checkout's first", "after 20 edits", "with nothing new"
	times := medians(interleave(snapshotRuns, map[string]func() float64{
		first: func() float64 {
			edit()
			testkit.Must(t, snapshotter.Reset())
			return take(true)
		},
		edited:    func() float64 { edit(); return take(true) },
		unchanged: func() float64 { return take(false) },
		gitStatus: func() float64 {
			start := time.Now()
			gittest.Run(t, root, "--no-optional-locks", "status") // which leaves it no index to write
			return millisecondsSince(start)
		},
	}))
	for _, kind := range []string{first, edited, unchanged} {
		r.add("snapshot of 50,000 files, "+kind, times[kind], "ms", atMost(times[kind]/times[gitStatus], 3, "×"), figures{gitStatus: times[gitStatus]})
	}
}

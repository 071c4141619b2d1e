package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func TestWhatKeepsADiffFromBeingMadeIsNamed(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("bin/ssh", "#!/bin/bash\nexec -a ssh cat\n"))
	r := startIn(t, d, d.Home)
	r.prompt()
	wantRefusal(t, d, "is not in a git repository", r.id)
	wantRefusal(t, d, "is not in a git repository", r.id, "--since", "base")
	testkit.AwaitFile(t, d.StatePath("review"), false)

	root := gittest.Repository(t)
	id := shellIn(d, root)
	gittest.Script(t, root, "echo damaged > .git/index")
	wantRefusal(t, d, "index file smaller than expected", id, "--since", "base")
	d.Type(id, "ssh\r")
	d.Await(id, "it is behind ssh", func(terminal api.Terminal) bool { return terminal.Relay != "" })
	wantRefusal(t, d, "works through ssh", id, "--since", "base")
}

func TestWithNoGitThatIsTheCause(t *testing.T) {
	t.Parallel()
	programs := t.TempDir()
	testkit.Must(t, os.Symlink("/usr/bin/env", filepath.Join(programs, "env")))
	r := start(t, testkit.WithEnv("PATH="+programs))
	r.prompt()
	wantRefusal(t, r.Daemon, `"git" was not found`, r.id)
}

func TestAnObjectThatGitHasPrunedCostsOnlyTheDiffsThatNeedIt(t *testing.T) {
	t.Parallel()
	r := start(t)
	// Git has the text before the file does, or the snapshot of the resting agent might keep a copy that outlasts the pruning.
	r.sh("echo draft | git hash-object -w --stdin; echo draft > a; git add a; git commit -qm Draft")
	r.turn("echo final > a; git commit -qa --amend -m Final")
	r.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
	wantRefusal(t, r.Daemon, "git gc", r.id)
	unreviewed := r.diff(api.SinceReviewed)
	wantFiles(t, unreviewed)
	wantNote(t, unreviewed, "pruned")
	wantFiles(t, r.turn("echo more >> a"), "a +1 -0")
}

func TestNeitherTheHomeFolderNorHeedsOwnIsCopied(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	gittest.Script(t, d.Home, "git init -q; git add .bash_profile; git commit -qm Dotfiles; mkdir project")
	r := startIn(t, d, filepath.Join(d.Home, "project"))
	diff := r.turn("echo key > ../.key; echo '# more' >> ../.bash_profile")
	wantFiles(t, diff, ".bash_profile +1 -0")
	wantNote(t, diff, "whole home folder")

	gittest.Script(t, d.HeedHome, "git init -q")
	r = startIn(t, d, d.HeedHome)
	wantFiles(t, r.turn("echo 1 > one"), "one +1 -0")
}

func TestDeletedSnapshotsAreTakenAnew(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.turn("echo 1 > one")
	testkit.Must(t, os.RemoveAll(r.StatePath("review")))
	wantFiles(t, r.turn("echo 2 >> one"), "one +1 -0")
}

func TestStoredRecordsOfEveryVersionOpenAndANewerOneIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.Stop()
	path := r.StatePath("review", "terminals", r.id+".json")
	sample, err := os.ReadFile(filepath.Join("testdata", "terminal-v1.json"))
	testkit.Must(t, err)
	testkit.WriteFile(t, path, string(sample))
	r.Launch()
	r.Await(r.id, "it has the sample's changes", func(terminal api.Terminal) bool {
		return terminal.Changes == api.DiffStat{Files: 2, Added: 12, Removed: 3}
	})

	r.Stop()
	const newer = `{"version": 99, "data": {}}`
	testkit.WriteFile(t, path, newer)
	r.Launch()
	r.AwaitProblem("newer version")
	if err := r.Client.SetReviewed(t.Context(), r.id, r.diff(api.SinceBase).ID); err == nil {
		t.Error("a mark that cannot be saved was accepted")
	}
	testkit.AwaitStored(t, path, newer)
}

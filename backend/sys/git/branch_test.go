package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"heed/backend/sys/git"
	"heed/backend/sys/guard"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func newGit(t *testing.T) *git.Git { return git.New(t.Context(), gittest.Environ) }

// watch returns a wait for the branch that file events alone bring.
func watch(t *testing.T, folder string) (await func(branch string)) {
	var latest atomic.Value
	watcher := newGit(t).NewWatcher(func(branches map[string]string, fault error) {
		if fault != nil {
			t.Error(fault)
		}
		latest.Store(branches[folder])
	}, guard.New("the watcher", func(_ string, cause error) { t.Error(cause) }))
	t.Cleanup(watcher.Close)
	<-watcher.Watch(func() []string { return []string{folder} })
	return func(branch string) {
		t.Helper()
		testkit.Eventually(t, "the branch is "+branch, func() bool { return latest.Load() == branch })
	}
}

func TestTheBranchFollowsSwitchesRenamesAndADetachedHead(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	await := watch(t, filepath.Join(root, "web"))
	await("main")
	gittest.Run(t, root, "switch", "--create", "feature/größe")
	await("feature/größe")
	gittest.Run(t, root, "branch", "--move", "renamed")
	await("renamed")
	gittest.Run(t, root, "switch", "--detach")
	await(gittest.Run(t, root, "rev-parse", "--short=7", "HEAD"))
}

func TestAWorktreeHasItsOwnBranch(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	gittest.Run(t, root, "worktree", "add", "-b", "side", root+"-side")
	await := watch(t, root+"-side")
	await("side")
	gittest.Run(t, root+"-side", "switch", "--create", "other")
	await("other")
	if branch := newGit(t).Branch(root); branch != "main" {
		t.Errorf("the repository's own branch is %q", branch)
	}
}

func TestTheBranchComesAndGoesWithTheRepository(t *testing.T) {
	t.Parallel()
	root := gittest.Folder(t, "plain")
	await := watch(t, root)
	await("")
	gittest.Run(t, root, "init", "--initial-branch=first")
	await("first")
	testkit.Must(t, os.RemoveAll(root))
	await("")
	gittest.Run(t, filepath.Dir(root), "init", "--initial-branch=second", root)
	await("second")
	gittest.Run(t, root, "switch", "--create", "third")
	await("third")
}

func TestARepositoryMadeInsideAnotherTakesOver(t *testing.T) {
	t.Parallel()
	inner := filepath.Join(gittest.Repository(t), "web")
	await := watch(t, inner)
	await("main")
	gittest.Run(t, inner, "init", "--initial-branch=inner")
	await("inner")
}

func TestARebaseKeepsItsBranch(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	gittest.Run(t, root, "switch", "--create", "topic")
	gittest.Commit(t, root, "a", "Work")
	stopped := exec.CommandContext(t.Context(), "git", "-C", root, "rebase", "--exec", "false", "main")
	stopped.Env = gittest.Environ()
	if stopped.Run() == nil || gittest.Run(t, root, "branch", "--show-current") != "" {
		t.Fatal("the rebase did not stop with HEAD detached")
	}
	if branch := newGit(t).Branch(root); branch != "topic" {
		t.Errorf("the branch is %q", branch)
	}
}

func TestGitIsAskedOnceForEachChangeOfReferenceTables(t *testing.T) {
	t.Parallel()
	root, bin := gittest.Folder(t, "tables"), t.TempDir()
	testkit.WriteFile(t, filepath.Join(root, ".git/HEAD"), "ref: refs/heads/.invalid\n")
	g := git.New(t.Context(), func() []string { return []string{"PATH=" + bin} })
	for _, step := range []struct{ tables, gitSays, want string }{{"1.ref", "main", "main"}, {"1.ref", "unasked", "main"}, {"2.ref", "next", "next"}} {
		testkit.WriteFile(t, filepath.Join(root, ".git/reftable/tables.list"), step.tables)
		testkit.WriteFile(t, filepath.Join(bin, "git"), "#!/bin/sh\necho "+step.gitSays+"\n")
		if branch := g.Branch(root); branch != step.want {
			t.Errorf("%+v: the branch is %q", step, branch)
		}
	}
}

func TestAPanicCostsTheWatcherOneLook(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	var latest atomic.Value
	var problem string
	watcher := newGit(t).NewWatcher(func(branches map[string]string, _ error) {
		if latest.Swap(branches[root]) == nil {
			panic("a bug")
		}
	}, guard.New("the watcher", func(id string, _ error) { problem = id }))
	t.Cleanup(watcher.Close)
	for range 2 {
		<-watcher.Watch(func() []string { return []string{root} })
	}
	gittest.Run(t, root, "switch", "--create", "next")
	testkit.Eventually(t, "the branch is followed", func() bool { return latest.Load() == "next" })
	if problem != "panic-the-watcher" {
		t.Errorf("the problem is %q", problem)
	}
}

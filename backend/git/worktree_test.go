package git_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/git"
	"heed/backend/git/gittest"
	"heed/backend/testkit"
)

func addWorktree(t *testing.T, root, branch string) git.Worktree {
	t.Helper()
	tree, err := newGit(t).AddWorktree(root, branch)
	testkit.Must(t, err)
	return tree
}

func branches(t *testing.T, root string) string {
	return strings.ReplaceAll(gittest.Run(t, root, "branch", "--format=%(refname:short)"), "\n", " ")
}

func TestWorktreesLieBesideTheRepositoryUnderPlainNames(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	for _, want := range []struct{ branch, folder string }{
		{"fix/login", "fix-login"}, {"fix-login", "fix-login-2"}, {"a;$(id)`id`'\"<b>&|#", "a-id-id-b"}, {"$$", "worktree"}, {"größe", "größe"},
	} {
		tree := addWorktree(t, root, want.branch)
		if branch := gittest.Run(t, tree.Root, "branch", "--show-current"); branch != want.branch || tree.Root != root+".worktrees/"+want.folder {
			t.Errorf("%q gave the branch %q in %s", want.branch, branch, tree.Root)
		}
	}
	if status := gittest.Run(t, root, "status", "--short"); status != "" {
		t.Errorf("the repository changed: %s", status)
	}
}

func TestABadBranchNameIsRefusedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	for _, name := range []string{"", "two words", "--force", "-", "../up", "a..b", "HEAD", "@", "@{-1}", "x.lock", "a\x1b[2J", "a\x00b", "a\u009bb"} {
		if _, err := newGit(t).AddWorktree(root, name); err == nil || !strings.Contains(err.Error(), "cannot be a branch's name") {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := os.Stat(root + ".worktrees"); err == nil || branches(t, root) != "main" {
		t.Errorf("something was made; the branches are %s", branches(t, root))
	}
}

func TestARefusedWorktreeNamesTheCause(t *testing.T) {
	t.Parallel()
	root, plain, unborn, hooked := gittest.Repository(t), gittest.Folder(t, "plain"), gittest.Folder(t, "unborn"), gittest.Repository(t)
	gittest.Run(t, unborn, "init")
	testkit.WriteFile(t, filepath.Join(hooked, ".git/hooks/post-checkout"), "#!/bin/sh\necho the hook says no >&2\nexit 1\n")
	for _, c := range []struct{ folder, branch, cause string }{
		{plain, "x", "not in a git repository"}, {unborn, "x", "no commit yet"}, {root, "main", "'main' is already"}, {hooked, "x", "the hook says no"},
	} {
		if _, err := newGit(t).AddWorktree(c.folder, c.branch); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v", c.cause, err)
		}
		if _, err := os.Stat(c.folder + ".worktrees"); err == nil {
			t.Errorf("%q left a folder", c.cause)
		}
	}
	if left := branches(t, hooked) + " " + branches(t, root); left != "main main" {
		t.Errorf("the branches are %s", left)
	}
	if _, err := git.New(t.Context(), func() []string { return nil }).AddWorktree(root, "x"); err == nil || !strings.Contains(err.Error(), `"git" was not found`) {
		t.Errorf("without git: %v", err)
	}
}

func TestUnsavedWorkIsNamed(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	gittest.Run(t, root, "config", "status.showUntrackedFiles", "no")
	tree := addWorktree(t, root, "topic")
	gittest.Commit(t, tree.Root, "picked", "Picked into main")
	gittest.Commit(t, tree.Root, "kept", "Only here")
	gittest.Commit(t, root, "ahead", "Only in main")
	gittest.Run(t, root, "cherry-pick", "topic~")
	testkit.WriteFile(t, filepath.Join(tree.Root, "web/index.html"), "edited")
	testkit.WriteFile(t, filepath.Join(tree.Root, `new "größe".txt`), "")

	work, err := newGit(t).Unsaved(tree)
	testkit.Must(t, err)
	if !slices.Equal(work.Uncommitted, []string{"web/index.html", `new "größe".txt`}) || !slices.Equal(work.Unmerged, []string{"Only here"}) {
		t.Errorf("got %q", work)
	}
}

func TestRemovalDeletesOnlyAMergedBranchThatWasMadeForTheWorktree(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	gittest.Run(t, root, "branch", "existing")
	merged, unmerged, existing := addWorktree(t, root, "merged"), addWorktree(t, root, "unmerged"), addWorktree(t, root, "existing")
	gittest.Commit(t, merged.Root, "a", "Merged")
	gittest.Run(t, root, "merge", "merged")
	gittest.Commit(t, unmerged.Root, "b", "Unmerged")
	testkit.Must(t, os.RemoveAll(existing.Root)) // as by hand
	for _, tree := range []git.Worktree{merged, unmerged, existing} {
		testkit.Must(t, newGit(t).RemoveWorktree(tree))
	}
	if left := branches(t, root); left != "existing main unmerged" {
		t.Errorf("the branches are %s", left)
	}
	if _, err := os.Stat(root + ".worktrees"); err == nil || strings.Contains(gittest.Run(t, root, "worktree", "list"), "\n") {
		t.Error("a worktree is left")
	}
}

func TestAFolderThatIsNoLongerAWorktreeIsLeftAlone(t *testing.T) {
	t.Parallel()
	tree := addWorktree(t, gittest.Repository(t), "topic")
	testkit.Must(t, os.Remove(filepath.Join(tree.Root, ".git")))
	if _, err := newGit(t).Unsaved(tree); err == nil {
		t.Error("its work counts as saved")
	}
	if err := newGit(t).RemoveWorktree(tree); err == nil {
		t.Error("it was removed")
	}
}

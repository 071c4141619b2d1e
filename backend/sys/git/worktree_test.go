package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/sys/git"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func tryWorktree(g *git.Git, folder, branch string) (git.Worktree, error) {
	plan, err := g.PlanWorktree(folder, folder, branch, "", nil)
	if err != nil {
		return git.Worktree{}, err
	}
	tree, err := g.AddWorktree(plan)
	if err != nil {
		return tree, errors.Join(err, g.TakeBack(git.NewRemoval(tree)))
	}
	return tree, nil
}

func trySurvey(t *testing.T, tree git.Worktree) (git.Survey, error) {
	site, err := git.Find(tree, nil)
	if err != nil {
		return git.Survey{}, err
	}
	return newGit(t).Survey(site)
}

func survey(t *testing.T, tree git.Worktree) git.Survey {
	t.Helper()
	found, err := trySurvey(t, tree)
	testkit.Must(t, err)
	return found
}

func removeWorktree(t *testing.T, tree git.Worktree) {
	t.Helper()
	found := survey(t, tree)
	removal := git.NewRemoval(found.Worktree)
	testkit.Must(t, errors.Join(removal.SetAside(), removal.Check(found)))
	testkit.Must(t, newGit(t).Finish(removal))
}

func addWorktree(t *testing.T, root, branch string) git.Worktree {
	t.Helper()
	tree, err := tryWorktree(newGit(t), root, branch)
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
		if _, err := tryWorktree(newGit(t), root, name); err == nil || !strings.Contains(err.Error(), "cannot be a branch's name") {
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
		if _, err := tryWorktree(newGit(t), c.folder, c.branch); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v", c.cause, err)
		}
		if _, err := os.Stat(c.folder + ".worktrees"); err == nil {
			t.Errorf("%q left a folder", c.cause)
		}
	}
	if left := branches(t, hooked) + " " + branches(t, root); left != "main main" {
		t.Errorf("the branches are %s", left)
	}
	if _, err := tryWorktree(git.New(t.Context(), func() []string { return nil }), root, "x"); err == nil || !strings.Contains(err.Error(), `"git" was not found`) {
		t.Errorf("without git: %v", err)
	}
}

func TestABranchThatADeletedWorktreeStillHoldsNamesTheWayOut(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	tree, err := tryWorktree(newGit(t), root, "topic")
	testkit.Must(t, err)
	testkit.Must(t, os.RemoveAll(tree.Root))
	if _, err := tryWorktree(newGit(t), root, "topic"); err == nil || !strings.Contains(err.Error(), "git worktree remove "+tree.Root) {
		t.Errorf("the refusal is %v", err)
	}
	gittest.Run(t, root, "worktree", "remove", tree.Root)
	_, err = tryWorktree(newGit(t), root, "topic")
	testkit.Must(t, err)
}

func TestARepositoryThatCanBeReadOnlyInPartIsNotTakenForDeleted(t *testing.T) {
	t.Parallel()
	for _, part := range []string{"objects", "refs", "worktrees", "worktrees/topic"} {
		root := gittest.Repository(t)
		tree, err := tryWorktree(newGit(t), root, "topic")
		testkit.Must(t, err)
		// A link to itself fails for root too, which no missing permission does.
		path := filepath.Join(root, ".git", part)
		testkit.Must(t, errors.Join(os.Rename(path, path+".aside"), os.Symlink(path, path)))
		if _, err := git.Find(tree, nil); !errors.Is(err, git.ErrUnreadable) {
			t.Errorf("without %s: %v", part, err)
		}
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

	found := survey(t, tree)
	if lost := texts(found); lost != `file: web/index.html (changed); file: new "größe".txt` || !slices.Equal(found.Unmerged, []string{"Only here"}) {
		t.Errorf("got %s, and %q unmerged", lost, found.Unmerged)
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
		removeWorktree(t, tree)
	}
	if left := branches(t, root); left != "existing main unmerged" {
		t.Errorf("the branches are %s", left)
	}
	if _, err := os.Stat(root + ".worktrees"); err == nil || strings.Contains(gittest.Run(t, root, "worktree", "list"), "\n") {
		t.Error("a worktree is left")
	}
}

func TestABranchThatIsCheckedOutElsewhereOutlivesItsWorktree(t *testing.T) {
	t.Parallel()
	root := gittest.Repository(t)
	tree := addWorktree(t, root, "topic")
	gittest.Commit(t, tree.Root, "a", "Unmerged")
	gittest.Script(t, tree.Root, "git switch -q --detach; git -C ../../shop switch -q topic")
	removeWorktree(t, tree)
	if left := branches(t, root); left != "main topic" {
		t.Errorf("the branches are %s", left)
	}
}

func TestABranchThatIsOnlyTriedOutIsNotMerged(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"", "git update-ref refs/remotes/origin/topic topic", "git commit -q --allow-empty -m More"} {
		root := gittest.Repository(t)
		tree := addWorktree(t, root, "topic")
		gittest.Commit(t, tree.Root, "a", "Unmerged")
		gittest.Script(t, root, "git switch -q --detach topic; "+script)
		if found := survey(t, tree); found.DeletesBranch || !slices.Equal(found.Unmerged, []string{"Unmerged"}) {
			t.Errorf("after %q the survey is %+v", script, found)
		}
		removeWorktree(t, tree)
		if left := gittest.Run(t, root, "branch", "--list", "topic"); left != "topic" {
			t.Errorf("after %q the branch is gone", script)
		}
	}
}

func TestAFolderThatIsNoLongerHeedsWorktreeIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"rm ../shop.worktrees/topic/.git",
		"git worktree remove topic; git worktree add -q ../shop.worktrees/topic topic",
		"git worktree remove topic; git clone -q . ../shop.worktrees/topic",
	} {
		root := gittest.Repository(t)
		tree := addWorktree(t, root, "topic")
		gittest.Script(t, root, script)
		if _, err := git.Find(tree, nil); err == nil || !strings.Contains(err.Error(), "remove only the workspace") {
			t.Errorf("after %s: %v", script, err)
		}
	}
}

func TestAFileSavedAfterTheSurveyIsNoticed(t *testing.T) {
	t.Parallel()
	tree := addWorktree(t, gittest.Repository(t), "topic")
	found, removal := survey(t, tree), git.NewRemoval(tree)
	testkit.WriteFile(t, tree.Root+"/web/late", "")
	testkit.Must(t, removal.SetAside())
	if err := removal.Check(found); !errors.Is(err, git.ErrChanged) {
		t.Errorf("the check gave %v", err)
	}
	testkit.Must(t, removal.PutBack())
	if status := gittest.Run(t, tree.Root, "status", "--short"); status != "?? web/late" {
		t.Errorf("the status is %q", status)
	}
}

func TestANameMeansWhatItDoesToGit(t *testing.T) {
	t.Parallel()
	const remotes = `git switch -qc review; git commit -q --allow-empty -m Theirs; git tag v1; git switch -q main
		git clone -q . ../clone; cd ../clone; git commit -q --allow-empty -m Ours; `
	const second = "git remote add fork ../shop; git fetch -q fork; "
	for _, c := range []struct{ script, name, want string }{
		{"", "review", "review origin/review Theirs"},
		{"", "origin/review", "review origin/review Theirs"},
		{"", "remotes/origin/review", "review origin/review Theirs"},
		{"", "origin/main", "Start"},
		{"", "v1", "Theirs"},
		{"", "fresh", "fresh Ours"},
		{"git branch review", "review", "review Ours"},
		{"git branch review", "refs/heads/review", "review Ours"},
		{"git branch review", "origin/review", "Theirs"},
		{"", "origin/typo", "run git fetch"},
		{second, "review", "fork and origin each have"},
		{second, "fork/review", "review fork/review Theirs"},
		{second + "git config checkout.defaultRemote origin", "review", "review origin/review Theirs"},
	} {
		root := gittest.Repository(t)
		gittest.Script(t, root, remotes+c.script)
		tree, err := tryWorktree(newGit(t), filepath.Join(root, "../clone"), c.name)
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v", c.name, err)
			}
			continue
		}
		got := gittest.Script(t, tree.Root, "echo $(git branch --show-current; git rev-parse --abbrev-ref @{u} 2>/dev/null || true; git log -1 --format=%s)")
		if got != c.want {
			t.Errorf("%s after %q gave %q, want %q", c.name, c.script, got, c.want)
		}
	}
}

func TestEveryKindOfRepositoryGivesWorktrees(t *testing.T) {
	t.Parallel()
	for kind, script := range map[string]string{
		"bare":                       "git clone -q --bare shop it",
		"bare, in another":           "git init -q; git clone -q --bare shop it",
		"bare, in .bare":             "git clone -q --bare shop it/.bare; echo gitdir: ./.bare > it/.git; git -C it worktree add -q main",
		"bare, in .git":              "git clone -q --bare shop it/.git",
		"a bare one's worktree":      "git clone -q --bare shop bare; git -C bare worktree add -q ../it main",
		"with a separate git dir":    "git clone -q --separate-git-dir=apart shop it",
		"a submodule":                "git init -q; git submodule -q add ./shop it",
		"a linked worktree":          "git -C shop worktree add -q ../it",
		"shallow":                    `git clone -q --depth=1 "file://$PWD/shop" it`,
		"sparse":                     "git clone -q --sparse shop it",
		"detached":                   "git clone -q shop it; git -C it switch -q --detach",
		"with SHA-256":               "git init -q --object-format=sha256 it; cd it; echo a > a; git add a; git commit -qm Start",
		"with CRLF when checked out": "git clone -q -c core.autocrlf=true shop it",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			parent := filepath.Dir(gittest.Repository(t))
			gittest.Script(t, parent, script)
			tree := addWorktree(t, parent+"/it", "topic")
			if subject := gittest.Run(t, tree.Root, "log", "--format=%s", "topic"); subject != "Start" || tree.Root != parent+"/it.worktrees/topic" {
				t.Errorf("%s has the commits %q", tree.Root, subject)
			}
			if found := survey(t, tree); len(found.Losses)+len(found.Unmerged) > 0 {
				t.Errorf("a fresh worktree holds %s and %q", texts(found), found.Unmerged)
			}
			removeWorktree(t, tree)
			if left := gittest.Script(t, parent+"/it", "git branch --list topic; git worktree list | grep topic || true; ls .. | grep worktrees || true"); left != "" {
				t.Errorf("this is left: %s", left)
			}
		})
	}
}

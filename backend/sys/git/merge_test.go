package git_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/git"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// landing is a repository on main, with a worktree on topic.
type landing struct {
	t    *testing.T
	root string
	tree git.Worktree
}

func newLanding(t *testing.T) landing {
	t.Helper()
	root := gittest.Folder(t, "shop")
	gittest.Script(t, root, `git init -q -b main --template=; mkdir .git/hooks web; echo '*.env' > .gitignore
		for name in a b c web/d; do seq 10 > $name; done; git add .; git commit -qm Start
		git worktree add -q -b topic ../shop.worktrees/topic`)
	return landing{t, root, git.Worktree{Root: root + ".worktrees/topic", Source: root, NewBranch: "topic", Base: "main", Repository: root + "/.git"}}
}

func (l landing) inTarget(script string) string   { return gittest.Script(l.t, l.root, script) }
func (l landing) inWorktree(script string) string { return gittest.Script(l.t, l.tree.Root, script) }

func (l landing) hook(name, script string) {
	testkit.Must(l.t, os.WriteFile(l.root+"/.git/hooks/"+name, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

func (l landing) site() git.Site {
	site, _ := git.Linked(l.tree.Root, &l.tree)
	return site
}

func (l landing) plan() git.MergePlan {
	l.t.Helper()
	plan, err := newGit(l.t).PlanMerge(l.site(), nil)
	testkit.Must(l.t, err)
	return plan
}

func (l landing) try(ctx context.Context, request api.NewMerge) api.MergeResult {
	l.t.Helper()
	result, err := git.New(ctx, gittest.Environ).Merge(l.plan(), request, func() bool { return false })
	testkit.Must(l.t, err)
	if git.HasUnfinishedMerge(l.tree.Repository) {
		l.t.Error("the merge's journal is left")
	}
	return result
}

func (l landing) merge(request api.NewMerge) api.MergeResult {
	l.t.Helper()
	result := l.try(l.t.Context(), request)
	if result.Failure != nil {
		l.t.Fatalf("the merge failed: %+v", *result.Failure)
	}
	return result
}

// refused checks that a merge fails, and changes nothing.
func (l landing) refused(ctx context.Context, request api.NewMerge) api.MergeResult {
	l.t.Helper()
	before := l.bytes()
	result := l.try(ctx, request)
	if result.Failure == nil {
		l.t.Fatalf("it was merged: %+v", result)
	}
	if differences := differences(before, l.bytes()); len(differences) > 0 {
		l.t.Errorf("after %+v, these differ: %q", *result.Failure, differences)
	}
	return result
}

// bytes describes every file and folder of both checkouts and of their git folder, but for the objects and the kept versions.
func (l landing) bytes() map[string]string {
	found := map[string]string{}
	for _, root := range []string{l.root, l.tree.Root} {
		testkit.Must(l.t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if path == l.root+"/.git/objects" || path == l.root+"/.git/heed-kept" {
				return fs.SkipDir
			}
			info, err := entry.Info()
			target, _ := os.Readlink(path)
			var content []byte
			if err == nil && info.Mode().IsRegular() {
				content, err = os.ReadFile(path)
			}
			if strings.HasSuffix(path, "/logs/HEAD") {
				content = []byte(strings.ReplaceAll(string(content), "\t\n", "\n")) // git ends an empty message so when it rewrites a reflog
			}
			found[path] = fmt.Sprint(info.Mode(), target, sha256.Sum256(content))
			return err
		}))
	}
	return found
}

func differences(before, after map[string]string) (paths []string) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for path := range all {
		if before[path] != after[path] {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (l landing) standing() git.Standing {
	l.t.Helper()
	standing, err := newGit(l.t).Standing(l.site())
	testkit.Must(l.t, err)
	return standing
}

func (l landing) expect(what, got, want string) {
	l.t.Helper()
	if got != want {
		l.t.Errorf("%s is %q, not %q", what, got, want)
	}
}

const (
	oneCommit  = `echo new > new; sed -i.old s/^1$/one/ a; rm a.old; git add .; git commit -qm One`
	twoCommits = oneCommit + `; echo two >> new; git commit -qam Two`
	moveOn     = `echo on >> c; git commit -qam 'Move on'`
	// unrelatedWork is of every kind, in files that oneCommit does not touch.
	unrelatedWork = `echo staged >> b; git add b; echo unstaged >> b; echo more >> web/d; echo s > staged; git add staged
		echo i > intended; git add -N intended; echo u > untracked; echo secret > my.env`
	showWork = `git status --porcelain --ignored; git diff; git diff --cached; git stash list`
)

func TestAMergeLeavesUnrelatedWorkInTheTargetAsItWas(t *testing.T) {
	for name, test := range map[string]struct {
		before  string
		request api.NewMerge
		log     string
	}{
		"fast-forward":      {"", api.NewMerge{}, "Two One Start"},
		"merge commit":      {moveOn, api.NewMerge{}, "Merge branch 'topic' Move on Start"},
		"merge.ff is false": {"git config merge.ff false", api.NewMerge{}, "Merge branch 'topic' Start"},
		"squash":            {moveOn + "; git config merge.ff false", api.NewMerge{Squash: true, Message: "#7 All"}, "#7 All Move on Start"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.inWorktree(twoCommits)
			l.inTarget("git config merge.autoStash true\n" + test.before + "\n" + unrelatedWork)
			work := l.inTarget(showWork)
			l.merge(test.request)
			l.expect("the target's work", l.inTarget(showWork), work)
			l.expect("the log", l.inTarget("git log --first-parent --format=%s | xargs -d'\n'"), test.log)
			l.expect("what arrived", l.inTarget("git diff --name-only topic main -- . ':!c'; cat new"), "new\ntwo")
			if standing := l.standing(); !standing.Merged {
				t.Errorf("the standing is %+v", standing)
			}
		})
	}
}

func TestWhatIsUncommittedIsCommittedFirstWithTheUsersHooks(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inTarget(moveOn)
	l.inWorktree(`echo x >> a; git rm -q b; echo n > 'odd
name'; echo secret > my.env; git init -q inner`)
	for _, name := range []string{"pre-commit", "commit-msg", "pre-merge-commit", "post-merge"} {
		l.hook(name, `echo `+name+` $(git branch --show-current) >> `+l.root+`/../ran`)
	}
	want := []api.UncommittedFile{{Path: "a", Change: "changed"}, {Path: "b", Change: "deleted"}, {Path: "odd\nname", Change: "new"}}
	if plan := l.plan(); !slices.Equal(plan.Uncommitted, want) || plan.CommitCount != 0 || plan.Target != "main" || len(plan.Notes) != 1 {
		t.Errorf("the plan is %+v", plan.MergePlan)
	}
	l.merge(api.NewMerge{Commit: true, Message: "Finish"})
	l.expect("the hooks' order", l.inTarget("xargs < ../ran"), "pre-commit topic commit-msg topic pre-merge-commit main commit-msg main post-merge main")
	l.expect("the worktree", l.inWorktree("git status --porcelain; git log -1 --format=%s"), "?? inner/\nFinish")
	l.expect("the target", l.inTarget("git status --porcelain; git ls-files | xargs"), `.gitignore a c odd\nname web/d`)
}

func TestARefusedMergeNamesItsCauseAndChangesNothing(t *testing.T) {
	const formatter = `echo formatted >> a; echo formatted >> c; echo junk > junk; echo 'lint: 3 errors'; exit 1`
	for name, test := range map[string]struct {
		target, worktree, hook, script string
		squash                         bool
		cause                          api.MergeCause
		says                           string
	}{
		"a conflict":                {target: "echo mine > new; git add .; git commit -qm Mine", cause: api.MergeConflict, says: "[new]"},
		"a conflict with options":   {target: "echo mine > new; git add .; git commit -qm Mine; git config branch.main.mergeOptions --log", cause: api.MergeConflict, says: "[new]"},
		"an unstaged change":        {target: "git config merge.autoStash true; echo mine >> a", cause: api.MergeInTheWay, says: "[a]"},
		"a change that git ignores": {target: "git update-index --assume-unchanged a; echo mine >> a", cause: api.MergeInTheWay, says: "[a]"},
		"an ignored file":           {target: "echo mine > x.env", worktree: "echo theirs > x.env; git add -f x.env", cause: api.MergeInTheWay, says: "[x.env]"},
		"a file in a lost folder":   {target: "echo mine > web/x.env", worktree: "rm -r web; echo file > web", cause: api.MergeInTheWay, says: "[web/x.env]"},
		"a locked target":           {target: "touch .git/index.lock", cause: api.MergeLocked, says: "shop/.git/index.lock"},
		"a locked worktree":         {target: "touch .git/worktrees/topic/index.lock", cause: api.MergeLocked, says: "topic/index.lock"},
		"merge.ff is only":          {target: "git config merge.ff only", cause: api.MergeRefused, says: "fast-forward"},
		"a failed signature":        {target: "git config commit.gpgSign true; git config gpg.program false", cause: api.MergeRefused, says: "failed to sign"},
		"a formatter":               {hook: "pre-commit", script: formatter, cause: api.MergeRefused, says: "pre-commit hook refused the commit in the worktree. [] lint: 3 errors"},
		"a silent hook":             {target: unrelatedWork, hook: "pre-merge-commit", script: "exit 1", cause: api.MergeRefused, says: "pre-merge-commit hook refused the merge"},
		"a hook that stashes":       {target: "echo mine >> b", hook: "pre-merge-commit", script: "git checkout -- b; exit 1", cause: api.MergeRefused, says: "pre-merge-commit"},
		"a hook that adds all":      {target: "echo mine >> b; echo u > u", squash: true, hook: "pre-commit", script: "git add -A", cause: api.MergeInTheWay, says: "[b u]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.inWorktree(oneCommit + "; echo staged >> new; git add new; echo draft >> a\n" + test.worktree)
			l.inTarget(moveOn + "\n" + test.target)
			if test.hook != "" {
				l.hook(test.hook, test.script)
			}
			failure := l.refused(t.Context(), api.NewMerge{Commit: true, Squash: test.squash, Message: "Finish"}).Failure
			if said := fmt.Sprint(failure.Summary, " ", failure.Files, " ", failure.Output); failure.Cause != test.cause || !strings.Contains(said, test.says) {
				t.Errorf("the cause is %s: %s", failure.Cause, said)
			}
		})
	}
}

func TestEditsMadeDuringAFailingHookAreNeverLost(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree(oneCommit)
	l.inTarget(moveOn + "; echo before >> b")
	l.hook("pre-merge-commit", "for name in a b c; do echo saved >> $name; done; exit 1")
	notes := strings.Join(l.try(t.Context(), api.NewMerge{}).Notes, "\n")
	l.expect("the ends of the files", l.inTarget("tail -qn1 a b c .git/heed-kept/*/target/a .git/heed-kept/*/target/b | xargs"), "10 saved saved saved before")
	for _, part := range []string{"changed a in", "changed b in", "changed c in", "heed-kept"} {
		if !strings.Contains(notes, part) {
			t.Errorf("the notes lack %q: %s", part, notes)
		}
	}
}

func TestTheEditsOfAWorkingAgentAreNotUndone(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree("echo draft >> a")
	l.hook("pre-commit", "echo agent >> a; exit 1")
	result, err := newGit(t).Merge(l.plan(), api.NewMerge{Commit: true, Message: "Finish"}, func() bool { return true })
	testkit.Must(t, err)
	l.expect("the worktree", l.inWorktree("tail -n1 a; git status --porcelain"), "agent\n M a")
	if result.Failure == nil || len(result.Notes) != 1 {
		t.Errorf("the result is %+v", result)
	}
}

func TestUndoingSparesWhatAnotherGitHasDoneInTheWorktree(t *testing.T) {
	// A commit that was under way needs no lock to end. It has none of the variables that Heed gives to hooks.
	const agentsCommit = "unset GIT_REFLOG_ACTION; git update-ref -m 'commit: Agent' HEAD $(git commit-tree -m Agent -p HEAD $(git write-tree))"
	for name, test := range map[string]struct{ before, hook, script, want string }{
		"a commit just before":         {before: "git commit -qam Agent", want: "Agent Start"},
		"a commit during Heed's":       {hook: "pre-commit", script: agentsCommit, want: "Agent Start"},
		"a commit after Heed's":        {hook: "post-commit", script: agentsCommit, want: "Agent Finish Start"},
		"a commit that takes the lock": {hook: "post-commit", script: "rm $(git rev-parse --git-dir)/index.lock; " + agentsCommit, want: "Agent Finish Start"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.inTarget(moveOn)
			l.inWorktree("echo draft >> a")
			plan := l.plan()
			l.inWorktree(test.before)
			l.hook("pre-merge-commit", "exit 1")
			if test.hook != "" {
				l.hook(test.hook, test.script)
			}
			result, err := newGit(t).Merge(plan, api.NewMerge{Commit: true, Message: "Finish"}, func() bool { return true })
			if !errors.Is(err, git.ErrPlanChanged) && !strings.Contains(fmt.Sprint(result.Notes), "Another git") {
				t.Errorf("the result is %+v, %v", result, err)
			}
			l.expect("the worktree's commits", l.inWorktree("git log --format=%s | xargs; git add ."), test.want)
		})
	}
}

func TestHeedsOwnCommitIsTakenBackHoweverItWasMade(t *testing.T) {
	for name, setUp := range map[string]func(landing){
		"without reflogs": func(l landing) {
			l.inTarget("git config core.logAllRefUpdates false; rm -r .git/logs .git/worktrees/*/logs")
		},
		"on a detached HEAD": func(l landing) { l.inWorktree("git checkout -q --detach") },
		"amended by a hook":  func(l landing) { l.hook("post-commit", `rm "$0"; git commit -q --amend -m Amended`) },
		"on an earlier of Heed's": func(l landing) {
			l.inWorktree("echo first >> b")
			l.merge(api.NewMerge{Commit: true, Message: "First"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.inTarget(moveOn)
			setUp(l)
			l.hook("pre-merge-commit", "exit 1")
			const describe = "git log --format=%H; git status --porcelain"
			before := l.inWorktree("echo draft >> a; " + describe)
			if result := l.try(t.Context(), api.NewMerge{Commit: true, Message: "Finish"}); result.Failure == nil || len(result.Notes) > 0 {
				t.Errorf("the result is %+v", result)
			}
			l.expect("the worktree", l.inWorktree(describe), before)
		})
	}
}

func TestASigningProgramThatWaitsCanBeCancelled(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree(oneCommit)
	l.hook("sign", "touch "+l.root+"/../waiting; exec sleep 600")
	l.inTarget(moveOn + "; git config commit.gpgSign true; git config gpg.program $PWD/.git/hooks/sign\n" + unrelatedWork)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		testkit.AwaitFile(t, l.root+"/../waiting", true)
	}()
	if failure := l.refused(ctx, api.NewMerge{}).Failure; failure.Cause != api.MergeCancelled {
		t.Errorf("the failure is %+v", failure)
	}
}

func TestOnlyWhatWasShownIsMerged(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree(oneCommit + "; echo draft >> a")
	shown := l.plan()
	l.inTarget(moveOn)
	l.inWorktree("echo later >> a")
	if now := l.plan(); now.Covers(api.NewMerge{Token: shown.Token, Commit: true}) || !now.Covers(api.NewMerge{Token: shown.Token}) {
		t.Error("an edit must spoil the token only for a merge that commits it")
	}
	before := l.bytes()
	_, err := newGit(t).Merge(shown, api.NewMerge{Commit: true, Message: "Finish"}, func() bool { return false })
	if changed := differences(before, l.bytes()); !errors.Is(err, git.ErrPlanChanged) || len(changed) > 0 {
		t.Errorf("an edit after the last check gave %v, and changed %q", err, changed)
	}
	l.inWorktree("git commit -qam Later")
	if l.plan().Covers(api.NewMerge{Token: shown.Token}) {
		t.Error("the token covers a later commit")
	}
}

func TestTheTargetIsTheBaseWhereverThatIsCheckedOut(t *testing.T) {
	for name, test := range map[string]struct{ target, worktree, base, folder string }{
		"nowhere":             {target: "git switch -qc other", base: "main"},
		"the HEAD detached":   {target: "git switch -q --detach", base: "main"},
		"in another worktree": {target: "git switch -qc other; git worktree add -q ../elsewhere main", base: "main", folder: "elsewhere"},
		"a remote's base":     {target: "git update-ref refs/remotes/origin/main main~", base: "origin/main", folder: "shop"},
		"an old record":       {folder: "shop"},
		"a detached worktree": {worktree: "git switch -q --detach", base: "main", folder: "shop"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.tree.Base = test.base
			l.inWorktree(test.worktree + "\n" + oneCommit + "; echo draft >> new")
			l.inTarget(moveOn + "\n" + test.target)
			worktrees := l.inTarget("git worktree list | wc -l")
			if folder := l.plan().TargetFolder; folder[strings.LastIndex(folder, "/")+1:] != test.folder {
				t.Errorf("the target is in %q", folder)
			}
			l.hook("pre-merge-commit", "exit 1")
			l.refused(t.Context(), api.NewMerge{Commit: true, Message: "Finish"})
			l.hook("pre-merge-commit", "exit 0")
			l.merge(api.NewMerge{Commit: true, Message: "Finish"})
			l.expect("what arrived", l.inTarget("git status --porcelain; git show main:new"), "new\ndraft")
			l.expect("the number of worktrees", l.inTarget("git worktree list | wc -l"), worktrees)
			if found := survey(t, l.tree); len(found.Losses)+len(found.Unmerged) > 0 || !found.DeletesBranch {
				t.Errorf("a removal would find %+v", found)
			}
		})
	}
}

func TestAMergeIsNotPlannedInTheMiddleOfSomethingElse(t *testing.T) {
	for says, test := range map[string]struct{ target, worktree, base string }{
		"a merge is under way":     {target: "git merge -q --no-commit topic", base: "main"},
		"a rebase is under way":    {worktree: "git rebase -q --exec false main || true", base: "main"},
		"no branch to merge into":  {target: "git switch -q --detach"},
		"no local branch release":  {target: "git update-ref refs/remotes/origin/release main", base: "origin/release"},
		"in a folder that is gone": {target: "git switch -qc other; git worktree add -q ../gone main; rm -r ../gone", base: "main"},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.tree.Base = test.base
			l.inWorktree(oneCommit)
			l.inTarget(moveOn + "\n" + test.target)
			l.inWorktree(test.worktree)
			if _, err := newGit(t).PlanMerge(l.site(), nil); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestASubmodulesOwnWorkIsNeitherMergedNorTouched(t *testing.T) {
	t.Parallel()
	root := gittest.WithSubmodule(t)
	l := landing{t, root, addWorktree(t, root, "topic")}
	l.inWorktree("git submodule -q update --init; cd lib; echo next >> code; git commit -qam Next; echo draft >> code")
	l.inTarget("git config submodule.recurse true; echo mine >> lib/code")
	l.expect("the plan's note", strings.Join(l.plan().Notes, ""), "The submodule lib has uncommitted changes of its own, which are not merged.")
	if notes := l.merge(api.NewMerge{Commit: true, Message: "Move lib"}).Notes; len(notes) != 1 || !strings.Contains(notes[0], "git submodule update") {
		t.Errorf("the notes are %q", notes)
	}
	l.expect("the recorded commit", l.inTarget("git rev-parse HEAD:lib"), l.inWorktree("git -C lib rev-parse HEAD"))
	l.expect("the target's submodule", l.inTarget("cat lib/code"), "code\nmine")
}

func TestASparseTargetWithStagedWorkGainsNoDeletions(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree("echo x >> web/d; echo e > web/e; git add .; git commit -qm Web")
	l.inTarget("git sparse-checkout set other; echo staged >> b; git add b")
	l.merge(api.NewMerge{})
	l.expect("the target", l.inTarget("git status --porcelain"), "M  b")
}

func TestABareRepositorysBranchIsMergedInto(t *testing.T) {
	t.Parallel()
	root := gittest.Folder(t, "shop.git")
	gittest.Run(t, root, "clone", "--quiet", "--bare", gittest.Repository(t), ".")
	l := landing{t, root, addWorktree(t, root, "topic")}
	gittest.Commit(t, l.tree.Root, "a", "One")
	l.merge(api.NewMerge{Squash: true, Message: "All"})
	l.expect("the log", l.inTarget("git log --format=%s main | xargs; ls worktrees"), "All Start\ntopic")
}

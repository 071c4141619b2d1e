package git_test

import (
	"testing"

	"heed/backend/api"
	"heed/backend/sys/git"
)

func TestAWorktreeIsMergedOnlyOnceItsOwnCommitsHaveArrived(t *testing.T) {
	const squash = "git merge -q --squash topic; git commit -qm All; "
	for name, test := range map[string]struct {
		first, target, then string
		ahead               int
		merged              bool
	}{
		"fresh":                        {},
		"only following its base":      {target: moveOn, then: "git rebase -q main"},
		"its commit thrown away":       {first: oneCommit + "; git reset -q --hard main"},
		"with commits":                 {first: twoCommits, target: moveOn, ahead: 2},
		"merged by hand":               {first: twoCommits, target: "git merge -q topic; " + moveOn, merged: true},
		"picked":                       {first: twoCommits, target: moveOn + "; git cherry-pick topic~ topic", merged: true},
		"squashed by hand":             {first: twoCommits, target: squash + "echo other > new; git commit -qam Other", merged: true},
		"indented since such a squash": {first: twoCommits, target: squash, then: "printf 'new\\n  two\\n' > new; git commit -qam Indent", ahead: 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.inWorktree(test.first)
			l.inTarget(test.target)
			l.inWorktree(test.then)
			before := l.inTarget("git count-objects")
			if standing := l.standing(); standing != (git.Standing{Target: "main", Ahead: test.ahead, Merged: test.merged}) {
				t.Errorf("the standing is %+v", standing)
			}
			l.expect("the number of objects", l.inTarget("git count-objects"), before)
		})
	}
}

func TestASquashedBranchCountsAsMergedForAsLongAsTheTargetHasTheSquash(t *testing.T) {
	for name, test := range map[string]struct {
		target, worktree string
		ahead            int
	}{
		"the same lines changed again": {target: "sed -i.old s/one/uno/ a; git commit -qam Again"},
		"the squash rebased":           {target: "git switch -qc up main~; " + moveOn + "; git rebase -q up main"},
		"the squash taken back":        {target: "git reset -q --hard main~", ahead: 2},
		"a commit since":               {worktree: "echo three >> new; git commit -qam Three", ahead: 1},
		"the squash merged back":       {target: moveOn, worktree: "git merge -q --no-edit main"},
		"merged back with an edit":     {worktree: "git merge -q --no-commit main; echo three >> new; git commit -qam Merge", ahead: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLanding(t)
			l.inWorktree(twoCommits)
			// This changes the lines around the branch's, so that the squash's patch is not the branch's.
			l.inTarget("sed -i.old s/^3$/three/ a; rm a.old; git commit -qam Near")
			l.merge(api.NewMerge{Squash: true})
			l.expect("the message", l.inTarget("git log -1 --format=%B"), "One\n\n* One\n* Two")
			l.inTarget(test.target)
			l.inWorktree(test.worktree)
			isMerged := test.ahead == 0
			if standing := l.standing(); standing.Ahead != test.ahead || standing.Merged != isMerged {
				t.Errorf("the standing is %+v", standing)
			}
			if found := survey(t, l.tree); len(found.Losses) > 0 || len(found.Unmerged) != test.ahead || found.DeletesBranch != isMerged {
				t.Errorf("a removal would find %+v", found)
			}
			removeWorktree(t, l.tree)
			if left := l.inTarget("git branch --list topic"); (left == "") != isMerged {
				t.Errorf("the branches are %q", left)
			}
		})
	}
}

func TestASecondSquashBringsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree(twoCommits)
	l.inTarget(moveOn)
	l.merge(api.NewMerge{Squash: true})
	l.inTarget("echo later >> a; git commit -qam Later")
	l.inWorktree("echo rewritten > new; git commit -qam Rewrite")
	l.merge(api.NewMerge{Squash: true})
	l.expect("the target", l.inTarget("git show --format=%s --name-only | xargs; tail -qn1 new a c | xargs"), "Rewrite new\nrewritten later on")
	if standing := l.standing(); !standing.Merged {
		t.Errorf("the standing is %+v", standing)
	}
}

func TestASecondSquashsConflictCanBeResolvedInTheWorktree(t *testing.T) {
	t.Parallel()
	l := newLanding(t)
	l.inWorktree(twoCommits)
	l.inTarget(moveOn)
	l.merge(api.NewMerge{Squash: true})
	l.inTarget("echo main >> new; git commit -qam Clash")
	l.inWorktree("echo topic >> new; git commit -qam Three -m 'The reason.'")
	if failure := l.refused(t.Context(), api.NewMerge{Squash: true}).Failure; failure.Cause != api.MergeConflict {
		t.Fatalf("the failure is %+v", failure)
	}
	l.inWorktree("git merge -q main || echo resolved > new; git commit -qam Resolve")
	l.inTarget(moveOn)
	l.merge(api.NewMerge{Squash: true})
	l.expect("the target", l.inTarget("cat new; git log -1 --format=%B"), "resolved\nThree\n\nThe reason.")
	if standing := l.standing(); !standing.Merged {
		t.Errorf("the standing is %+v", standing)
	}
}

package workspace_test

import (
	"testing"

	"heed/backend/api"
	"heed/backend/feature/workspace"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func TestAWorktreeStartsAtItsBaseAndRemembersIt(t *testing.T) {
	s := openShop(t)
	gittest.Script(t, s.root, `git switch -qc release; git commit -q --allow-empty -m Release; git tag v1; git switch -q main; git tag release
		git remote add origin ../nowhere; git update-ref refs/remotes/origin/next refs/heads/release`)
	cases := []struct{ branch, base, wantBase, wantCommit string }{
		{"plain", "", "main", "Start"},
		{"local", "release", "release", "Release"},
		{"remote", "origin/next", "origin/next", "Release"},
		{"tagged", "v1", "", "Release"},
		{"next", "main", "main", "Start"}, // not the remote's branch of that name
	}
	for _, c := range cases {
		s.heed("workspace", "worktree", "add", "--base="+c.base, "shop", c.branch)
	}
	stored, err := workspace.Open(workspace.FileIn(s.Paths()), func([]api.Workspace) {})
	testkit.Must(t, err)
	for _, c := range cases {
		root := s.root + ".worktrees/" + c.branch
		if base, commit := stored.BaseOf(root), gittest.Run(t, root, "log", "-1", "--format=%s"); base != c.wantBase || commit != c.wantCommit {
			t.Errorf("%+v has the base %q and is at %q", c, base, commit)
		}
		if upstream := gittest.Run(t, root, "for-each-ref", "--format=%(upstream)", "refs/heads/"+c.branch); upstream != "" {
			t.Errorf("a push of %s would go to %s", c.branch, upstream)
		}
	}
}

func TestABaseNeverChecksOutABranchThatExists(t *testing.T) {
	s := openShop(t)
	gittest.Run(t, s.root, "branch", "old")
	s.refused([]string{"workspace", "worktree", "add", "--base=main", "shop", "old"}, "already a branch old")
	for _, base := range []string{"missing", "--all"} {
		s.refused([]string{"workspace", "worktree", "add", "--base=" + base, "shop", "new"}, base, "no branch, tag or commit")
	}
	if branches := gittest.Run(t, s.root, "branch", "--list", "new"); branches != "" || len(s.list()) != 1 {
		t.Errorf("a refusal left %q and %+v", branches, s.list())
	}
}

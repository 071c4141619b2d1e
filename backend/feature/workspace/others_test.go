package workspace_test

import (
	"os"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func othersOf(workspace api.Workspace) (names string) {
	if workspace.OtherWorktrees != nil {
		for _, other := range *workspace.OtherWorktrees {
			names += other.Name + " "
		}
	}
	return strings.TrimSpace(names)
}

func TestOtherToolsWorktreesAppearAndVanishByThemselves(t *testing.T) {
	s := openShop(t)
	events := s.Record()
	for _, step := range [][2]string{
		{"git worktree add -q .claude/worktrees/one -b worktree-one", "worktree-one"},
		{"git worktree add -q --detach ../two", "worktree-one two"},
		{"git -C ../two switch -qc second", "worktree-one second"},
		{"git worktree remove .claude/worktrees/one", "second"},
		{"rm -r ../two", ""},
	} {
		gittest.Script(t, s.root, step[0])
		testkit.Eventually(t, "the last event lists "+step[1], func() bool {
			all := events.Of(api.EventWorkspaces)
			return len(all) > 0 && othersOf(all[len(all)-1].Workspaces[0]) == step[1]
		})
	}
	s.worktree("own")
	if list := s.list(); len(list) != 2 || othersOf(list[0]) != "" {
		t.Errorf("the workspaces are %+v", list)
	}
}

func TestAnotherToolsWorktreeIsMergedButOnlyRemovedAfterAQuestion(t *testing.T) {
	s := openShop(t, withIdentity)
	gittest.Run(t, s.root, "worktree", "add", "../topic")
	gittest.Commit(t, s.root+"/../topic", "done.txt", "The work")
	s.heed(mergeTopic()...)
	if !exists(s.root+"/done.txt") || len(s.list()) != 1 {
		t.Errorf("it is not merged, or has become a workspace: %+v", s.list())
	}
	remove := []string{"workspace", "worktree", "rm", "topic"}
	s.refused(append(remove, "--yes"), "no workspace has")

	id := s.heed("workspace", "worktree", "open", "topic")
	if list := s.list(); s.heed("workspace", "worktree", "open", "topic") != id || list[1].ParentID != s.id || list[1].Worktree != "" || !list[1].Merged || othersOf(list[0]) != "" {
		t.Errorf("the workspaces are %+v", list)
	}
	s.refused(remove, "Heed did not make it")
	s.refused(append(remove, "--yes"), "only after asking")
	if err := s.Client.RemoveWorktree(t.Context(), id, false); err == nil {
		t.Fatal("it was removed with no question")
	}
	account, err := s.Client.WorktreeLosses(t.Context(), id)
	testkit.Must(t, err)
	testkit.Must(t, s.Client.RemoveConfirmedWorktree(t.Context(), id, account.Token))
	if left := gittest.Script(t, s.root, "git branch --list topic; git worktree list | wc -l | xargs"); left != "topic\n1" || exists(s.root+"/../topic") {
		t.Errorf("the branch and the number of checkouts are %q", left)
	}
}

func TestAWorktreeThatAnotherToolHasLockedIsNotOfferedForRemoval(t *testing.T) {
	s := openShop(t)
	gittest.Run(t, s.root, "worktree", "add", "--lock", "--reason", "claude session topic", "../topic")
	plan, err := s.Client.PlanMerge(t.Context(), "topic")
	testkit.Must(t, err)
	if plan.Removable {
		t.Error("the plan offers to remove it")
	}
	remove := []string{"workspace", "worktree", "rm", plan.WorkspaceID}
	s.refused(remove, "is locked", "claude session topic")
	gittest.Run(t, s.root, "worktree", "unlock", "../topic")
	s.refused(remove, "Heed did not make it")
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "no workspace has")
}

func TestTheWorkspaceOfARemovedWorktreeGoesWithItsLastTab(t *testing.T) {
	s := openShop(t)
	gittest.Script(t, s.root, "git worktree add -q ../topic; git worktree add -q ../away")
	s.heed("workspace", "worktree", "open", "away")
	tab := s.shell("--workspace", s.heed("workspace", "worktree", "open", "topic"))
	testkit.Must(t, os.Rename(s.root+"/../away", s.root+"/../unmounted"))
	gittest.Run(t, s.root, "worktree", "remove", "../topic")
	if list := s.list(); len(list) != 3 {
		t.Fatalf("a workspace with a tab, or one that git still knows, has gone: %+v", list)
	}
	events := s.Record()
	s.heed("close", tab)
	events.Await(api.EventWorkspaces, func(event api.Event) bool { return len(event.Workspaces) == 2 && event.Workspaces[1].Name == "away" })
}

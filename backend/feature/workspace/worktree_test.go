package workspace_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAWorktreeIsSetUpInViewAndNestedUnderItsRepository(t *testing.T) {
	s := openShop(t)
	testkit.WriteFile(t, s.root+"/.env", "from the repository\n")
	s.heed("workspace", "setup", "shop", `cp "$HEED_REPOSITORY/.env" . && echo set-up $((6*7)); read`)
	id := s.heed("workspace", "worktree", "add", "shop", "fix/login", "--", "sed", "s/^/agent: /", ".env")
	s.AwaitText(id, "set-up 42")
	if strings.Contains(s.Screen(id), "agent: from") {
		t.Error("the agent started before the set-up ended")
	}
	s.Type(id, "\r")
	s.AwaitText(id, "agent: from the repository")

	terminal, made := s.Terminal(id), s.list()[1]
	folder := s.root + ".worktrees/fix-login"
	if made.Name != "fix/login" || made.Branch != "fix/login" || made.ParentID != s.id || made.Folder != folder {
		t.Errorf("the workspace is %+v", made)
	}
	if terminal.WorkspaceID != made.ID || terminal.Cwd != folder {
		t.Errorf("the terminal is in %q, at %s", terminal.WorkspaceID, terminal.Cwd)
	}
}

func TestAWorktreeMadeFromAWorktreeStartsFromItsBranch(t *testing.T) {
	s := openShop(t)
	_, first := s.worktree("first")
	gittest.Commit(t, first, "a", "Only on first")
	id := s.heed("workspace", "worktree", "add", "first", "second", "--", "sh", "-c", `echo "$(git log -1 --format=%s) from ${HEED_REPOSITORY##*/}."`)
	s.AwaitText(id, "Only on first from shop.")
	if made := s.list()[2]; made.ParentID != s.id || made.Folder != s.root+".worktrees/second" {
		t.Errorf("the workspace is %+v", made)
	}
	s.heed("close", id)
	s.heed("workspace", "worktree", "rm", "second")
	if left := gittest.Run(t, s.root, "branch", "--list", "second"); left != "" {
		t.Error("a branch with nothing of its own is left")
	}
}

func TestAWorktreeOfASubfolderOpensInThatSubfolder(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "add", s.root+"/web")
	id := s.heed("workspace", "worktree", "add", "web", "topic")
	if cwd := s.Terminal(id).Cwd; cwd != s.root+".worktrees/topic/web" {
		t.Errorf("it opened in %s", cwd)
	}
	s.heed("workspace", "worktree", "rm", "topic")
	if exists(s.root+".worktrees") || len(s.list()) != 2 {
		t.Errorf("something is left: %+v", s.list())
	}
}

func TestABranchNameStaysText(t *testing.T) {
	s := openShop(t)
	const branch = "a;$(>made)`>made`'\"<b>"
	id := s.heed("workspace", "worktree", "add", "shop", branch, "--", "git", "branch", "--format=on %(refname:short)")
	s.AwaitText(id, "on "+branch)
	if made := s.list()[1]; made.Branch != branch || exists(made.Folder+"/made") || exists(s.root+"/made") || exists(s.Home+"/made") {
		t.Errorf("the name was run, or changed: %+v", made)
	}
}

func TestRemovingAWorktreeNamesUnsavedWorkAndAsksFirst(t *testing.T) {
	s := openShop(t)
	id, folder := s.heed("workspace", "worktree", "add", "shop", "topic"), s.root+".worktrees/topic"
	gittest.Commit(t, folder, "done.txt", "Half of the work")
	testkit.WriteFile(t, filepath.Join(folder, "draft.txt"), "the other half")

	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "draft.txt", "Half of the work", "--yes")
	refusal, _ := s.Client.RemoveWorktree(t.Context(), "topic", false).(*client.Error) //nolint:errorlint // the client does not wrap it
	if refusal == nil || refusal.Status != http.StatusConflict || !strings.Contains(refusal.Message, "draft.txt") {
		t.Errorf("the route answered %+v", refusal)
	}
	asker := s.shell()
	answer := func(word, outcome string) {
		s.Type(asker, "clear; heed workspace worktree rm topic; echo code $?\r")
		testkit.Eventually(t, "it asks", func() bool { return strings.HasSuffix(strings.TrimSpace(s.Screen(asker)), "[y/N]") })
		s.Type(asker, word+"\r")
		s.AwaitText(asker, outcome)
	}
	answer("", "code 1")
	if !exists(folder+"/draft.txt") || s.Terminal(id).Exited {
		t.Fatal("it was removed without a yes")
	}
	answer("y", "code 0")
	if _, err := s.Client.Terminal(t.Context(), id); err == nil || exists(folder) || len(s.list()) != 1 {
		t.Error("its tab, folder or workspace is left")
	}
	if subject := gittest.Run(t, s.root, "log", "-1", "--format=%s", "topic"); subject != "Half of the work" {
		t.Errorf("the branch ends in %q", subject)
	}
}

func TestOnlyAnUnlockedWorktreeOfHeedsIsDeleted(t *testing.T) {
	s := openShop(t)
	id := s.heed("workspace", "worktree", "add", "shop", "topic")
	gittest.Run(t, s.root, "worktree", "lock", s.root+".worktrees/topic")
	s.refused([]string{"workspace", "worktree", "rm", "--yes", "topic"}, "is locked")
	s.refused([]string{"workspace", "worktree", "rm", "--yes", "shop"}, "not a worktree")
	s.heed("workspace", "rm", "shop")
	if left := s.list(); len(left) != 1 || left[0].ParentID != "" || s.Terminal(id).WorkspaceID != left[0].ID || !exists(s.root+"/web") {
		t.Errorf("after its repository's workspace was removed: %+v", left)
	}
}

func TestAWorktreeWhoseTerminalCannotOpenIsTakenBack(t *testing.T) {
	s := openShop(t, testkit.WithFile("bin/shell", "#!/bin/sh\nexec /bin/bash \"$@\"\n"), testkit.WithConfig("shell = '~/bin/shell'\n"))
	testkit.Must(t, os.Remove(filepath.Join(s.Home, "bin/shell")))
	s.refused([]string{"workspace", "worktree", "add", "shop", "topic"}, "bin/shell")
	if exists(s.root+".worktrees") || len(s.list()) != 1 || gittest.Run(t, s.root, "branch", "--list", "topic") != "" {
		t.Error("its folder, workspace or branch is left")
	}
}

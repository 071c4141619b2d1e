package workspace_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// worktree adds one with a shell at rest in it.
func (s *shop) worktree(branch string) (terminalID, folder string) {
	s.t.Helper()
	made, err := s.Client.NewWorktree(s.t.Context(), s.id, api.NewWorktree{Branch: branch})
	testkit.Must(s.t, err)
	s.AwaitText(made.Terminal.ID, testkit.Prompt)
	return made.Terminal.ID, made.Workspace.Folder
}

// start runs a script in a terminal's shell, and waits until it has begun.
func (s *shop) start(id, script string) {
	s.t.Helper()
	s.Type(id, `sh -c 'echo begun $((6*7)); `+script+"'\r")
	s.AwaitText(id, "begun 42")
	s.Await(id, "it runs", func(terminal api.Terminal) bool { return terminal.Running })
}

func (s *shop) account() api.Account {
	s.t.Helper()
	account, err := s.Client.WorktreeLosses(s.t.Context(), "topic")
	testkit.Must(s.t, err)
	return account
}

// confirm returns the status with which the daemon answers a yes to account.
func (s *shop) confirm(account api.Account) int {
	s.t.Helper()
	err := s.Client.RemoveConfirmedWorktree(s.t.Context(), "topic", account.Token)
	if refused, ok := errors.AsType[*client.Error](err); ok {
		return refused.Status
	}
	testkit.Must(s.t, err)
	return http.StatusNoContent
}

func (s *shop) isOpen(id string) bool {
	_, err := s.Client.Terminal(s.t.Context(), id)
	return err == nil
}

func names(account api.Account, kind api.LossKind, text string) bool {
	return slices.ContainsFunc(account.Losses, func(loss api.Loss) bool { return loss.Kind == kind && strings.Contains(loss.Text, text) })
}

// checkNothingIsLeft looks for the worktree topic in Heed, in git, and on disk.
func (s *shop) checkNothingIsLeft(repository string) {
	s.t.Helper()
	testkit.Eventually(s.t, "Heed has stored nothing of the worktree", func() bool {
		stored, _ := os.ReadFile(filepath.Join(s.Paths().State, "workspaces.json"))
		return !strings.Contains(string(stored), "topic")
	})
	if left := gittest.Script(s.t, repository, "git branch --list topic; ls -a .git .. | grep -e worktrees -e heed || true"); left != "" {
		s.t.Errorf("this is left: %s", left)
	}
}

func TestAFileWrittenWhileTheQuestionIsOpenIsAskedAboutAgain(t *testing.T) {
	s := openShop(t)
	id, folder := s.worktree("topic")
	testkit.WriteFile(t, folder+"/draft", "one")
	asker := s.shell()
	s.Type(asker, "heed workspace worktree rm topic; echo code $?\r")
	s.AwaitText(asker, "[y/N]")
	testkit.WriteFile(t, folder+"/draft", "one and two")
	s.Type(asker, "y\r")
	s.AwaitText(asker, "changed meanwhile")
	if !exists(folder+"/draft") || !s.isOpen(id) {
		t.Fatal("the first yes ended or deleted something")
	}
	s.Type(asker, "y\r")
	s.AwaitText(asker, "code 0")
	s.checkNothingIsLeft(s.root)
}

func TestCountsAreTrue(t *testing.T) {
	s := openShop(t)
	_, folder := s.worktree("topic")
	gittest.Script(t, folder, "mkdir few many; seq 330 | xargs touch; (cd few; seq 30 | xargs touch); cd many; seq 700 | xargs touch")
	total := 0
	for _, loss := range s.account().Losses {
		total += loss.Count
	}
	if total != 330+30+700 {
		t.Errorf("the account counts %d files", total)
	}
}

func TestRemovalWithNoConfirmationLosesNothing(t *testing.T) {
	s := openShop(t)
	id, folder := s.worktree("topic")
	check := func(cause string) {
		t.Helper()
		s.refused([]string{"workspace", "worktree", "rm", "topic"}, cause, "--yes")
		if err := s.Client.RemoveWorktree(t.Context(), "topic", false); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	gittest.Commit(t, folder, "a", "Not merged")
	check("Not merged")
	gittest.Script(t, folder, "git -C ../../shop merge -q topic; echo .env > ../../shop/.git/info/exclude; touch .env")
	check(".env")
	testkit.Must(t, os.Remove(folder+"/.env"))
	s.start(id, "exec sleep 777")
	check("sleep 777")
	s.heed("workspace", "worktree", "rm", "topic", "--yes")
	s.checkNothingIsLeft(s.root)
}

func TestAProgramOfAnotherWorkspaceThatWorksInsideIsNamedAndEnded(t *testing.T) {
	s := openShop(t)
	moved, folder := s.worktree("topic")
	s.heed("workspace", "move", moved, "shop")
	s.start(moved, "exec sleep 771")
	visitor, resting, elsewhere := s.shell(), s.shell("--cwd", folder), s.shell()
	s.start(visitor, "time=772; cd "+folder+"/web; exec sleep $time") // a long line is shown by its start
	s.start(elsewhere, "exec sleep 773")
	account := s.account()
	if len(account.Losses) != 2 || !names(account, api.LossProgram, "771") || !names(account, api.LossProgram, "772") {
		t.Fatalf("the account is %+v", account)
	}
	if status := s.confirm(account); status != http.StatusNoContent || s.isOpen(moved) || s.isOpen(visitor) || !s.isOpen(resting) || !s.isOpen(elsewhere) {
		t.Errorf("the answer was %d, or the wrong tabs closed", status)
	}
}

func TestWhatASharedServerRunsInsideClosesNoOtherTab(t *testing.T) {
	s := openShop(t)
	_, folder := s.worktree("topic")
	testkit.WriteFile(t, s.Home+"/codex", "#!/bin/sh\n(cd "+folder+"; echo serving $((6*7)); exec sleep 774) &\nread x <"+s.Home+"/never\n")
	other := s.shell()
	s.start(other, "mkfifo ~/never; setsid ~/codex app-server & wait")
	s.AwaitText(other, "serving 42")
	for _, info := range process.Descendants(s.Terminal(other).PID) {
		t.Cleanup(func() { _ = syscall.Kill(info.PID, syscall.SIGKILL) })
	}
	var account api.Account
	testkit.Eventually(t, "the server's command is mentioned", func() bool {
		account = s.account()
		return strings.Contains(strings.Join(account.Notes, "\n"), "sleep 774")
	})
	if status := s.confirm(account); len(account.Losses) > 0 || status != http.StatusNoContent || !s.isOpen(other) {
		t.Errorf("the answer to %+v was %d, or the other tab closed", account, status)
	}
}

func TestACleanWorktreeIsRemovedFromItsOwnTabWithNoQuestion(t *testing.T) {
	s := openShop(t)
	id, _ := s.worktree("topic")
	s.Type(id, "heed workspace worktree rm topic\r")
	s.checkNothingIsLeft(s.root)
}

func TestWorkSavedAsATabClosesStopsTheRemoval(t *testing.T) {
	s := openShop(t)
	id, folder := s.worktree("topic")
	s.start(id, `trap "echo late > late.txt; exit" HUP; echo armed $((6*7)); while :; do sleep 0.1; done`)
	s.AwaitText(id, "armed 42")
	if status := s.confirm(s.account()); status != http.StatusPreconditionFailed || !exists(folder+"/late.txt") {
		t.Fatalf("the answer was %d", status)
	}
	account := s.account()
	if !names(account, api.LossFile, "late.txt") || !strings.Contains(strings.Join(account.Notes, ""), "tabs have closed") {
		t.Errorf("the account is %+v", account)
	}
	if status := s.confirm(account); status != http.StatusNoContent {
		t.Errorf("the second answer was %d", status)
	}
}

func TestABusyWriterNeverKeepsTheQuestionComing(t *testing.T) {
	s := openShop(t)
	id, folder := s.worktree("topic")
	answer := func(meanwhile func()) int {
		account := s.account()
		meanwhile()
		return s.confirm(account)
	}
	writeFromOutside := func() { gittest.Script(t, folder, "echo line >> log") }
	s.heed("close", id)
	if got := []int{answer(writeFromOutside), answer(writeFromOutside), answer(writeFromOutside)}; !slices.Equal(got, []int{412, 412, 409}) {
		t.Errorf("with a writer outside Heed, the answers were %v", got)
	}

	s.start(s.shell("--workspace", "topic"), "while :; do echo line >> log; sleep 0.01; done")
	awaitWrite := func() {
		size := func() int { log, _ := os.ReadFile(folder + "/log"); return len(log) }
		before := size()
		testkit.Eventually(t, "the log grows", func() bool { return size() > before })
	}
	if got := []int{answer(awaitWrite), answer(awaitWrite), answer(func() {})}; !slices.Equal(got, []int{412, 412, 204}) {
		t.Errorf("with a writer in its tab, the answers were %v", got)
	}
}

func TestAWorktreeInsideStaysEvenWithYes(t *testing.T) {
	s := openShop(t)
	id, folder := s.worktree("topic")
	gittest.Script(t, folder, "echo .worktrees > ../../shop/.git/info/exclude; git worktree add -q .worktrees/side; touch .worktrees/side/notes")
	s.refused([]string{"workspace", "worktree", "rm", "topic", "--yes"}, ".worktrees/side", "git worktree move")
	if !exists(folder+"/.worktrees/side/notes") || !s.isOpen(id) {
		t.Error("the refusal ended or deleted something")
	}
}

func TestAWorktreeIsRemovedWhateverBecameOfItsRepository(t *testing.T) {
	for name, c := range map[string]struct{ script, repository string }{
		"its workspace was removed":   {"", "shop"},
		"it was renamed":              {"mv shop store", "store"},
		"it was renamed and repaired": {"mv shop store; git -C store worktree repair", "store"},
		"the worktree was deleted":    {"rm -rf shop.worktrees", "shop"},
		"it was deleted and pruned":   {"rm -rf shop.worktrees/topic; git -C shop worktree prune", "shop"},
		"it has a read-only folder":   {"chmod a-w shop.worktrees/topic/web", "shop"},
		"one renamed, the other gone": {"mv shop store; rm -rf shop.worktrees", "store"},
	} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t)
			s.worktree("topic")
			s.heed("workspace", "rm", "shop")
			gittest.Script(t, filepath.Dir(s.root), c.script)
			s.heed("workspace", "worktree", "rm", "topic")
			s.checkNothingIsLeft(filepath.Join(filepath.Dir(s.root), c.repository))
		})
	}
}

func TestWithoutItsRepositoryEveryFileCountsAsUnsaved(t *testing.T) {
	s := openShop(t)
	_, folder := s.worktree("topic")
	testkit.Must(t, os.RemoveAll(s.root))
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "web/index.html", "repository was not found")
	if status := s.confirm(s.account()); status != http.StatusNoContent || exists(folder) {
		t.Errorf("the answer was %d", status)
	}
}

func TestAWorktreeThatTheUserMovedStaysAndItsWorkspaceGoes(t *testing.T) {
	for script, place := range map[string]string{
		"git worktree move topic ../kept":                   "kept",
		"cd ../shop.worktrees; mv topic kept":               "shop.worktrees/kept",
		"cd ..; mv shop.worktrees trees":                    "trees/topic",
		"cd ../shop.worktrees; mv topic ..; ln -s ../topic": "topic",
	} {
		t.Run(place, func(t *testing.T) {
			s := openShop(t)
			_, folder := s.worktree("topic")
			testkit.WriteFile(t, folder+"/draft", "")
			gittest.Script(t, s.root, script)
			s.heed("workspace", "worktree", "rm", "topic")
			if status := gittest.Run(t, filepath.Join(s.root, "..", place), "status", "-sb"); status != "## topic\n?? draft" || len(s.list()) != 1 {
				t.Errorf("its status is %q, and the workspaces are %+v", status, s.list())
			}
		})
	}
}

func TestTheAccountHasTheGravestFirstAndSaysWhatElseHappens(t *testing.T) {
	s := openShop(t)
	_, folder := s.worktree("topic")
	s.heed("workspace", "add", folder+"/web", "--name", "site")
	gittest.Script(t, folder, "seq 330 | xargs touch; git switch -q --detach; git commit -q --allow-empty -m Grave")
	if first := s.account().Losses[0]; first.Kind != api.LossCommit {
		t.Errorf("the account starts with %+v", first)
	}
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "In all: commit 1, file 330", "branch topic is merged, and is deleted", "workspace site stays")
}

func TestAServerThatAScriptLeftRunningIsNamedAndEnded(t *testing.T) {
	s := openShop(t)
	id, _ := s.worktree("topic")
	s.Type(id, `sh -c 'sleep 77 & echo $! > ~/server'; echo left $((6*7))`+"\r")
	s.AwaitText(id, "left 42")
	server := readNumber(t, s.Home+"/server")
	testkit.Eventually(t, "it is named", func() bool { return names(s.account(), api.LossProgram, "sleep 77 (process") })
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "sleep 77", "left running")
	testkit.Eventually(t, "the removal is confirmed", func() bool { return s.confirm(s.account()) == http.StatusNoContent })
	if _, err := process.Inspect(server); err == nil {
		t.Error("the server runs on")
	}
}

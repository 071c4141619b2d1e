package workspace_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// gate is a script that notes its process group in ~/waiting, and waits for as long as ~/hold exists.
const gate = `if [ -e ~/hold ]; then ps -o pgid= $$ > ~/group; mv ~/group ~/waiting; while [ -e ~/hold ]; do sleep 0.02; done; fi`

// openGatedShop has a git that stops at the gate when its arguments match the pattern in ~/hold.
func openGatedShop(t *testing.T) *shop {
	return openShop(t, testkit.WithFile("bin/git", "#!/bin/sh\ncase \"$*\" in $(cat ~/hold 2>/dev/null)) "+gate+";; esac\nexec /usr/bin/git \"$@\"\n"))
}

// killAtGate kills the daemon once a command has got as far as the gate, and returns the process group that waits there.
func (s *shop) killAtGate(pattern string, args ...string) int {
	s.t.Helper()
	testkit.WriteFile(s.t, s.Home+"/hold", pattern)
	command := s.Command(args...)
	testkit.Must(s.t, command.Start())
	testkit.Eventually(s.t, "git is at the gate", func() bool { return exists(s.Home + "/waiting") })
	s.Kill()
	_ = command.Wait()
	return readNumber(s.t, s.Home+"/waiting")
}

func readNumber(t *testing.T, path string) int {
	t.Helper()
	text, _ := os.ReadFile(path)
	number, err := strconv.Atoi(strings.TrimSpace(string(text)))
	testkit.Must(t, err)
	return number
}

func (s *shop) openGate() { testkit.Must(s.t, os.Remove(s.Home+"/hold")) }

var addTopic = []string{"workspace", "worktree", "add", "shop", "topic"}

// slowCheckout has the checkout of web/index.html stop at the gate.
func (s *shop) slowCheckout() {
	gittest.Run(s.t, s.root, "config", "filter.slow.smudge", gate+"; cat")
	testkit.WriteFile(s.t, s.root+"/.git/info/attributes", "*.html filter=slow\n")
}

func TestACreationThatWasKilledWithItsGitIsTakenBack(t *testing.T) {
	for step, pattern := range map[string]string{"before the branch": "* branch --no-track *", "before the checkout": "* worktree add *", "in the checkout": "none"} {
		t.Run(step, func(t *testing.T) {
			s := openGatedShop(t)
			gittest.Commit(t, s.root, "first", "A file that is checked out before the gate")
			s.slowCheckout()
			testkit.Must(t, syscall.Kill(-s.killAtGate(pattern, addTopic...), syscall.SIGKILL))
			s.openGate()
			s.Launch()
			s.checkNothingIsLeft(s.root)
			s.heed(addTopic...)
		})
	}
}

func TestAWorktreeThatGitFinishesAfterAKillGetsItsWorkspace(t *testing.T) {
	for step, prepare := range map[string]func(*shop){
		"in the checkout": (*shop).slowCheckout,
		"in a hook":       func(s *shop) { testkit.WriteFile(s.t, s.root+"/.git/hooks/post-checkout", "#!/bin/sh\n"+gate) },
	} {
		t.Run(step, func(t *testing.T) {
			s := openGatedShop(t)
			prepare(s)
			s.killAtGate("none", addTopic...)
			s.Launch()
			s.openGate()
			testkit.Eventually(t, "it is listed", func() bool { return len(s.list()) == 2 })
			if made := s.list()[1]; made.ParentID != s.id || !exists(made.Folder+"/web/index.html") {
				t.Errorf("the workspace is %+v", made)
			}
			s.heed("workspace", "worktree", "rm", "topic")
			s.checkNothingIsLeft(s.root)
		})
	}
}

func TestWorkInAHalfMadeWorktreeIsKept(t *testing.T) {
	s := openGatedShop(t)
	s.slowCheckout()
	testkit.Must(t, syscall.Kill(-s.killAtGate("none", addTopic...), syscall.SIGKILL))
	s.openGate()
	testkit.WriteFile(t, s.root+".worktrees/topic/draft", "")
	s.Launch()
	testkit.Eventually(t, "it is listed", func() bool { return len(s.list()) == 2 })
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "draft")
	s.heed("workspace", "worktree", "rm", "topic", "--yes")
	s.checkNothingIsLeft(s.root)
}

func TestARemovalThatWasKilledIsFinished(t *testing.T) {
	s := openGatedShop(t)
	s.worktree("topic")
	testkit.Must(t, syscall.Kill(-s.killAtGate("* branch --delete *", "workspace", "worktree", "rm", "topic"), syscall.SIGKILL))
	s.openGate()
	s.Launch()
	s.checkNothingIsLeft(s.root)
}

// stopBeforeLastCheck makes a worktree, and leaves things as a daemon would that was killed while removing it.
func (s *shop) stopBeforeLastCheck() (folder string) {
	_, folder = s.worktree("topic")
	s.Stop()
	path := filepath.Join(s.Paths().State, "workspaces.json")
	stored, err := os.ReadFile(path)
	testkit.Must(s.t, err)
	tree := `{"root": "` + folder + `", "repository": "` + s.root + `/.git"}`
	unfinished := `"unfinished": [{"stage": "checking", "removal": {"worktree": ` + tree + `, "trash": ".heed-removing-X"}}], `
	testkit.WriteFile(s.t, path, strings.Replace(string(stored), `"workspaces"`, unfinished+`"workspaces"`, 1))
	testkit.Must(s.t, os.Rename(folder, filepath.Dir(folder)+"/.heed-removing-X"))
	return folder
}

func TestARemovalThatWasKilledBeforeItsLastCheckIsUndone(t *testing.T) {
	s := openShop(t)
	folder := s.stopBeforeLastCheck()
	s.Launch()
	if !exists(folder+"/web/index.html") || len(s.list()) != 2 {
		t.Errorf("the folder is not back; the workspaces are %+v", s.list())
	}
}

func TestACreationWhoseFolderAFileHasReplacedIsForgotten(t *testing.T) {
	s := openGatedShop(t)
	testkit.Must(t, syscall.Kill(-s.killAtGate("* branch --no-track *", addTopic...), syscall.SIGKILL))
	s.openGate()
	folder := s.root + ".worktrees/topic"
	testkit.Must(t, os.Remove(folder))
	testkit.WriteFile(t, folder, "mine")
	s.Launch()
	testkit.Eventually(t, "Heed has stored nothing of the worktree", func() bool {
		stored, err := os.ReadFile(s.StatePath("workspaces.json"))
		return err == nil && !strings.Contains(string(stored), "topic")
	})
	if !exists(folder) {
		t.Error("the file was deleted")
	}
}

package workspace_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

var withIdentity = testkit.WithFile(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")

var withWorkingClaude = testkit.WithFile("bin/claude", "#!/bin/sh\nprintf '\\033]7501;state=working:app=claude-code\\007'; read -r _\n")

func isClaudeWorking(terminal api.Terminal) bool {
	return terminal.Agent == "claude" && terminal.State == api.StateWorking
}

func mergeTopic(flags ...string) []string {
	return append([]string{"workspace", "worktree", "merge", "topic"}, flags...)
}

// divergedTopic makes a worktree with one commit and an uncommitted file, and gives the target a commit and staged work.
func (s *shop) divergedTopic() (folder string) {
	_, folder = s.worktree("topic")
	gittest.Commit(s.t, folder, "done.txt", "Half of the work")
	gittest.Script(s.t, folder, "echo draft > draft.txt")
	gittest.Commit(s.t, s.root, "other.txt", "Move on")
	gittest.Script(s.t, s.root, "echo mine > mine.txt; git add mine.txt")
	return folder
}

func (s *shop) hook(name, script string) {
	testkit.Must(s.t, os.WriteFile(s.root+"/.git/hooks/"+name, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

// checkouts describes both checkouts, and any lock or merge in them.
func (s *shop) checkouts(folder string) string {
	const describe = `git log --format=%H; git status --porcelain; git diff; git diff --cached; ls . "$(git rev-parse --git-dir)"`
	return gittest.Script(s.t, s.root, describe) + gittest.Script(s.t, folder, describe)
}

func awaitWorkspace(events *testkit.Recorder, matches func(api.Workspace) bool) {
	events.Await(api.EventWorkspaces, func(event api.Event) bool { return slices.ContainsFunc(event.Workspaces, matches) })
}

func TestAWorktreeSaysHowFarAheadItIsWithoutBeingAsked(t *testing.T) {
	s := openShop(t)
	_, folder := s.worktree("fix/login")
	if fresh := s.list()[1]; fresh.Target != "main" || fresh.Ahead != 0 || fresh.Merged {
		t.Errorf("the fresh worktree is %+v", fresh)
	}
	events := s.Record()
	gittest.Script(t, s.root, "git pack-refs --all")
	gittest.Commit(t, folder, "a", "One")
	gittest.Commit(t, folder, "b", "Two")
	awaitWorkspace(events, func(w api.Workspace) bool { return w.Ahead == 2 })
	if table := s.heed("workspace", "ls"); !strings.Contains(table, "2 ahead of main") {
		t.Errorf("the table is\n%s", table)
	}
	gittest.Run(t, s.root, "merge", "fix/login")
	awaitWorkspace(events, func(w api.Workspace) bool { return w.Merged && w.Ahead == 0 })
}

func TestAScriptMergesOnlyWhatItHasNamed(t *testing.T) {
	s := openShop(t, withIdentity)
	folder := s.divergedTopic()
	s.refused(mergeTopic(), "Half of the work", "draft.txt", "--commit")
	s.refused(mergeTopic("--commit"), "needs a message")
	s.refused([]string{"workspace", "worktree", "merge", "shop"}, "is not a worktree")
	if _, err := s.Client.Merge(t.Context(), "topic", api.NewMerge{Token: "stale"}); !client.IsChanged(err) {
		t.Errorf("a stale token gave %v", err)
	}
	s.heed(mergeTopic("--squash", "--commit", "-m", "All of it")...)
	if got := gittest.Script(t, s.root, "git show --format=%s --name-only | xargs; git status --porcelain"); got != "All of it done.txt draft.txt\nA  mine.txt" {
		t.Errorf("the target has %q", got)
	}
	if !s.list()[1].Merged || !exists(folder) {
		t.Errorf("the worktree is %+v", s.list()[1])
	}
	s.refused(mergeTopic(), "nothing to merge")
	s.heed("workspace", "worktree", "rm", "topic")
	if left := gittest.Run(t, s.root, "branch", "--list", "topic"); left != "" {
		t.Error("the squashed branch is left")
	}
}

func TestAPersonIsAskedAtEachStepOfAMerge(t *testing.T) {
	s := openShop(t, withIdentity)
	folder := s.divergedTopic()
	asker := s.shell()
	s.Type(asker, "heed workspace worktree merge topic; echo code $?\r")
	for _, step := range [][2]string{{"files first? [y/N]", "y"}, {"Commit message:", "The rest"}, {"Merge into main? [y/N]", "y"}, {"close its tabs? [y/N]", "y"}} {
		s.AwaitText(asker, step[0])
		s.Type(asker, step[1]+"\r")
	}
	s.AwaitText(asker, "code 0")
	if subject := gittest.Run(t, s.root, "log", "-1", "--format=%s", "main^2"); subject != "The rest" || exists(folder) {
		t.Errorf("the merged commit is %q, and the folder exists: %v", subject, exists(folder))
	}
}

func TestAConflictIsOfferedToTheWorktreesAgent(t *testing.T) {
	s := openShop(t, withIdentity, withWorkingClaude)
	folder := s.divergedTopic()
	gittest.Commit(t, folder, "other.txt", "Clash")
	agent := s.heed("new", "--workspace", "topic", "--", "claude")
	s.Await(agent, "the agent works", isClaudeWorking)
	s.refused(mergeTopic("--only-commits"), "is still working", "--yes")

	output, complaint, code := s.Run(mergeTopic("--only-commits", "--yes", "--json")...)
	var result api.MergeResult
	testkit.Must(t, json.Unmarshal([]byte(output), &result))
	if code != 1 || !strings.Contains(complaint, "topic conflicts with main.\n  other.txt") {
		t.Errorf("it ended with %d: %s", code, complaint)
	}
	if failure := result.Failure; failure.AgentID != agent || !strings.Contains(failure.ForAgent, "- other.txt") {
		t.Errorf("the failure is %+v", failure)
	}
}

func TestAMergeWarnsOfAnAgentInTheTargetButNotInAWorktreeInsideIt(t *testing.T) {
	s := openShop(t, withIdentity, withWorkingClaude)
	s.divergedTopic()
	gittest.Run(t, s.root, "worktree", "add", "--quiet", ".claude/worktrees/inner")
	startAgent := func(folder string) {
		s.Await(s.heed("new", "--cwd", folder, "--", "claude"), "the agent works", isClaudeWorking)
	}
	startAgent(s.root + "/.claude/worktrees/inner")
	if plan := s.heed(mergeTopic("--dry-run")...); strings.Contains(plan, "working") {
		t.Errorf("the plan is\n%s", plan)
	}
	startAgent(s.root)
	s.refused(mergeTopic("--only-commits"), "is working on main", "--yes")
}

func TestAHooksRefusalIsOfferedToTheAgentButNotAFailedSignature(t *testing.T) {
	s := openShop(t, withIdentity, withWorkingClaude)
	s.divergedTopic()
	agent := s.heed("new", "--workspace", "topic", "--", "claude")
	s.Await(agent, "the agent is known", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
	fail := func() *api.MergeFailure {
		output, _, _ := s.Run(mergeTopic("--only-commits", "--yes", "--json")...)
		var result api.MergeResult
		testkit.Must(t, json.Unmarshal([]byte(output), &result))
		return result.Failure
	}
	gittest.Script(t, s.root, "git config commit.gpgSign true; git config gpg.program false")
	if failure := fail(); failure.AgentID != "" || failure.ForAgent != "" {
		t.Errorf("the failed signature is %+v", failure)
	}
	s.hook("pre-merge-commit", "echo 3 tests fail; exit 1")
	if failure := fail(); failure.AgentID != agent || !strings.Contains(failure.ForAgent, "3 tests fail") {
		t.Errorf("the hook's refusal is %+v", failure)
	}
}

func TestAMergeThatIsCutOffIsUndone(t *testing.T) {
	for name, cut := range map[string]func(*shop, *os.Process){
		"by Ctrl+C":           func(s *shop, command *os.Process) { testkit.Must(s.t, command.Signal(os.Interrupt)) },
		"by its caller's end": func(s *shop, command *os.Process) { testkit.Must(s.t, command.Kill()) },
		"by a crash": func(s *shop, _ *os.Process) {
			s.Crash()
			s.AwaitProblem("has been undone")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t, withIdentity, testkit.WithFile("hold", ""))
			folder := s.divergedTopic()
			s.hook("pre-merge-commit", gate)
			before := s.checkouts(folder)
			command := s.Command(mergeTopic("--commit", "-m", "The rest")...)
			testkit.Must(t, command.Start())
			testkit.AwaitFile(t, s.Home+"/waiting", true)
			if !exists(s.root + "/draft.txt") {
				t.Fatal("the merge has not reached the target's files")
			}
			cut(s, command.Process)
			_ = command.Wait()
			testkit.AwaitFile(t, s.root+"/.git/heed-merge", false)
			if after := s.checkouts(folder); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
			testkit.Eventually(t, "the hook has ended", func() bool { return syscall.Kill(-readNumber(t, s.Home+"/waiting"), 0) != nil })
		})
	}
}

func TestASquashThatWasMadeBeforeACrashIsCompleted(t *testing.T) {
	s := openShop(t, withIdentity, testkit.WithFile("hold", ""))
	folder := s.divergedTopic()
	s.hook("post-commit", `[ "$(git branch --show-current)" = main ] || exit 0; `+gate)
	command := s.Command(mergeTopic("--squash", "--commit", "-m", "All of it")...)
	testkit.Must(t, command.Start())
	testkit.AwaitFile(t, s.Home+"/waiting", true)
	s.Crash()
	_ = command.Wait()
	s.AwaitProblem("was made just before")
	if got := gittest.Script(t, s.root, "git log -1 --format=%s; git status --porcelain; git -C "+folder+" status --porcelain; git add mine.txt"); got != "All of it\nA  mine.txt" || !s.list()[1].Merged {
		t.Errorf("the checkouts have %q, and the worktree is %+v", got, s.list()[1])
	}
}

func TestARestartWaitsForAMerge(t *testing.T) {
	s := openShop(t, withIdentity, testkit.WithFile("hold", ""))
	s.divergedTopic()
	s.hook("pre-merge-commit", gate)
	merge, restart := s.Command(mergeTopic("--only-commits")...), s.Command("daemon", "restart")
	testkit.Must(t, merge.Start())
	testkit.AwaitFile(t, s.Home+"/waiting", true)
	testkit.Must(t, restart.Start())
	s.heed("ls")
	s.openGate()
	testkit.Must(t, merge.Wait())
	testkit.Must(t, restart.Wait())
	if !s.list()[1].Merged {
		t.Errorf("the worktree is %+v", s.list()[1])
	}
}

package review_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
	"heed/backend/testkit/gittest"
)

func TestATurnReachesToThePresentUntilItEnds(t *testing.T) {
	t.Parallel()
	r := start(t)
	wantRefusal(t, r.Daemon, "no agent has had a turn", r.id)
	r.sh("echo mine > mine; echo mine >> web/index.html")
	r.begin()
	wantFiles(t, r.diff(api.SinceTurn))
	r.sh("echo theirs >> web/index.html")
	running := r.diff(api.SinceTurn)
	wantFiles(t, running, "web/index.html +1 -0")
	if !running.Running || r.Terminal(r.id).Changes != (api.DiffStat{}) {
		t.Errorf("during the turn the diff is %+v, and the terminal %+v", running, r.Terminal(r.id))
	}
	r.sh("printf 'a\nb\n' > new")
	ended := r.end(fakeagent.Finish)
	r.sh("echo later > later")
	wantFiles(t, r.diff(api.SinceTurn), "new +2 -0", "web/index.html +1 -0")
	wantNote(t, ended, "")
	if want := (api.DiffStat{Files: 2, Added: 3}); ended.Running || ended.DiffStat != want || r.Terminal(r.id).Changes != want {
		t.Errorf("after the turn the diff is %+v, and the terminal %+v", ended, r.Terminal(r.id))
	}
}

func TestNothingWaitsForGitAndALateSnapshotDropsNoEdit(t *testing.T) {
	t.Parallel()
	r := start(t, gitThatWaits())
	r.sh("mkdir old; seq 9 > old/kept; echo gone > gone; git add .; git commit -qm More; echo earlier >> web/index.html")
	r.diff(api.SinceBase) // as when the user begins to type
	resume := r.stallGit()
	r.sh("echo mine > mine")
	r.prompt()
	r.sh("echo theirs >> web/index.html; rm gone; mv old new; git commit -qam Theirs")
	r.agent.Do(fakeagent.Finish, "")
	r.AwaitStatus(r.id, api.StateIdle, api.AttentionFinished)
	resume()
	wantFiles(t, r.diff(api.SinceTurn), "gone +0 -1", "new/kept +0 -0", "web/index.html +1 -0")
}

func TestTypingAPromptKeepsTheUsersEditsOutOfALateTurn(t *testing.T) {
	t.Parallel()
	r := start(t, gitThatWaits())
	r.turn("true")
	r.sh("echo mine > shared")
	r.Type(r.id, "please ")
	testkit.Eventually(t, "the user's edit is in a snapshot", func() bool { return r.stores("mine") })
	r.diff(api.SinceTurn) // which takes none, and waits for that one to be finished
	resume := r.stallGit()
	r.prompt()
	r.sh("echo theirs >> shared")
	resume()
	wantFiles(t, r.end(fakeagent.Finish), "shared +1 -0")
}

func TestATurnOfWhichOnlyTheEndIsReportedStartsAtItsPrompt(t *testing.T) {
	t.Parallel()
	d, root := testkit.Start(t), gittest.Repository(t)
	gittest.Script(t, root, "echo mine > mine")
	awaitFileClock(t)
	id := d.Open(api.NewTerminal{Cwd: root, Command: []string{"sh", "-c",
		`printf '\033]7501;state=idle\007'; read line; echo theirs > theirs; sleep 0.1; printf '\033]7501;state=done\007'; read line`}})
	d.Await(id, "it is at rest", api.Terminal.ReportsIdle)
	d.Type(id, "go\r")
	d.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
	wantFiles(t, diffOf(t, d, id, api.SinceTurn), "theirs +1 -0")
}

func TestATurnKeepsItsDiffThroughRestartsAndCrashes(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.sh("echo mine > mine")
	r.begin()
	r.sh("echo 1 > one")
	r.Restart()
	r.sh("echo 2 > two")
	wantFiles(t, r.diff(api.SinceTurn), "one +1 -0", "two +1 -0")
	r.Crash()
	r.sh("echo 3 > three")
	diff := r.end(fakeagent.Finish)
	wantFiles(t, diff, "one +1 -0", "three +1 -0", "two +1 -0")
	wantNote(t, diff, "")

	r.sh("echo later > later")
	for _, restart := range []func(){r.Crash, func() { r.Stop(); r.Launch() }} {
		restart()
		r.Await(r.id, "its changes are back", func(terminal api.Terminal) bool { return terminal.Changes == diff.DiffStat })
		if again := r.diff(api.SinceTurn); again.ID != diff.ID {
			t.Errorf("the diff was %+v, and is now %+v", diff, again)
		}
	}
}

func TestACrashBeforeATurnsFirstSnapshotDropsNoEdit(t *testing.T) {
	t.Parallel()
	r := start(t, gitThatWaits())
	resume := r.stallGit()
	r.prompt()
	r.sh("echo 1 > one")
	r.Restart()
	r.Crash()
	resume()
	wantFiles(t, r.end(fakeagent.Finish), "one +1 -0")
}

func TestATurnThatAPowerCutEndsSaysSo(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.begin()
	r.sh("echo 1 > one")
	r.Kill()
	r.Launch()
	diff := r.diff(api.SinceTurn)
	wantFiles(t, diff, "one +1 -0")
	wantNote(t, diff, "while Heed was not running")
}

func TestHousekeepingLeavesTheLastTurnOnShow(t *testing.T) {
	t.Parallel()
	r := start(t)
	work := r.turn("echo 1 > one")
	r.begin()
	if after := r.end(fakeagent.Rest); after.ID != work.ID || r.Terminal(r.id).Changes != work.DiffStat {
		t.Errorf("the diff is %+v, and the terminal %+v", after, r.Terminal(r.id))
	}
	r.begin()
	r.sh("echo 2 > two")
	wantFiles(t, r.end(fakeagent.Rest), "two +1 -0")
	wantFiles(t, r.turn("true"))
	if changes := r.Terminal(r.id).Changes; changes != (api.DiffStat{}) {
		t.Errorf("after a turn that changed nothing, the changes are %+v", changes)
	}
}

func TestAShellRunsNoGitUntilItsDiffIsAskedFor(t *testing.T) {
	t.Parallel()
	d, root := testkit.Start(t, gitThatWaits()), gittest.Repository(t)
	id := shellIn(d, root)
	d.Type(id, "echo 1 > one; for i in 1 2 3 4 5; do echo $i; sleep 0.05; done; echo done-$((1+1))\r")
	d.AwaitText(id, "done-2")
	wantRefusal(t, d, "no agent has had a turn", id)
	testkit.AwaitFile(t, d.StatePath("review"), false)
	wantFiles(t, diffOf(t, d, id, api.SinceBase), "one +1 -0")
	wantFiles(t, diffOf(t, d, id, api.SinceReviewed), "one +1 -0")
}

func TestOthersWorkInATurnIsNoted(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.sh("git checkout -qb side; echo side > side; git add .; git commit -qm Side; git checkout -q main")
	own := r.turn("git checkout -qb topic; echo 1 > one; git add .; git commit -qm One")
	wantFiles(t, own, "one +1 -0")
	wantNote(t, own, "")
	wantNote(t, r.turn("git merge -q side"), "A git merge during the turn")
	wantNote(t, r.turn("echo 2 > two; git add .; git commit -qm Two"), "")

	other := startIn(t, r.Daemon, filepath.Join(r.root, "web"))
	r.Run("rename", other.id, "docs")
	r.begin()
	wantNote(t, other.turn("echo 3 > three"), "Another agent")
	wantNote(t, r.end(fakeagent.Finish), "Another agent worked in this checkout during the turn (docs)")
	wantNote(t, r.turn("echo 4 > four"), "")
}

func TestAnAgentInTmuxHasItsOwnFolderAndTurns(t *testing.T) {
	t.Parallel()
	d, root := testkit.Start(t), gittest.Repository(t)
	id, socket := d.OpenShell(), filepath.Join(d.Home, "tmux")
	t.Cleanup(func() { _ = exec.Command("tmux", "-S", socket, "kill-server").Run() })
	testkit.WriteFile(t, filepath.Join(d.Home, "bin", "claude"), `#!/bin/sh
hook() { echo '{"session_id":"one","prompt":"go"}' | heed hook claude $1; }
hook SessionStart; echo listening
while read -r name; do hook UserPromptSubmit; echo 1 > "$name"; hook Stop; done
`)
	d.Type(id, "tmux -S "+socket+" new -c "+root+" claude\r")
	d.AwaitText(id, "listening")
	d.Await(id, "the agent is on show", func(terminal api.Terminal) bool { return terminal.Agent != "" })
	for _, name := range []string{"one", "two"} {
		awaitFileClock(t)
		d.Type(id, name+"\r")
		testkit.Eventually(t, "the turn that wrote "+name+" has ended", func() bool {
			diff, _ := d.Client.Diff(t.Context(), id, api.SinceTurn)
			return !diff.Running && slices.Contains(pathsOf(diff), name)
		})
		wantFiles(t, diffOf(t, d, id, api.SinceTurn), name+" +1 -0")
	}
}

func TestATurnFollowsItsAgentIntoAWorktreeAndOutlastsBoth(t *testing.T) {
	t.Parallel()
	d, root := testkit.Start(t), gittest.Repository(t)
	id := d.Open(api.NewTerminal{Cwd: root, Command: []string{"sh", "-c", `printf '\033]7501;state=working\007'; read line
		git worktree add -q .claude/own; cd .claude/own; echo theirs > theirs; printf '\033]7501;state=done\007'; read line`}})
	d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	diffOf(t, d, id, api.SinceTurn)
	d.Type(id, "\r")
	d.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
	diff := diffOf(t, d, id, api.SinceTurn)
	wantFiles(t, diff, "theirs +1 -0")
	wantNote(t, diff, "came here from "+root)

	d.Run("close", id)
	wantFiles(t, diffOf(t, d, id, api.SinceTurn), "theirs +1 -0")
	wantRefusal(t, d, "no terminal has the id", id, "--since", "base")
	gittest.Run(t, root, "worktree", "remove", "--force", ".claude/own")
	d.Restart()
	if patch, stderr, _ := d.Run("diff", id); !strings.Contains(patch, "+theirs\n") {
		t.Errorf("the closed terminal's patch is %q (%s)", patch, stderr)
	}
}

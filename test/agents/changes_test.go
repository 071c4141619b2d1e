//go:build agents

package agents_test

import (
	"path/filepath"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
	"heed/test/agents"
	"heed/test/scripted"
)

func TestATurnsChangesAreFoundWhereTheAgentWorks(t *testing.T) {
	enter := agents.Calling(scripted.Call{Name: "EnterWorktree", Args: map[string]any{"name": "own"}})
	const claude = "claude --allowedTools Bash EnterWorktree"
	for name, run := range map[string]struct {
		agent      agents.Agent
		line, root string
		first      []scripted.Reply
	}{
		"claude enters a worktree": {agents.Claude(), claude, ".claude/worktrees/own", []scripted.Reply{enter}},
		"claude starts in one":     {agents.Claude(), claude + " --worktree own", ".claude/worktrees/own", nil},
		"codex is given a folder":  {agents.Codex(), "cd ..; codex --cd project", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := agents.Start(t, run.agent)
			gittest.Run(t, lab.Project, "init", "--initial-branch=main")
			gittest.Commit(t, lab.Project, "notes", "Start")
			tab := lab.NewTab(t)
			tab.Run(run.line)
			gittest.Script(t, lab.Project, "echo mine > mine")

			last := agents.NewAnswer()
			tab.Prompt(append(run.first, agents.Calling(run.agent.Tools.Shell("echo theirs >> notes")), last.Reply)...)
			tab.Finish(last)
			lab.AwaitStatus(tab.ID, api.StateIdle, api.AttentionFinished)
			want := func() {
				t.Helper()
				diff, err := lab.Client.Diff(t.Context(), tab.ID, api.SinceTurn)
				testkit.Must(t, err)
				if diff.Root != filepath.Join(lab.Project, run.root) || diff.DiffStat != (api.DiffStat{Files: 1, Added: 1}) || diff.Running {
					t.Errorf("the diff is %+v\n%s", diff, tab.Screen())
				}
			}
			want()

			tab.Submit(run.agent.Commands.Compact)
			tab.AwaitScreen(run.agent.Screens.Compacted)
			tab.AwaitRest()
			want()
		})
	}
}

package daemon_test

import (
	"os"
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

const waitingAgent = "#!/bin/sh\nread line\n"

func TestFolderThatAnAgentUsesFailsDoctorUntilItIsAddedOrDeclined(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("enableTerminalAgentHooks = true\n"),
		testkit.WithFile("bin/claude", waitingAgent), testkit.WithFile("work/settings.json", "{}"))
	folder, events := d.Home+"/work", d.Record()
	d.Type(d.OpenShell(), "CLAUDE_CONFIG_DIR=~/work claude\r")
	events.Await(api.EventHooks, func(event api.Event) bool {
		return slices.ContainsFunc(event.Hooks, func(status api.HookStatus) bool { return status.Further != nil })
	})
	expect := func(line string, command ...string) {
		t.Helper()
		stdout, _, _ := d.Run(command...)
		expectLines(t, stdout, line)
	}
	expect("claude\tnot_installed\t"+folder+"/settings.json\tUsed in a terminal", "hooks", "enable")
	expect("FAIL\tClaude Code\tIt also uses "+folder+", whose hooks are missing", "doctor")

	d.Run("hooks", "remove", "claude", folder)
	d.Restart()
	expect("ok\tClaude Code\tIt also uses "+folder+", where you declined", "doctor")
	if content, err := os.ReadFile(folder + "/settings.json"); string(content) != "{}" {
		t.Errorf("the folder was changed unasked: %s (%v)", content, err)
	}

	d.Run("hooks", "add", "claude", folder)
	expect("ok\tClaude Code\tHooks are installed in "+folder, "doctor")
}

func TestFolderOfAnAgentInTmuxIsSeenToo(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("bin/claude", waitingAgent), testkit.WithFile("work/settings.json", "{}"))
	events := d.Record()
	d.Type(d.OpenShell(), "tmux -S ~/tmux.sock -f /dev/null new 'CLAUDE_CONFIG_DIR=~/work ~/bin/claude' \\; set exit-unattached on\r")
	events.Await(api.EventHooks, func(event api.Event) bool {
		return slices.ContainsFunc(event.Hooks, func(status api.HookStatus) bool {
			return len(status.FurtherFolders()) == 1 && status.FurtherFolders()[0].Folder == d.Home+"/work"
		})
	})
}

func TestDoctorReadsClaudesSandboxFromTheProjectThatItRunsIn(t *testing.T) {
	t.Parallel()
	const project = "project/.claude/settings.local.json"
	d := testkit.Start(t, testkit.WithFile("bin/claude", waitingAgent), testkit.WithFile(project, `{"sandbox": {"enabled": true}}`))
	id := d.OpenShell()
	d.Type(id, "cd ~/project; claude\r")
	d.Await(id, "the agent runs", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
	stdout, _, _ := d.Run("doctor")
	expectLines(t, stdout, "note\tClaude Code sandbox\t")
	d.Run("skill", "enable")
	for settings, line := range map[string]string{
		"{}": "FAIL\tClaude Code sandbox\t" + d.Home + "/" + project + " turns its sandbox on, which refuses heed",
		`{"sandbox": {"excludedCommands": ["heed *"]}}`: "ok\tClaude Code sandbox\t",
		`{"sandbox": `: "FAIL\tClaude Code sandbox\tIt could not be tried: cannot read " + d.Home + "/.claude/settings.json",
	} {
		testkit.WriteFile(t, d.Home+"/.claude/settings.json", settings)
		stdout, _, _ := d.Run("doctor")
		expectLines(t, stdout, line)
	}
}

package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestTabsInheritNothingFromTheAgentThatStartedHeed(t *testing.T) {
	t.Parallel()
	leftovers := []string{"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_SESSION_ID=1", "CODEX_THREAD_ID=1", "TMUX=1", "TERM_PROGRAM_VERSION=1"}
	d := testkit.Start(t, testkit.WithEnv(leftovers...), testkit.WithEnv("CLAUDE_CONFIG_DIR=/kept", "TERM_PROGRAM=vscode", "HEED_TERMINAL_ID=outer", "DISPLAY=:old", "WAYLAND_DISPLAY=old"))
	for _, command := range [][]string{nil, {"sh", "-c"}} {
		id, environ := environOf(t, d, api.NewTerminal{Command: command, Env: map[string]string{"OWN": "a b"}, DesktopEnv: map[string]string{"DISPLAY": ":new", "PATH": "/ignored"}})
		want := map[string]string{
			"CLAUDE_CONFIG_DIR": "/kept", "OWN": "a b", "TERM": "xterm-256color", "COLORTERM": "truecolor", "TERM_PROGRAM": "heed",
			"HEED_TERMINAL_ID": id, "HEED_HOOK_CLI": d.StatePath("bin", "heed"), "HEED_SOCKET": d.Paths().Socket, "DISPLAY": ":new", "WAYLAND_DISPLAY": "",
		}
		for _, pair := range leftovers {
			want[strings.TrimSuffix(pair, "=1")] = ""
		}
		for name, value := range want {
			if environ[name] != value {
				t.Errorf("with the command %q, %s is %q, want %q", command, name, environ[name], value)
			}
		}
		if target, err := os.Readlink(environ["HEED_HOOK_CLI"]); target != d.CLI {
			t.Errorf("HEED_HOOK_CLI leads to %q: %v", target, err)
		}
	}
}

func TestWhatOnlyTheRcFileSetsReachesTabsAndHooks(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithEnv("SHELL=/usr/bin/zsh"), testkit.WithFile("tools/codex", "#!/bin/sh\n"), testkit.WithFile("elsewhere/config.toml", ""),
		testkit.WithFile(".zshrc", "echo 'Welcome back'\nexport PATH=$HOME/tools:/usr/bin:/bin CODEX_HOME=$HOME/elsewhere\n"))
	for _, command := range [][]string{nil, {"sh", "-c"}} {
		_, environ := environOf(t, d, api.NewTerminal{Command: command})
		if want := d.StatePath("bin") + ":" + d.Home + "/tools:"; !strings.HasPrefix(environ["PATH"], want) || environ["CODEX_HOME"] != d.Home+"/elsewhere" {
			t.Errorf("with the command %q, PATH is %s and CODEX_HOME is %q", command, environ["PATH"], environ["CODEX_HOME"])
		}
	}
	hooksFile := filepath.Join(d.Home, "elsewhere", "hooks.json")
	for _, enabled := range []bool{true, false} {
		_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"enableTerminalAgentHooks": enabled})
		testkit.Must(t, err)
		testkit.Eventually(t, "the hooks follow the setting", func() bool { _, err := os.Stat(hooksFile); return (err == nil) == enabled })
	}
}

func TestOnlyAFailureKeepsATabOpen(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	events := d.Record()
	failed := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "echo the reason; exit 3"}})
	if terminal := d.Await(failed, "it has exited", func(terminal api.Terminal) bool { return terminal.Exited }); terminal.ExitCode != 3 {
		t.Errorf("the exit code is %d", terminal.ExitCode)
	}
	events.AwaitClosed(d.Open(api.NewTerminal{Command: []string{"true"}}))
	shell := d.OpenShell()
	d.Type(shell, "false; exit\r")
	events.AwaitClosed(shell)
	d.AwaitText(failed, "the reason")
}

func TestASplitStartsInItsNeighboursFolderAndReopensWhole(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	first := d.OpenShell()
	d.Type(first, "mkdir sub; cd sub; echo earlier-$((6*7))\r")
	d.AwaitText(first, "earlier-42")
	d.Await(first, "it has moved", func(terminal api.Terminal) bool { return terminal.Cwd == d.Home+"/sub" })
	second := d.Terminal(d.Open(api.NewTerminal{Beside: first, Split: api.DirectionDown, Name: "lower"}))
	if second.Cwd != d.Home+"/sub" || second.TabID != d.Terminal(first).TabID {
		t.Fatalf("the split is %+v", second)
	}
	testkit.Must(t, d.Client.CloseTab(t.Context(), second.TabID))
	reopened, err := d.Client.ReopenTab(t.Context())
	testkit.Must(t, err)
	layout, err := d.Client.Layout(t.Context())
	testkit.Must(t, err)
	if len(layout.Tabs) != 1 || layout.Tabs[0].Root.Split != api.DirectionDown || reopened.Name != "lower" || reopened.Cwd != second.Cwd {
		t.Fatalf("reopened %+v in %+v", reopened, layout)
	}
	d.AwaitText(layout.Tabs[0].Root.First.TerminalID, "earlier-42")
}

func TestADeletedFolderStopsNoNewTab(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("project/gone/file", ""))
	first := d.Open(api.NewTerminal{Cwd: "~/project/gone"})
	d.AwaitText(first, testkit.Prompt)
	testkit.Must(t, os.RemoveAll(d.Home+"/project/gone"))
	if cwd := d.Terminal(d.Open(api.NewTerminal{Beside: first})).Cwd; cwd != d.Home+"/project" {
		t.Errorf("the new tab is in %s", cwd)
	}
}

func TestTheUsersNameBeatsTheProgramsTitle(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Command: []string{"sh", "-c", `read x; printf '\033]0;<b>build</b> $(id)\007'; read x`}})
	for _, step := range []struct {
		do    func()
		title string
	}{
		{func() {}, "sh"},
		{func() { d.Type(id, "\r") }, "<b>build</b> $(id)"},
		{func() { d.Run("rename", id, "mine") }, "mine"},
		{func() { d.Run("rename", "mine", "") }, "<b>build</b> $(id)"},
	} {
		step.do()
		d.Await(id, "its title is "+step.title, func(terminal api.Terminal) bool { return terminal.Title == step.title })
	}
}

func TestOnlyTheFocusedPaneIsSilent(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	focused := d.OpenShell()
	neighbour := d.Open(api.NewTerminal{Beside: focused, Split: api.DirectionRight})
	d.AwaitText(neighbour, testkit.Prompt)
	window, events := d.Record(), d.Record()
	finishTurn := func(id string, attention api.Attention) {
		t.Helper()
		d.Type(id, "heed report busy\r")
		d.AwaitStatus(id, api.StateWorking, api.AttentionNone)
		d.Type(id, "heed report idle\r")
		d.AwaitStatus(id, api.StateIdle, attention)
	}
	awaitFocus := func(id string, want bool) {
		t.Helper()
		testkit.Eventually(t, "the focus has moved", func() bool {
			explanation, err := d.Client.Explain(t.Context(), id)
			return err == nil && explanation.Focused == want
		})
	}
	testkit.Must(t, window.Present(t.Context(), api.Presence{Focused: focused, Visible: []string{focused, neighbour}}))
	awaitFocus(focused, true)
	finishTurn(focused, api.AttentionNone)
	finishTurn(neighbour, api.AttentionFinished)
	if said, _, _ := d.Run("explain", neighbour); !regexp.MustCompile(`(?m)^rule: +\w.*\noutcome: +finished$`).MatchString(said) {
		t.Errorf("heed explain says\n%s", said)
	}
	if first := events.Await(api.EventNotify, func(api.Event) bool { return true }); first.Notification.TerminalID != neighbour {
		t.Errorf("the first notification is %+v", first.Notification)
	}

	testkit.Must(t, window.Present(t.Context(), api.Presence{Focused: neighbour}))
	d.AwaitStatus(neighbour, api.StateIdle, api.AttentionNone)
	window.Close()
	awaitFocus(neighbour, false)
	finishTurn(neighbour, api.AttentionFinished)
}

func TestSeeingABlockedTerminalLeavesItBlocked(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "heed report awaiting; read x"}})
	d.AwaitStatus(id, api.StateBlocked, api.AttentionNeedsInput)
	for _, step := range []struct {
		unread    bool
		attention api.Attention
	}{{false, api.AttentionNone}, {true, api.AttentionNeedsInput}} {
		_, err := d.Client.ChangeTerminal(t.Context(), id, api.TerminalChange{Unread: &step.unread})
		testkit.Must(t, err)
		d.AwaitStatus(id, api.StateBlocked, step.attention)
	}
	testkit.Must(t, d.Record().Present(t.Context(), api.Presence{Focused: id}))
	d.AwaitStatus(id, api.StateBlocked, api.AttentionNone)
}

func TestTenTurnsThatEndTogetherEachGetTheirDot(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	events := d.Record()
	var ids []string
	for range 10 {
		ids = append(ids, d.Open(api.NewTerminal{Command: []string{"sh", "-c", `printf '\033]7770;state=busy\007'; read x; printf '\033]7770;state=idle\007'; read x`}}))
	}
	for _, id := range ids {
		d.Type(id, "\r")
	}
	for _, id := range ids {
		d.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
		event := events.Await(api.EventActivity, func(event api.Event) bool { return event.TerminalID == id && event.Activity.State == api.StateIdle })
		if event.Previous.State != api.StateWorking || event.Activity.ChangedAt.Before(event.Previous.ChangedAt) {
			t.Errorf("the transition is from %+v to %+v", event.Previous, event.Activity)
		}
	}
}

func TestABrokenConfigIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("sound = false\n"))
	id := d.OpenShell()
	const broken = "sound = false\nscrollback = [oops\n"
	testkit.WriteFile(t, d.Paths().Config, broken)
	d.AwaitProblem("line 2")
	if stdout, stderr, _ := d.Run("config", "get", "sound"); stdout != "false\n" || !strings.Contains(stderr, "config.toml") {
		t.Errorf("config get printed %q and %q", stdout, stderr)
	}
	if _, stderr, code := d.Run("config", "set", "sound", "true"); code != 1 || !strings.Contains(stderr, "line 2") {
		t.Errorf("config set gave %d: %s", code, stderr)
	}
	if kept, _ := os.ReadFile(d.Paths().Config); string(kept) != broken {
		t.Errorf("the file now holds %q", kept)
	}
	d.Type(id, "echo still-$((1+1))\r")
	d.AwaitText(id, "still-2")
}

func TestAFileLinkOpensInTheEditorAndIsNeverRun(t *testing.T) {
	t.Parallel()
	const recordArguments = "#!/bin/sh\necho \"$*\" >\"$HOME/opened\"; echo editing; exec cat\n"
	d := testkit.Start(t, testkit.WithFile("bin/code", recordArguments), testkit.WithFile("bin/vim", recordArguments), testkit.WithFile("run me.sh", "#!/bin/sh\ntouch ~/ran\n"))
	id := d.OpenShell()
	if files, err := d.Client.Files(t.Context(), id, []string{"bin", "run me.sh", "missing", "~/bin/vim"}); fmt.Sprint(files) != "[run me.sh ~/bin/vim]" {
		t.Errorf("the files are %v (%v)", files, err)
	}
	for editor, want := range map[string]string{"code": "--goto " + d.Home + "/run me.sh:3:1\n", "vim": "+3 " + d.Home + "/run me.sh\n"} {
		_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"editor": editor})
		testkit.Must(t, err)
		testkit.Must(t, d.Client.Edit(t.Context(), id, api.FileLocation{Path: "run me.sh", Line: 3}))
		testkit.Eventually(t, editor+" gets "+want, func() bool { got, _ := os.ReadFile(d.Home + "/opened"); return string(got) == want })
	}
	if terminals, err := d.Client.Terminals(t.Context()); len(terminals) != 2 {
		t.Errorf("only vim should have taken a tab: %v (%v)", terminals, err)
	}
	if _, err := os.Stat(d.Home + "/ran"); err == nil {
		t.Error("the file was run")
	}
}

func TestTheNotifyCommandHasWhatOnlyTheRcFileSets(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("notifyCommand = 'push'"), testkit.WithFile("bin/push", "#!/bin/sh\ncat >~/pushed\n"))
	d.Open(api.NewTerminal{Run: "heed report awaiting; read"})
	testkit.AwaitStored(t, d.Home+"/pushed", `"kind":"needs_input"`)
}

func TestAScrollbackOfZeroIsNotTheDefault(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig("scrollback = 0"))
	id := d.Open(api.NewTerminal{Rows: 5, Command: []string{"sh", "-c", "seq 100; read x"}})
	d.AwaitText(id, "100")
	if lines, err := d.Client.Text(t.Context(), id, 100); err != nil || len(lines) > 6 {
		t.Errorf("got %d lines (%v)", len(lines), err)
	}
}

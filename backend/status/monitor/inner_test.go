package monitor_test

import (
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
)

const sandbox = "bwrap --dev-bind / / --unshare-pid --proc /proc --new-session"

var wrappedShell = testkit.WithFile(".bash_profile", `PS1='`+testkit.Prompt+` '; export PATH="${HEED_HOOK_CLI%/*}:/usr/bin:/bin"
[ -n "$INNER" ] || [ ! -t 0 ] || INNER=1 exec -a autocomplete script -qc 'bash -l' /dev/null
`)

func TestAnAgentInAnInnerTerminalBelongsToItsTabAndTakesNoMessage(t *testing.T) {
	for name, line := range map[string]string{
		"two scripts":         `script -qc "script -qc claude /dev/null" /dev/null`,
		"Vim":                 "vim --clean -c 'terminal ++curwin claude'",
		"a sandbox's session": sandbox + " claude",
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			id := l.launch(line)
			l.run(id, "hook claude UserPromptSubmit "+payload("one", "")+"; claude -p 'hook claude Stop'")
			l.awaitDrop(id, "claude Stop", "not the program in front")
			if got := l.Terminal(id); got.State != api.StateWorking || got.Agent != "claude" || got.ConversationID != "one" || got.Within == "" {
				t.Errorf("got %+v", got)
			}
			l.run(id, "hook claude Stop")
			l.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
			if _, stderr, code := l.Run("send", id, "go on"); code != 1 || !strings.Contains(stderr, "cannot see what would get the keys") {
				t.Errorf("a message gave %d: %s", code, stderr)
			}
			l.Type(id, "exit\r")
			l.Await(id, "the agent has gone", func(got api.Terminal) bool { return got.Agent == "" })
			l.wantChimes(id, api.AttentionFinished)
		})
	}
}

func TestAnAgentWhoseSandboxIsKilledInATurnHasFailed(t *testing.T) {
	l := newLab(t)
	id := l.launch(sandbox + " claude")
	l.run(id, "hook claude UserPromptSubmit")
	l.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	sandboxed := process.Descendants(l.Terminal(id).PID)
	testkit.Must(t, syscall.Kill(sandboxed[0].PID, syscall.SIGKILL))
	defer func() { _ = syscall.Kill(sandboxed[1].PID, syscall.SIGKILL) }()
	l.AwaitStatus(id, api.StateIdle, api.AttentionFailed)
}

func TestAnAgentThatAnotherRunsOnAPtyOfItsOwnDoesNotCount(t *testing.T) {
	l := newLab(t)
	id := l.launch("script -qc claude /dev/null")
	l.run(id, "hook claude UserPromptSubmit")
	l.run(id, `printf 'hook codex Stop\nexit\n' | script -qc codex /dev/null`)
	l.awaitDrop(id, "codex Stop", "not the program in front")
	if got := l.Terminal(id); got.State != api.StateWorking || got.Agent != "claude" {
		t.Errorf("got %+v", got)
	}
}

func TestAScriptWithTheAgentsNameMayStartItInASandbox(t *testing.T) {
	l := newLab(t, testkit.WithFile("wrapped/claude", "#!/bin/sh\n"+sandbox+" ~/stand-ins/claude\n"))
	id := l.launch("~/wrapped/claude")
	l.run(id, "hook claude UserPromptSubmit")
	l.AwaitStatus(id, api.StateWorking, api.AttentionNone)
}

func TestAnAgentUnderAnotherNameIsKnownByItsFile(t *testing.T) {
	l := newLab(t, testkit.WithFile("store/.claude-wrapped", standIn))
	for _, line := range []string{"~/store/.claude-wrapped", "ln -s ~/stand-ins/claude ~/store/cc; ~/store/cc"} {
		id := l.launch(line)
		l.run(id, "hook claude UserPromptSubmit")
		if got := l.AwaitStatus(id, api.StateWorking, api.AttentionNone); got.Agent != "claude" {
			t.Errorf("%s gave %+v", line, got)
		}
	}
}

func TestAShellBehindAWrapperFromItsStartUpFileIsFollowedAsAShell(t *testing.T) {
	l := newLab(t, wrappedShell)
	id := l.OpenShell()
	l.run(id, "cd /usr")
	l.Await(id, "it rests in its folder", func(got api.Terminal) bool { return got.Cwd == "/usr" && !got.Running && got.Program == "bash" })
	l.Type(id, "~/stand-ins/claude\r")
	l.AwaitText(id, "stand-in is up")
	l.Type(id, "say working\r")
	l.AwaitStatus(id, api.StateWorking, api.AttentionNone)

	l.Type(id, "\x1a")
	l.Await(id, "the suspended agent has left", func(got api.Terminal) bool { return got.Agent == "" && got.State != api.StateWorking })
	l.Type(id, "fg\r")
	l.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	l.wantChimes(id)
}

func TestOfTwoAgentsInAnEditorTheTabFollowsTheOneThatWorks(t *testing.T) {
	l := newLab(t)
	id := l.launch("vim --clean -c 'terminal ++curwin claude' -c 'terminal grok'")
	for _, name := range []string{"grok", "claude", "grok"} {
		l.run(id, "hook "+name+" UserPromptSubmit")
		l.Await(id, name+" works", func(got api.Terminal) bool { return got.Agent == name && got.State == api.StateWorking })
		l.run(id, "hook "+name+" Stop")
		l.AwaitStatus(id, api.StateIdle, api.AttentionFinished)
		l.Type(id, "\x17w")
	}
}

func TestEditingBesideARequestDoesNotAnswerIt(t *testing.T) {
	l := newLab(t)
	id := l.launch("vim --clean -c 'call setline(1, range(100))' -c 'terminal claude'")
	l.run(id, `hook claude UserPromptSubmit; clear; printf 'Go on?\n\342\235\257 1. Yes\n  2. No\n'; hook claude PermissionRequest`)
	l.AwaitStatus(id, api.StateBlocked, api.AttentionNeedsInput)
	for _, key := range []string{"\x17j", "iedited", "\r", "\x1b"} {
		l.Type(id, key)
	}
	// The time that this takes is far more than a key needs to count as an answer.
	l.Type(id, ":sleep 1 | call append(0, 'looked' . 'Again')\rgg")
	l.AwaitText(id, "lookedAgain")
	if got := l.Terminal(id); got.State != api.StateBlocked {
		t.Errorf("got %+v", got)
	}
	l.Type(id, "\x17k")
	l.run(id, "clear")
	l.Await(id, "the request is over", func(got api.Terminal) bool { return got.State != api.StateBlocked })
}

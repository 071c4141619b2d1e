package monitor_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestAHookWithNoTerminalAndTheWrongIDReachesItsAgentsTab(t *testing.T) {
	l := newLab(t)
	other, id := l.launch("claude"), l.launch("claude")
	l.run(id, fmt.Sprintf(`echo %s | HEED_TERMINAL_ID=%s setsid -w sh -c 'sh -c "heed hook claude UserPromptSubmit; :"; :'`, payload("one", ""), other))

	if got := l.AwaitStatus(id, api.StateWorking, api.AttentionNone); got.Agent != "claude" || got.ConversationID != "one" {
		t.Errorf("got %+v", got)
	}
	if got := l.Terminal(other); got.Source == api.SourceHook || got.ConversationID != "" {
		t.Errorf("the other tab got %+v", got)
	}
}

func TestAHookThatNoAgentRanIsDropped(t *testing.T) {
	l := newLab(t)
	id := l.launch("tool")
	l.run(id, "hook claude Stop")
	l.awaitDrop(id, "claude Stop", "no known agent")
	l.wantChimes(id)
}

func TestANestedRunLeavesTheOuterAgentAlone(t *testing.T) {
	l := newLab(t)
	id := l.launch("claude")
	l.run(id, "hook claude UserPromptSubmit "+payload("outer", ""))
	l.run(id, "inner="+payload("inner", "")+"; export inner")
	l.run(id, `claude -p 'hook claude SessionStart "$inner"; hook claude Stop "$inner"'; codex exec 'hook codex Stop "$inner"'`)

	l.awaitDrop(id, "claude Stop", "not the program in front")
	l.awaitDrop(id, "codex Stop", "not the program in front")
	if got := l.Terminal(id); got.State != api.StateWorking || got.Agent != "claude" || got.ConversationID != "outer" {
		t.Errorf("got %+v", got)
	}
}

func TestANewConversationReplacesTheOldAndAResumedOneIsSilent(t *testing.T) {
	l := newLab(t)
	id := l.launch("claude")
	for _, source := range []string{"resume", "clear"} {
		l.run(id, "hook claude SessionStart "+payload(source, `,"source":"`+source+`"`))
		if got := l.Terminal(id); got.ConversationID != source || got.State != api.StateIdle || got.Source != api.SourceHook {
			t.Errorf("after %s got %+v", source, got)
		}
	}
	l.wantChimes(id)
}

func TestASharedServersEventsFollowTheirConversation(t *testing.T) {
	l := newLab(t)
	first, second := l.launch("codex"), l.launch("codex")
	l.run(first, `mkfifo ~/server; setsid codex app-server >/dev/null 2>&1 & :`)
	tell := func(event, conversation, more string) {
		testkit.WriteFile(t, filepath.Join(l.Home, "payload"), strings.Trim(payload(conversation, more), "'"))
		l.run(second, fmt.Sprintf(`cp ~/payload ~/payload%[1]d; echo 'hook codex %s "$(cat ~/payload%[1]d)"' >~/server`, l.steps, event))
	}
	defer l.run(second, "echo exit >~/server")
	prompt := func(text string) string { return fmt.Sprintf(`,"prompt":%q,"cwd":%q`, text, l.Terminal(second).Cwd) }

	l.run(second, ": mend the roof")
	tell("UserPromptSubmit", "roof", prompt("mend the roof"))
	l.Await(second, "it holds the conversation", func(got api.Terminal) bool { return got.ConversationID == "roof" && got.State == api.StateWorking })
	tell("Stop", "elsewhere", "")
	l.awaitDrop(first, "codex Stop", "bound to no terminal")
	if got := l.Terminal(first); got.Source == api.SourceHook || got.ConversationID != "" {
		t.Errorf("the tab whose environment the server has got %+v", got)
	}

	l.Run("close", first)
	tell("Stop", "roof", "")
	l.AwaitStatus(second, api.StateIdle, api.AttentionFinished)
	l.wantChimes(second, api.AttentionFinished)
}

func TestGrokRunningClaudesHooksIsGrokAndRingsOnce(t *testing.T) {
	l := newLab(t)
	id := l.launch("grok")
	l.run(id, "for event in UserPromptSubmit Stop; do hook claude $event; hook grok $event; done")

	if got := l.AwaitStatus(id, api.StateIdle, api.AttentionFinished); got.Agent != "grok" {
		t.Errorf("labelled %q", got.Agent)
	}
	l.awaitDrop(id, "claude Stop", "its own hooks")
	l.wantChimes(id, api.AttentionFinished)
}

func TestAnAgentKilledMidTurnFailsAndLeavesNoModes(t *testing.T) {
	l := newLab(t)
	id := l.launch("claude")
	l.Type(id, `printf '\033[?1049h\033[?1003h'; echo "pid=$$."; say working`+"\r")
	l.AwaitStatus(id, api.StateWorking, api.AttentionNone)
	var pid int
	testkit.Eventually(t, "the pid shows", func() bool {
		_, err := fmt.Sscanf(strings.TrimSpace(l.Screen(id)), "pid=%d.", &pid)
		return err == nil
	})
	testkit.Must(t, syscall.Kill(pid, syscall.SIGKILL))

	if got := l.AwaitStatus(id, api.StateIdle, api.AttentionFailed); got.Agent != "" || got.Source != api.SourceProcess {
		t.Errorf("got %+v", got)
	}
	l.AwaitText(id, "stand-in is up") // on the main screen
	l.wantChimes(id, api.AttentionFailed)
}

func TestASuspendedAgentGetsItsStateBack(t *testing.T) {
	l := newLab(t)
	id := l.launch("claude")
	l.run(id, "say working")
	l.Type(id, "\x1a")
	l.Await(id, "the shell is back", func(got api.Terminal) bool { return got.State == api.StateIdle && !got.Running })
	l.Type(id, "fg\r")
	if got := l.AwaitStatus(id, api.StateWorking, api.AttentionNone); got.Agent != "claude" || got.Turn != 1 {
		t.Errorf("got %+v", got)
	}
	l.wantChimes(id)
}

func TestAReportSpeaksForItsCaller(t *testing.T) {
	l := newLab(t)
	for _, report := range []string{"heed report %s", `printf '\033]7770;state=%s\007'`} {
		id := l.OpenShell()
		l.Type(id, fmt.Sprintf(report+"; sleep 0.3; sh -c 'echo next; read line'; "+report+"\r", "busy", "idle"))
		l.Await(id, "the last command runs", func(got api.Terminal) bool { return got.Program == "sh" && got.State == api.StateWorking })
		l.Type(id, "\r")
		l.AwaitStatus(id, api.StateIdle, api.AttentionFinished)

		l.Type(id, "~/stand-ins/tool\r")
		l.AwaitText(id, "stand-in is up")
		l.run(id, fmt.Sprintf(report, "busy"))
		l.AwaitStatus(id, api.StateWorking, api.AttentionNone)
		l.Type(id, "exit\r")
		l.AwaitStatus(id, api.StateIdle, api.AttentionNone)
		l.wantChimes(id, api.AttentionFinished)
	}
}

func TestAnAgentBehindSSHIsKnownByWhatItSends(t *testing.T) {
	l := newLab(t)
	id := l.launch("ssh")
	for _, remote := range []struct{ agent, arrives, leaves string }{
		{"codex", "say blocked:app=codex", "say clear"},
		{"gemini", `printf '\033]0;✋  Action Required (x)\007'`, `printf '\033]0;me@host\007'`},
	} {
		l.run(id, remote.arrives)
		l.Await(id, remote.agent+" is blocked", func(got api.Terminal) bool { return got.Agent == remote.agent && got.State == api.StateBlocked })
		l.run(id, remote.leaves)
		l.Await(id, remote.agent+" has gone", func(got api.Terminal) bool { return got.Agent == "" && got.State != api.StateBlocked })
	}
}

func TestAProgramThatReportsNothingIsGuessed(t *testing.T) {
	l := newLab(t)
	id := l.launch("tool")
	l.Type(id, `until [ -e ~/enough ]; do mktemp -u; sleep 0.1; done`+"\r")
	if got := l.AwaitStatus(id, api.StateWorking, api.AttentionNone); got.Source != api.SourceGuess {
		t.Errorf("got %+v", got)
	}
	testkit.WriteFile(t, filepath.Join(l.Home, "enough"), "")
	l.Await(id, "the guess decays", func(got api.Terminal) bool { return got.State == api.StateIdle })

	l.Type(id, `stty -echo; printf 'Passphrase: '; read secret`+"\r")
	if got := l.AwaitStatus(id, api.StateBlocked, api.AttentionNeedsInput); got.Detail != "Passphrase:" {
		t.Errorf("got %+v", got)
	}
}

func TestALongCommandIsAnnouncedWithItsShellsCode(t *testing.T) {
	l := newLab(t, testkit.WithConfig("longCommandSeconds = 1"))
	plain, marked := l.OpenShell(), l.OpenShell()
	l.run(plain, "unset PROMPT_COMMAND")
	l.run(marked, `PROMPT_COMMAND='printf "\033]133;D;$?\007"'`)
	for _, id := range []string{plain, marked} {
		l.Type(id, "sh -c 'sleep 3; exit 3'\r")
	}
	if got := l.AwaitStatus(plain, api.StateIdle, api.AttentionFinished); got.Outcome != api.OutcomeEnded {
		t.Errorf("got %+v", got)
	}
	if got := l.AwaitStatus(marked, api.StateIdle, api.AttentionFailed); !strings.HasPrefix(got.Detail, "sh failed with code 3") {
		t.Errorf("got %+v", got)
	}
}

func TestFolderAndTitleFollowTheProgramInFront(t *testing.T) {
	l := newLab(t)
	id := l.OpenShell()
	l.run(id, "cd ~/stand-ins")
	l.Await(id, "the folder changes", func(got api.Terminal) bool { return filepath.Base(got.Cwd) == "stand-ins" })
	l.Type(id, "./codex\r")
	l.AwaitText(id, "stand-in is up")
	l.run(id, `printf '\033]0;⠋ roof | house\007'`)
	l.Await(id, "the title shows without its spinner", func(got api.Terminal) bool { return got.Title == "roof | house" && got.Running })
	l.Type(id, "exit\r")
	l.Await(id, "the title goes with its program", func(got api.Terminal) bool { return got.Title != "roof | house" && !got.Running })
}

func TestACommandThatClearsTheTitleClearsItsShellsToo(t *testing.T) {
	l := newLab(t)
	id := l.OpenShell()
	l.Type(id, `printf '\033]2;%s\007' "the shell's"; read -r go; sh -c 'read -r go; printf "\033]2;\007"; read -r go'`+"\r")
	l.Await(id, "the shell's title shows", func(got api.Terminal) bool { return got.Title == "the shell's" })
	l.Type(id, "\r")
	l.Await(id, "the command inherits it", func(got api.Terminal) bool { return got.Title == "the shell's" && got.Program == "sh" })
	l.Type(id, "\r")
	l.Await(id, "the title is gone", func(got api.Terminal) bool { return got.Title == "sh" })
}

func TestAUsageLimitOutlastsAllButATurnThatGetsAnAnswer(t *testing.T) {
	l := newLab(t)
	id := l.launch("claude")
	reset := time.Now().UTC().Add(2 * time.Hour).Format("3:04pm")
	l.run(id, "hook claude UserPromptSubmit; hook claude StopFailure "+payload("one", `,"last_assistant_message":"You\u0027ve hit your 5-hour limit \u00b7 resets `+reset+` (UTC)"`))
	until := l.Await(id, "it is limited", func(got api.Terminal) bool { return !got.LimitedUntil.IsZero() }).LimitedUntil

	_, err := l.Client.ChangeTerminal(t.Context(), id, api.TerminalChange{Unread: new(false)})
	testkit.Must(t, err)

	for _, keys := range [][2]string{{"\x1a", "fg\r"}, {"exit\r", "~/stand-ins/claude\r"}} {
		l.Type(id, keys[0])
		l.Await(id, "the agent has left", func(got api.Terminal) bool { return got.Agent == "" && got.LimitedUntil.IsZero() })
		l.Type(id, keys[1])
		if got := l.Await(id, "the agent is back", func(got api.Terminal) bool { return got.Agent != "" }); !got.LimitedUntil.Equal(until) {
			t.Errorf("after %q: got %+v", keys, got)
		}
	}
	l.Type(id, "exit\r")
	l.Await(id, "the agent has left", func(got api.Terminal) bool { return got.Agent == "" })
	l.Type(id, "CLAUDE_CONFIG_DIR=~/other ~/stand-ins/claude\r")
	if got := l.Await(id, "it is on another account", func(got api.Terminal) bool { return got.Agent != "" }); !got.LimitedUntil.IsZero() {
		t.Errorf("got %+v", got)
	}
	l.Type(id, "exit\r")
	l.Await(id, "the agent has left", func(got api.Terminal) bool { return got.Agent == "" })
	l.Type(id, "~/stand-ins/claude\r")
	l.Await(id, "the agent is back", func(got api.Terminal) bool { return got.Agent != "" })
	l.run(id, "hook claude SessionStart "+payload("one", "")+"; hook claude PreCompact "+payload("one", `,"trigger":"manual"`))
	l.run(id, "hook claude SessionStart "+payload("one", `,"source":"compact"`))
	l.Crash()
	l.Await(id, "it is limited again", func(got api.Terminal) bool { return got.LimitedUntil.Equal(until) })
	l.run(id, "hook claude UserPromptSubmit; hook claude Stop")
	if got := l.AwaitStatus(id, api.StateIdle, api.AttentionFinished); !got.LimitedUntil.IsZero() {
		t.Errorf("got %+v", got)
	}
}

package monitor_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// tmuxLab has a real tmux server, which a terminal of its own started. So every pane's environment names the wrong terminal.
type tmuxLab struct {
	*lab
	starter string
}

func newTmuxLab(t *testing.T) *tmuxLab {
	l := &tmuxLab{lab: newLab(t)}
	l.starter = l.OpenShell()
	l.run(l.starter, "tmux -S ~/tmux new -d -s work -n shell")
	t.Cleanup(func() { _ = exec.Command("tmux", "-S", filepath.Join(l.Home, "tmux"), "kill-server").Run() })
	return l
}

func (l *tmuxLab) tmux(args ...string) string {
	l.t.Helper()
	command := exec.Command("tmux", append([]string{"-S", filepath.Join(l.Home, "tmux")}, args...)...)
	command.Env = []string{"PATH=/usr/bin:/bin"}
	output, err := command.CombinedOutput()
	if err != nil {
		l.t.Fatalf("tmux %v: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (l *tmuxLab) attach(session string) string {
	id := l.OpenShell()
	l.Type(id, "tmux -S ~/tmux attach -t "+session+"\r")
	l.AwaitText(id, "["+session+"]")
	l.Await(id, "tmux is in front", func(got api.Terminal) bool { return got.Relay == "tmux" })
	return id
}

// hide starts a stand-in in a window of the session "work" that no client shows.
func (l *tmuxLab) hide(window, name string) string {
	target := "work:" + window
	l.tmux("new-window", "-d", "-t", "work:", "-n", window, filepath.Join(l.Home, "stand-ins", name))
	l.tell(target, ":")
	return target
}

// tell has the stand-in in a window run a line, with no key through any terminal.
func (l *tmuxLab) tell(target, line string) {
	l.t.Helper()
	l.steps++
	done := filepath.Join(l.Home, fmt.Sprint("step", l.steps))
	l.tmux("send-keys", "-t", target, "-l", line+"; : >"+done+"\r")
	testkit.Eventually(l.t, line+" has run", func() bool { _, err := os.Stat(done); return err == nil })
}

// watch has the user look at a terminal until the test ends.
func (l *tmuxLab) watch(id string) {
	stream, err := l.Client.Events(l.t.Context())
	testkit.Must(l.t, err)
	l.t.Cleanup(func() { stream.Close() })
	testkit.Must(l.t, stream.Present(l.t.Context(), api.Presence{Focused: id}))
	testkit.Eventually(l.t, "the terminal is watched", func() bool {
		explanation, err := l.Client.Explain(l.t.Context(), id)
		return err == nil && explanation.Focused
	})
}

func (l *tmuxLab) awaitWindow(id, window string, state api.State, attention api.Attention) api.Terminal {
	l.t.Helper()
	return l.Await(id, fmt.Sprintf("it shows %q as %s/%s", window, state, attention), func(got api.Terminal) bool {
		return got.TmuxWindow == window && got.State == state && got.Attention == attention
	})
}

func TestAnAgentInAHiddenTmuxWindowBelongsToTheAttachedTerminal(t *testing.T) {
	l := newTmuxLab(t)
	l.tmux("new-session", "-d", "-s", "other")
	id, other := l.attach("work"), l.attach("other")
	l.tell(l.hide("api", "claude"), "hook claude UserPromptSubmit "+payload("one", "")+"; hook claude PermissionRequest")

	if got := l.awaitWindow(id, "1:api", api.StateBlocked, api.AttentionNeedsInput); got.Agent != "claude" || got.ConversationID != "one" {
		t.Errorf("got %+v", got)
	}
	l.wantChimes(id, api.AttentionNeedsInput)
	for _, wrong := range []string{l.starter, other} {
		if got := l.Terminal(wrong); got.Agent != "" || got.State == api.StateBlocked {
			t.Errorf("another terminal got %+v", got)
		}
		l.wantChimes(wrong)
	}
	if _, stderr, code := l.Run("send", id, "yes"); code != 1 || !strings.Contains(stderr, "tmux") {
		t.Errorf("a message gave %d: %s", code, stderr)
	}

	l.tmux("switch-client", "-c", l.tmux("list-clients", "-t", "work", "-F", "#{client_name}"), "-t", "other")
	l.Await(id, "it has left the agent", func(got api.Terminal) bool { return got.Agent == "" && got.State != api.StateBlocked })
	l.awaitWindow(l.attach("work"), "1:api", api.StateBlocked, api.AttentionNeedsInput)
}

func TestTmuxIsFollowedBehindAnAgentsNameAndInAnEditor(t *testing.T) {
	const attach = "tmux -S ~/tmux attach -t work"
	for name, enter := range map[string]func(l *tmuxLab) string{
		"an agent that hands over": func(l *tmuxLab) string {
			id := l.launch("claude")
			l.Await(id, "the launcher counts as an agent", func(got api.Terminal) bool { return got.Agent == "claude" })
			l.Type(id, attach+"\r")
			return id
		},
		"Vim": func(l *tmuxLab) string {
			id := l.OpenShell()
			l.Type(id, `vim --clean -c "terminal ++curwin `+strings.Replace(attach, "~", "$HOME", 1)+"\"\r")
			return id
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newTmuxLab(t)
			id := enter(l)
			l.AwaitText(id, "[work]")
			l.tell(l.hide("api", "claude"), "hook claude UserPromptSubmit "+payload("one", "")+"; hook claude PermissionRequest")
			if got := l.awaitWindow(id, "1:api", api.StateBlocked, api.AttentionNeedsInput); got.ConversationID != "one" {
				t.Errorf("got %+v", got)
			}
			if _, stderr, code := l.Run("send", id, "yes"); code != 1 || !strings.Contains(stderr, "cannot see what would get the keys") {
				t.Errorf("a message gave %d: %s", code, stderr)
			}
		})
	}
}

func TestAnAgentKeepsItsConversationWhileItsEditorRunsInTmux(t *testing.T) {
	l := newTmuxLab(t)
	id := l.launch("claude")
	l.Type(id, "hook claude UserPromptSubmit "+payload("one", "")+"; tmux -S ~/tmux attach -t work\r")
	l.AwaitText(id, "[work]")
	l.Restart() // which reads the processes anew
	if got := l.Terminal(id); got.Agent != "claude" || got.ConversationID != "one" {
		t.Errorf("got %+v", got)
	}
}

func TestAnAgentWithOnlyStatusReportsStaysTheAgentWhileItsEditorRunsInTmux(t *testing.T) {
	l := newTmuxLab(t)
	id := l.launch("claude")
	l.Type(id, "say idle\r")
	l.Await(id, "the agent has reported", func(got api.Terminal) bool { return got.Agent == "claude" && got.ReportsIdle() })
	l.Type(id, "say clear; tmux -S ~/tmux attach -t work\r")
	l.AwaitText(id, "[work]")
	l.Restart() // which reads the processes anew
	if got := l.Terminal(id); got.Agent != "claude" || got.Relay != "" {
		t.Errorf("got %+v", got)
	}
}

func TestAScriptMayBecomeAnAgentAfterItsTmuxHasGone(t *testing.T) {
	l := newTmuxLab(t)
	id := l.OpenShell()
	l.Type(id, "sh -c 'tmux -S ~/tmux attach -t work; exec ~/stand-ins/grok'\r")
	l.AwaitText(id, "[work]")
	l.tell(l.hide("api", "claude"), "hook claude UserPromptSubmit")
	l.awaitWindow(id, "1:api", api.StateWorking, api.AttentionNone)
	l.tmux("detach-client", "-s", "work")
	l.Await(id, "the agent is in front", func(got api.Terminal) bool { return got.Agent == "grok" && got.Relay == "" })
	l.wantChimes(id) // on a stream that a panic would have ended
}

func TestAnAgentInASessionThatNoTerminalShowsMarksNoneUntilOneAttaches(t *testing.T) {
	l := newTmuxLab(t)
	l.tmux("new-session", "-d", "-s", "other")
	other := l.attach("other")
	l.tell(l.hide("api", "claude"), "hook claude UserPromptSubmit "+payload("one", ""))
	l.tell("work:shell", "$HEED_HOOK_CLI report busy")

	for _, id := range []string{l.starter, other} {
		if got := l.Terminal(id); got.State == api.StateWorking || got.Agent != "" {
			t.Errorf("got %+v", got)
		}
	}
	l.tmux("kill-window", "-t", "work:shell")
	if got := l.awaitWindow(l.attach("work"), "1:api", api.StateWorking, api.AttentionNone); got.ConversationID != "one" {
		t.Errorf("got %+v", got)
	}
}

func TestSeveralAgentsInTmuxShowAsTheMostUrgentAndEachCallsOnce(t *testing.T) {
	l := newTmuxLab(t)
	id := l.attach("work")
	first, second := l.hide("api", "claude"), l.hide("web", "grok")
	l.tell(first, "hook claude UserPromptSubmit")
	l.awaitWindow(id, "1:api", api.StateWorking, api.AttentionNone)
	l.tell(second, "$HEED_HOOK_CLI report awaiting")
	l.awaitWindow(id, "2:web", api.StateBlocked, api.AttentionNeedsInput)

	l.tell(first, "hook claude Stop")
	l.wantChimes(id, api.AttentionNeedsInput, api.AttentionFinished)
	if body := l.events.Of(api.EventNotify)[1].Notification.Body; body != "Claude Code via tmux 1:api finished" {
		t.Errorf("the banner says %q", body)
	}
	l.awaitWindow(id, "2:web", api.StateBlocked, api.AttentionNeedsInput)
	l.Crash()
	l.events = l.Record()
	if got := l.Terminal(id); got.TmuxWindow != "2:web" || got.Attention != api.AttentionNeedsInput {
		t.Errorf("the next daemon shows %+v", got)
	}
	l.tell(second, "$HEED_HOOK_CLI report busy")
	if got := l.awaitWindow(id, "1:api", api.StateIdle, api.AttentionFinished); got.Agent != "claude" {
		t.Errorf("got %+v", got)
	}
	l.wantChimes(id)

	_, err := l.Client.ChangeTerminal(context.Background(), id, api.TerminalChange{Unread: new(false)})
	testkit.Must(t, err)
	l.awaitWindow(id, "2:web", api.StateWorking, api.AttentionNone)
}

func TestLookingAtATerminalClearsOnlyTheTmuxWindowThatItShows(t *testing.T) {
	l := newTmuxLab(t)
	id, twin := l.attach("work"), l.attach("work")
	window := l.hide("api", "claude")
	l.watch(id)
	l.tell(window, "hook claude UserPromptSubmit; hook claude Stop")
	l.awaitWindow(id, "1:api", api.StateIdle, api.AttentionFinished)
	l.awaitWindow(twin, "1:api", api.StateIdle, api.AttentionFinished)

	l.Type(id, "\x02n")
	l.awaitWindow(id, "1:api", api.StateIdle, api.AttentionNone)
	l.awaitWindow(twin, "1:api", api.StateIdle, api.AttentionNone)
	l.Run("rename", id, "flush")
	l.events.Await(api.EventTerminal, func(e api.Event) bool { return e.Terminal.Name == "flush" })
	l.events.Await(api.EventNotify, func(api.Event) bool { return true })
	if calls := l.events.Of(api.EventNotify); len(calls) != 1 {
		t.Errorf("two terminals on one session called %d times", len(calls))
	}
}

func TestAHiddenTmuxWindowsTitleAndScreenAreReadWithoutHooks(t *testing.T) {
	l := newTmuxLab(t)
	id := l.attach("work")
	window := l.hide("api", "codex")
	l.awaitWindow(id, "1:api", api.StateIdle, api.AttentionNone)
	l.tell(window, `printf '\033]0;[ ! ] Action Required | x\007'`)
	l.awaitWindow(id, "1:api", api.StateBlocked, api.AttentionNeedsInput)
	l.tmux("kill-window", "-t", window)
	if got := l.awaitWindow(id, "", api.StateIdle, api.AttentionFailed); !strings.Contains(got.Detail, "Codex ended") {
		t.Errorf("got %+v", got)
	}

	l.tell(l.hide("web", "grok"), `clear; printf 'Go on? [y/n] '`)
	if got := l.awaitWindow(id, "1:web", api.StateBlocked, api.AttentionNeedsInput); got.Source != api.SourceGuess {
		t.Errorf("got %+v", got)
	}
}

func TestAFinishOutlastsItsTmuxPaneAndCallsOnce(t *testing.T) {
	l := newTmuxLab(t)
	id := l.attach("work")
	window := l.hide("api", "claude")
	l.tell(window, "hook claude UserPromptSubmit")
	l.awaitWindow(id, "1:api", api.StateWorking, api.AttentionNone)
	l.tmux("send-keys", "-t", window, "-l", "hook claude Stop; exit\r")
	l.awaitWindow(id, "", api.StateIdle, api.AttentionFinished)
	l.wantChimes(id, api.AttentionFinished)
}

func TestAScriptInTmuxReportsAfterTheTerminalThatStartedTheServerHasClosed(t *testing.T) {
	l := newTmuxLab(t)
	id := l.attach("work")
	testkit.Must(t, l.Client.CloseTerminal(context.Background(), l.starter))
	l.tell("work:shell", "$HEED_HOOK_CLI report busy")
	l.awaitWindow(id, "0:shell", api.StateWorking, api.AttentionNone)
}

func TestAnAgentThatDiesWithItsTmuxPaneCallsBehindAnOpenRequest(t *testing.T) {
	l := newTmuxLab(t)
	id := l.attach("work")
	asking, dying := l.hide("api", "claude"), l.hide("web", "grok")
	l.tell(dying, "hook grok UserPromptSubmit")
	l.tell(asking, "hook claude UserPromptSubmit; hook claude PermissionRequest")
	l.awaitWindow(id, "1:api", api.StateBlocked, api.AttentionNeedsInput)
	l.tmux("kill-window", "-t", dying)
	l.wantChimes(id, api.AttentionNeedsInput, api.AttentionFailed)
	l.awaitWindow(id, "1:api", api.StateBlocked, api.AttentionNeedsInput)
}

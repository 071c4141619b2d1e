package history_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
)

// fakeClaude runs each file of commands that it is given the name of.
const fakeClaude = `#!/bin/sh
echo "started in ${PWD##*/} as ${CLAUDE_CONFIG_DIR:-nobody} with: $*"
printf '\033]7501;state=idle:app=claude-code\007'
while read -r name; do . "$HOME/$name"; echo "did $name."; done
`

type lab struct {
	*testkit.Daemon

	t     *testing.T
	steps int
}

func start(t *testing.T) *lab {
	t.Helper()
	t.Parallel()
	return &lab{Daemon: testkit.Start(t, testkit.WithFile("bin/claude", fakeClaude)), t: t}
}

// launch runs a line in a new shell in ~/project, and returns the terminal once its agent is in front.
func (l *lab) launch(line string) string {
	l.t.Helper()
	folder := filepath.Join(l.Home, "project")
	testkit.Must(l.t, os.MkdirAll(folder, 0o700))
	id := l.Open(api.NewTerminal{Cwd: folder, Run: line})
	l.Await(id, "the agent runs", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
	l.AwaitText(id, "started in")
	return id
}

func (l *lab) hook(id, event, field, text string) {
	l.t.Helper()
	l.steps++
	name := fmt.Sprint("step", l.steps)
	payload, _ := json.Marshal(map[string]string{"session_id": testkit.ConversationID, field: text})
	testkit.WriteFile(l.t, filepath.Join(l.Home, name), fmt.Sprintf("heed hook claude %s <<'END'\n%s\nEND\n", event, payload)+reports[event])
	l.Type(id, name+"\r")
	l.AwaitText(id, "did "+name+".")
}

// reports follow the hooks, as Claude Code's own do.
var reports = map[string]string{
	"UserPromptSubmit": `printf '\033]7501;state=working:app=claude-code\007'`,
	"Stop":             `printf '\033]7501;state=done:app=claude-code\007'`,
}

func (l *lab) ask(id, prompt string) {
	l.t.Helper()
	l.hook(id, "UserPromptSubmit", "prompt", prompt)
	l.Await(id, "it works", func(terminal api.Terminal) bool { return terminal.State == api.StateWorking })
}

func (l *lab) answer(id, reply string) {
	l.t.Helper()
	l.hook(id, "Stop", "last_assistant_message", reply)
	l.Await(id, "it rests", func(terminal api.Terminal) bool { return terminal.State == api.StateIdle })
}

func (l *lab) turn(id, prompt string) {
	l.t.Helper()
	l.ask(id, prompt)
	l.answer(id, "ok")
}

// expect waits until the history is "PROMPT>REPLY OUTCOME" for each turn, newest first.
func (l *lab) expect(want ...string) (turns []api.Turn) {
	l.t.Helper()
	var got []string
	defer func() {
		if l.t.Failed() {
			l.t.Logf("the history holds %.200q, want %.200q", got, want)
		}
	}()
	testkit.Eventually(l.t, "the history is as expected", func() bool {
		var err error
		turns, err = l.Client.History(l.t.Context(), client.HistoryQuery{})
		testkit.Must(l.t, err)
		got = nil
		for _, turn := range turns {
			got = append(got, fmt.Sprintf("%s>%s %s", turn.Prompt, turn.Reply, turn.Outcome))
		}
		return slices.Equal(got, want)
	})
	return turns
}

func (l *lab) heed(args ...string) string {
	l.t.Helper()
	stdout, stderr, code := l.Run(args...)
	if code != 0 {
		l.t.Fatalf("heed %q ended with %d: %s", args, code, stderr)
	}
	return stdout
}

func (l *lab) stored() (all string) {
	files, _ := filepath.Glob(l.StatePath("history", "*"))
	for _, path := range files {
		data, _ := os.ReadFile(path)
		all += string(data)
	}
	return all
}

func (l *lab) awaitStored(text string) {
	l.t.Helper()
	testkit.Eventually(l.t, "the history's files hold "+text, func() bool { return strings.Contains(l.stored(), text) })
}

func TestATurnThroughARestartAndACrashIsKeptOnceAndWhole(t *testing.T) {
	l := start(t)
	id := l.launch("~/bin/claude")
	prompt, reply := strings.Repeat("p", 40<<10), strings.Repeat("r", 40<<10)
	l.ask(id, prompt)
	l.expect()
	l.Restart()
	l.Crash()
	l.answer(id, reply)
	l.Crash()
	l.ask(id, "cut off")
	l.Stop()
	l.Launch()
	l.expect("cut off> interrupted", prompt+">"+reply+" finished")
}

func TestTheCommandFindsTheTurnsOfAClosedTab(t *testing.T) {
	l := start(t)
	id, other := l.launch("~/bin/claude"), l.launch("~/bin/claude")
	l.heed("rename", id, "api")
	l.turn(other, "привет")
	l.ask(id, "say \"Привет\"\nin C:\\Temp")
	l.answer(id, "\x1b[31mred\x07")
	l.ask(id, "cut off")
	l.heed("close", id)
	l.expect("cut off> interrupted", "say \"Привет\"\nin C:\\Temp>\x1b[31mred\x07 finished", "привет>ok finished")

	for _, terminal := range []string{id, "api"} {
		var turns []map[string]string
		testkit.Must(t, json.Unmarshal([]byte(l.heed("history", "ПРИВЕТ", "--terminal", terminal, "--json")), &turns))
		fields := []string{"agent", "conversationId", "cwd", "endedAt", "outcome", "prompt", "reply", "startedAt", "terminalId", "title"}
		if len(turns) != 1 || !slices.Equal(slices.Sorted(maps.Keys(turns[0])), fields) || turns[0]["title"] != "api" ||
			turns[0]["conversationId"] != testkit.ConversationID || turns[0]["cwd"] != filepath.Join(l.Home, "project") {
			t.Errorf("--terminal %s gave %q", terminal, turns)
		}
	}
	if got, want := l.heed("history", "привет\"\nIN c:\\t"), id+"  claude  finished  api\n> say \"Привет\"\n> in C:\\Temp\n  [31mred\n\n"; !strings.HasSuffix(got, want) {
		t.Errorf("it printed %q, which does not end in %q", got, want)
	}
	for args, want := range map[string]int{"--terminal nobody": 1, "--clear word": 2, "--clear --terminal " + id: 2} {
		if _, stderr, code := l.Run(strings.Fields("history " + args)...); code != want {
			t.Errorf("%s ended with %d: %s", args, code, stderr)
		}
	}
	for _, path := range []string{l.StatePath("history"), l.StatePath("history", "00000001.v1")} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not the owner's alone: %v", path, err)
		}
	}

	l.heed("history", "--clear")
	l.Restart()
	if got := l.heed("history", "--json"); got != "[]\n" || l.stored() != "" {
		t.Errorf("after clearing it printed %q, and the files hold %q", got, l.stored())
	}
}

func TestEitherSettingDeletesTheHistoryButAMistakeDoesNot(t *testing.T) {
	l := start(t)
	l.turn(l.launch("~/bin/claude"), "precious")
	l.awaitStored("precious")
	for _, mistake := range []string{"saveHistory = fals", "saveScrollback = false\nhooksExcept = ["} {
		l.Stop()
		testkit.WriteFile(t, l.Paths().Config, mistake)
		_ = os.Remove(l.StatePath("last-good-settings.json"))
		l.Launch()
		l.turn(l.launch("~/bin/claude"), "perhaps private")
		l.expect("precious>ok finished")
	}

	testkit.WriteFile(t, l.Paths().Config, "saveHistory = true")
	id := l.launch("~/bin/claude")
	for _, setting := range []string{"saveHistory", "saveScrollback"} {
		l.heed("config", "set", setting, "false")
		l.turn(id, "private")
		if l.expect(); l.stored() != "" {
			t.Errorf("with %s off, the files hold %q", setting, l.stored())
		}
		l.heed("config", "set", setting, "true")
		l.turn(id, "again")
		l.expect("again>ok finished")
	}
}

func TestATurnThatCannotBeWrittenIsReportedAndKeptForLater(t *testing.T) {
	l := start(t)
	testkit.WriteFile(t, l.StatePath("history"), "a file where the folder should be")
	id := l.launch("~/bin/claude")
	l.turn(id, "first")
	l.turn(id, "second")
	l.heed("close", id)
	l.AwaitProblem("new turns cannot be saved")
	l.Restart()
	testkit.Must(t, os.Remove(l.StatePath("history")))
	l.expect("second>ok finished", "first>ok finished")
}

func TestResumeStartsTheAgentAsBeforeOnceAndOnlyInItsFolder(t *testing.T) {
	l := start(t)
	const secret = "sk-ant-api03-Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0Lm"
	id := l.launch("CLAUDE_CONFIG_DIR=/work ~/bin/claude --model opus 'a first prompt'")
	l.turn(id, "plain")
	turn := l.expect("plain>ok finished")[0]
	resume := func() (api.Terminal, error) {
		return l.Client.ResumeTurn(t.Context(), api.TurnReference{TerminalID: turn.TerminalID, StartedAt: turn.StartedAt})
	}
	expectIn := func(want string) {
		t.Helper()
		if got, err := resume(); err != nil || got.ID != want {
			t.Fatalf("it went to %q and not to %q: %v", got.ID, want, err)
		}
	}
	l.awaitStored("--resume")
	expectIn(id)
	l.heed("close", id)

	testkit.Must(t, os.Remove(turn.Cwd))
	if _, err := resume(); err == nil || !strings.Contains(err.Error(), turn.Cwd+" is gone") {
		t.Fatalf("with no folder: %v", err)
	}
	testkit.Must(t, os.Mkdir(turn.Cwd, 0o700))
	resumed, err := resume()
	testkit.Must(t, err)
	expectIn(resumed.ID)
	l.AwaitText(resumed.ID, "started in project as /work with: --resume "+testkit.ConversationID+" --model opus")
	expectIn(resumed.ID)
	l.heed("close", resumed.ID)

	id = l.launch("ANTHROPIC_API_KEY=" + secret + " ~/bin/claude")
	l.turn(id, "with a key")
	turn = l.expect("with a key>ok finished", "plain>ok finished")[0]
	l.awaitStored("SECRET_NOT_SAVED")
	l.heed("close", id)
	if doubtful, err := resume(); err != nil || doubtful.ResumeDoubt == "" || strings.Contains(l.stored(), secret) {
		t.Errorf("the doubt is %q (%v), and the files hold %s", doubtful.ResumeDoubt, err, l.stored())
	}
}

func TestAResumedTabHasItsNameUnlessThatIsTaken(t *testing.T) {
	l := start(t)
	id := l.launch("~/bin/claude")
	l.heed("rename", id, "api")
	l.turn(id, "plain")
	turn := l.expect("plain>ok finished")[0]
	l.awaitStored(`"name":"api"`)
	for _, want := range []string{"api", ""} {
		l.heed("close", id)
		if want == "" {
			l.Open(api.NewTerminal{Name: "api"})
		}
		resumed, err := l.Client.ResumeTurn(t.Context(), api.TurnReference{TerminalID: turn.TerminalID, StartedAt: turn.StartedAt})
		if err != nil || resumed.Name != want {
			t.Fatalf("the tab is named %q and not %q: %v", resumed.Name, want, err)
		}
		id = resumed.ID
	}
}

func TestEachAgentInTmuxHasItsOwnTurns(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	l := start(t)
	socket := filepath.Join(l.Home, "tmux")
	t.Cleanup(func() { _ = exec.Command("tmux", "-S", socket, "kill-server").Run() }) //nolint:noctx // the test's context has ended
	id := l.launch("tmux -S " + socket + ` new ~/bin/claude \; split-window ~/bin/claude`)
	const otherPane = "\x02o"
	l.hook(id, "UserPromptSubmit", "prompt", "below")
	l.Type(id, otherPane)
	l.hook(id, "UserPromptSubmit", "prompt", "above")
	l.hook(id, "Stop", "last_assistant_message", "first")
	l.expect("above>first finished")
	l.Type(id, otherPane)
	l.hook(id, "Stop", "last_assistant_message", "second")
	if turns := l.expect("below>second finished", "above>first finished"); turns[0].TerminalID != id {
		t.Errorf("the turn is %+v", turns[0])
	}
}

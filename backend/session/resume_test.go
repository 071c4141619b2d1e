package session_test

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// notingClaude notes each start in ~/starts, has one turn, and then acts on each line that it reads.
const notingClaude = `#!/bin/sh
hook() { echo "{\"session_id\":\"talk-1\",\"source\":\"startup\",\"prompt\":\"go\"}" | "$HEED_HOOK_CLI" hook claude "$1"; }
[ -e "$HOME/private/marker" ] && place=outside || place=inside
echo $$ > "$HOME/pid"
case $* in *--resume*) ;; *) printf '\033]0;Mend the roof\007'; hook SessionStart; hook UserPromptSubmit; hook Stop ;; esac
echo "$place nice=$(nice) in=${PWD##*/} dir=$CLAUDE_CONFIG_DIR url=$ANTHROPIC_BASE_URL key=$ANTHROPIC_API_KEY | $*" >> "$HOME/starts"
while read -r word; do
	case $word in work) hook UserPromptSubmit ;; ask) hook UserPromptSubmit; hook PermissionRequest ;; quit) exit ;; esac
done
exit 1
`

const (
	sandbox   = "bwrap --ro-bind / / --dev /dev --proc /proc --bind ~ ~ --tmpfs ~/private --unshare-pid --die-with-parent"
	madeUpKey = "made-up-key-of-the-test"
)

// agentTab is a terminal in which notingClaude was started.
type agentTab struct {
	*testkit.Daemon

	t  *testing.T
	id string
}

func (kit shellKit) withAgent(t *testing.T, startUp string, options ...testkit.Option) *agentTab {
	t.Helper()
	options = append(options, testkit.WithFile("bin/claude", notingClaude), testkit.WithFile("private/marker", ""), testkit.WithFile("project/file", ""))
	return &agentTab{Daemon: kit.start(t, startUp, options...), t: t}
}

// enter types each line at a new shell's prompt, as a user would. The last starts the agent.
func (a *agentTab) enter(lines ...string) *agentTab {
	a.t.Helper()
	a.id = a.OpenShell()
	for i, line := range lines {
		testkit.Eventually(a.t, "the prompt is back", func() bool { return strings.Count(a.Screen(a.id), testkit.Prompt) > i })
		a.Type(a.id, line+"\r")
	}
	return a.started()
}

func (a *agentTab) started() *agentTab {
	a.t.Helper()
	a.awaitStarts(1)
	a.AwaitStatus(a.id, api.StateIdle, api.AttentionFinished)
	// Hooks come by another way than output, and can overtake it.
	a.Await(a.id, "its title has come", func(terminal api.Terminal) bool { return terminal.Title == "Mend the roof" })
	return a
}

func (a *agentTab) starts() []string {
	noted, _ := os.ReadFile(a.Home + "/starts")
	return strings.FieldsFunc(string(noted), func(r rune) bool { return r == '\n' })
}

func (a *agentTab) awaitStarts(count int) []string {
	a.t.Helper()
	a.Await(a.id, "the agent has started "+strconv.Itoa(count)+" times", func(api.Terminal) bool { return len(a.starts()) >= count })
	return a.starts()
}

func (a *agentTab) restart() {
	a.Stop()
	a.Launch()
}

// expectSameStart checks that the latest start differs from the one before only in its arguments.
func (a *agentTab) expectSameStart(count int, arguments string) {
	a.t.Helper()
	starts := a.awaitStarts(count)
	setting, _, _ := strings.Cut(starts[count-2], " | ")
	if want := setting + " | " + arguments; starts[count-1] != want {
		a.t.Errorf("resumed as %q, want %q", starts[count-1], want)
	}
}

func (a *agentTab) kill() {
	a.t.Helper()
	noted, _ := os.ReadFile(a.Home + "/pid")
	pid, err := strconv.Atoi(strings.TrimSpace(string(noted)))
	testkit.Must(a.t, err)
	testkit.Must(a.t, syscall.Kill(pid, syscall.SIGKILL))
}

func (a *agentTab) expectNotStored(text string) {
	a.t.Helper()
	if stored, err := os.ReadFile(a.StatePath("tabs.json")); err != nil || strings.Contains(string(stored), text) {
		a.t.Errorf("the state holds %q (%v): %s", text, err, stored)
	}
}

func autoResume() testkit.Option { return testkit.WithConfig("autoResume = true") }

func TestAPlainStartResumesAutomaticallyInEveryShell(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		a := kit.withAgent(t, "export ANTHROPIC_API_KEY="+madeUpKey, autoResume()).enter("cd project", "claude --model opus 'why? the first prompt'")
		a.restart()
		a.expectSameStart(2, "--resume talk-1 --model opus")
		a.expectNotStored(madeUpKey)
		a.expectNotStored("first prompt")
	})
}

func TestAnAliasResumesThroughItselfInEveryShell(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		a := kit.withAgent(t, "alias work='env CLAUDE_CONFIG_DIR=/work "+sandbox+" claude --model opus'", autoResume()).enter("work --verbose hello")
		for count := 2; count <= 3; count++ {
			a.restart()
			a.expectSameStart(count, "--model opus --resume talk-1 --verbose")
			a.Await(a.id, "the agent is in front", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
		}
		if first := a.starts()[0]; !strings.HasPrefix(first, "inside") {
			t.Errorf("the first start was %q", first)
		}
	})
}

func TestResumeKeepsTheLauncherAndTheVariables(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		startUp string
		lines   []string
	}{
		"a function":                 {`work() { CLAUDE_CONFIG_DIR=~/work claude "$@"; }`, []string{"work hello"}},
		"a key in an alias":          {"alias work='ANTHROPIC_API_KEY=" + madeUpKey + " claude'", []string{"work"}},
		"a script that execs":        {"", []string{"cd project", "../wrapper hello"}},
		"an alias of its own name":   {"alias claude='" + sandbox + " claude'", []string{"claude hello"}},
		"a sandbox typed out":        {"", []string{sandbox + " claude hello"}},
		"a launcher that execs":      {"", []string{"nice -n 7 claude hello"}},
		"a variable on the line":     {"", []string{"ANTHROPIC_BASE_URL=http://own.invalid claude hello"}},
		"a variable set by hand":     {"", []string{"export CLAUDE_CONFIG_DIR=~/work", "claude"}},
		"a variable from a function": {"use() { export CLAUDE_CONFIG_DIR=~/work; }", []string{"use && claude"}},
		"a variable for each folder": {
			`PROMPT_COMMAND='[[ $PWD != */project ]] || export ANTHROPIC_API_KEY=` + madeUpKey + `'`, []string{"cd project", "claude"},
		},
		"a line from the history":        {"history -s 'nice -n 7 claude'", []string{"\x1b[A"}},
		"a profile read again":           {"export PATH=~/more:$PATH; alias claude='nice claude'", []string{"source ~/.bash_profile", "alias", "claude"}},
		"an alias that moves":            {"alias cp1='cd project && claude'", []string{"export CLAUDE_CONFIG_DIR=/work", "cp1"}},
		"a variable that the line reads": {"", []string{"export ANTHROPIC_BASE_URL=http://own.invalid", `env ANTHROPIC_BASE_URL="$ANTHROPIC_BASE_URL" claude`}},
		"after a set-up command":         {"", []string{"mkdir once && nice -n 7 claude hello"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wrapper := testkit.WithFile("wrapper", "#!/bin/sh\ncd /usr; CLAUDE_CONFIG_DIR=/work exec nice claude \"$@\"\n")
			a := shellKits[0].withAgent(t, test.startUp, autoResume(), wrapper).enter(test.lines...)
			a.restart()
			a.expectSameStart(2, "--resume talk-1")
			a.expectNotStored(madeUpKey)
		})
	}
}

func TestAnAgentThatRanInPlaceOfTheShellResumesWithoutAliases(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "alias claude='nice claude'", autoResume())
	a.id = a.Open(api.NewTerminal{Command: []string{"claude", "hello"}, Env: map[string]string{"CLAUDE_CONFIG_DIR": "/work"}})
	a.started().restart()
	a.expectSameStart(2, "--resume talk-1")
}

// expectDoubt checks that no automatic way resumes the agent, or types anything.
func (a *agentTab) expectDoubt(doubt string) {
	a.t.Helper()
	a.AwaitProblem(doubt)
	if _, stderr, code := a.Run("resume", "--all"); code != 0 || !strings.Contains(stderr, doubt) {
		a.t.Errorf("resume --all gave %d: %s", code, stderr)
	}
	a.Type(a.id, "printf 'nothing-%s\\n' 42\r")
	a.AwaitText(a.id, "nothing-42")
	if terminal := a.Terminal(a.id); !strings.Contains(terminal.ResumeDoubt, doubt) || strings.Contains(a.Screen(a.id), "--resume") || len(a.starts()) > 1 {
		a.t.Errorf("the terminal is %+v, after the starts %q, and shows:\n%s", terminal, a.starts(), a.Screen(a.id))
	}
}

func TestWhatCannotBeRepeatedForSureWaitsAtThePrompt(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		startUp, doubt string
		lines          []string
	}{
		"a key set by hand":               {"", "ANTHROPIC_API_KEY was set", []string{"export ANTHROPIC_API_KEY=" + madeUpKey, "claude"}},
		"another key":                     {"export ANTHROPIC_API_KEY=usual", "another value", []string{"ANTHROPIC_API_KEY=" + madeUpKey, "claude"}},
		"a key on the line":               {"", "held a secret", []string{"ANTHROPIC_API_KEY=" + madeUpKey + " claude"}},
		"a key in an address":             {"", "ANTHROPIC_BASE_URL was set", []string{"export ANTHROPIC_BASE_URL=http://me:" + madeUpKey + "@own.invalid", "claude"}},
		"a variable taken away":           {"export ANTHROPIC_BASE_URL=http://own.invalid", "was not set", []string{"unset ANTHROPIC_BASE_URL", "claude"}},
		"an alias made by hand":           {"", "the alias claude was set", []string{"alias claude='nice claude'", "claude"}},
		"another PATH":                    {"use() { PATH=~/other:$PATH; }", "does not find claude", []string{"use", "claude"}},
		"another PATH on the line":        {"use() { PATH=~/other:$PATH; }", "started after “use”", []string{"use; claude"}},
		"a prompt in an alias":            {"alias work='claude hello'", "prompt", []string{"work"}},
		"a command in a string":           {"", "may not pass", []string{"nice sh -c 'claude hello'"}},
		"a line off the record":           {"history -s claude", "did not see", []string{" nice claude"}},
		"an alias from a function":        {"boxon() { alias claude='nice claude'; }", "the alias claude was set", []string{"boxon", "claude"}},
		"an alias taken away":             {"alias claude='nice claude'", "the alias claude was not set", []string{"unalias claude", "claude"}},
		"a variable from a function":      {"acct() { export MY_ACCT=$1; }", "MY_ACCT was set", []string{"acct b", "claude"}},
		"a variable that is not exported": {`acct() { which=$1; }; cl() { CLAUDE_CONFIG_DIR=/$which claude "$@"; }`, "which was set", []string{"acct b", "cl"}},
		"a limit from a function":         {"tight() { ulimit -n 99; }", "a limit", []string{"tight", "claude"}},
		"a function with no arguments":    {"noargs() { claude; }", "may not pass", []string{"noargs"}},
		"an alias that goes on":           {"alias cn='claude; echo done'", "may not pass", []string{"cn"}},
		"a function that takes a folder":  {`inproj() { cd "$1"; shift; claude "$@"; }`, "may not pass", []string{"inproj ~/project"}},
		"a line with a subshell":          {"", "cannot tell", []string{"(ulimit -n 99; claude)"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withAgent(t, test.startUp, testkit.WithFile("other/claude", notingClaude), testkit.WithConfig("autoResume = true\nsaveScrollback = false"))
			a.enter(test.lines...).restart()
			a.expectDoubt(test.doubt)
			a.expectNotStored(madeUpKey)

			awaitRunning(a.Daemon, a.id, false)
			if _, stderr, code := a.Run("resume", a.id); code != 0 || !strings.Contains(stderr, "press Enter") {
				t.Fatalf("resume gave %d: %s", code, stderr)
			}
			a.Type(a.id, " --checked\r")
			if again := a.awaitStarts(2)[1]; !strings.HasSuffix(again, "| --resume talk-1 --checked") {
				t.Errorf("resumed as %q", again)
			}
		})
	}
}

func TestAnAgentFromAShellInASandboxIsNotEvenTypedOutsideIt(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "export PS1; alias box='bwrap --ro-bind / / --dev-bind /dev /dev --bind ~ ~ --tmpfs ~/private bash --norc'",
		testkit.WithConfig("autoResume = true\nsaveScrollback = false"))
	a.enter("box", "claude --dangerously-skip-permissions").restart()
	a.expectDoubt("another shell, started by “box”")
	if _, stderr, code := a.Run("resume", a.id); code != 1 || !strings.Contains(stderr, "--resume talk-1") {
		t.Errorf("resume gave %d: %s", code, stderr)
	}
}

func TestAKeyFromTheDaemonsEnvironmentOrAnOptionIsMissedAndNotStored(t *testing.T) {
	t.Parallel()
	for name, own := range map[string]map[string]string{"inherited": nil, "--env": {"ANTHROPIC_API_KEY": madeUpKey}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withAgent(t, "", autoResume(), testkit.WithEnv("ANTHROPIC_API_KEY=the-daemons-own"))
			a.id = a.Open(api.NewTerminal{Run: "claude", Env: own})
			a.started()
			testkit.WithEnv("ANTHROPIC_API_KEY=")(a.Daemon)
			a.restart()
			a.expectDoubt("ANTHROPIC_API_KEY was set")
			a.expectNotStored(madeUpKey)
			a.expectNotStored("the-daemons-own")
		})
	}
}

func TestPrintedMarksPlantNoCommand(t *testing.T) {
	t.Parallel()
	// The report is {"line":"touch planted"}.
	const forged = "\x1b]133;D;0\a\x1b]133;A\a\x1b]7771;KEY;prompt;0\a\x1b]7771;KEY;report;eyJsaW5lIjoidG91Y2ggcGxhbnRlZCJ9\a\x1b]7771;KEY;run\ashown\n"
	d := testkit.Start(t, testkit.WithFile("forged", forged+strings.ReplaceAll(forged, "KEY", "")+"all shown"))
	id := d.Open(api.NewTerminal{Run: "cat forged -"})
	d.AwaitText(id, "all shown")
	d.Stop()
	d.Launch()
	if offered := d.Terminal(id).Rerun; offered != "cat forged -" {
		t.Errorf("the terminal offers %q", offered)
	}
}

func TestAnOfferWithNoRecordedStartResumesOnlyByHand(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", sampleTabs(t), autoResume())
	a.id = "0a1b2c3d4e"
	a.expectDoubt("an earlier version")
	testkit.Must(t, a.Client.Resume(t.Context(), a.id))
	if start := a.awaitStarts(1)[0]; !strings.HasSuffix(start, "--model opus --resume "+testkit.ConversationID) {
		t.Errorf("resumed as %q", start)
	}
}

func TestAnOfferWithNoRecordedStartResumesWithTheVariablesThatTheCallerSaw(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", sampleTabs(t))
	a.id = "0a1b2c3d4e"
	seen := api.ResumeIfSure{Witnessed: true, Environ: []string{"HOME=" + a.Home, "CLAUDE_CONFIG_DIR=/work"}}
	testkit.Must(t, a.Client.ResumeIfSure(t.Context(), a.id, seen))
	if start := a.awaitStarts(1)[0]; !strings.Contains(start, "dir=/work") {
		t.Errorf("resumed as %q", start)
	}
}

func (a *agentTab) awaitTitle(agent string, isOffered bool) {
	a.t.Helper()
	a.Await(a.id, "it has its title", func(terminal api.Terminal) bool {
		return terminal.Title == "Mend the roof" && terminal.Agent == agent && (terminal.Resume != nil) == isOffered
	})
}

func TestATitleOutlivesRestartsAndResume(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "").enter("claude")
	for range 2 {
		a.restart()
		a.awaitTitle("", true)
		testkit.Must(t, a.Client.Resume(t.Context(), a.id))
		a.awaitTitle("claude", false)
	}
	a.Type(a.id, "quit\r")
	a.Await(a.id, "the title goes with an agent that quits", func(terminal api.Terminal) bool { return terminal.Title == "bash" && !terminal.Running })
	if offer := a.Terminal(a.id).Resume; offer != nil {
		t.Errorf("an agent that quit offers %+v", offer)
	}
}

func TestACrashedAgentKeepsItsTitleAndIsOfferedAtOnce(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		// The same shell still has the key that was set by hand.
		a := kit.withAgent(t, "").enter("export ANTHROPIC_API_KEY="+madeUpKey, "nice claude hello")
		a.kill()
		a.awaitTitle("", true)
		testkit.Must(t, a.Client.ResumeIfSure(t.Context(), a.id, api.ResumeIfSure{}))
		a.expectSameStart(2, "--resume talk-1")
	})
}

func TestAnAgentThatTheUserEndsIsNotOffered(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"\x03", "\x04"} {
		a := shellKits[0].withAgent(t, "").enter("claude")
		a.Type(a.id, key)
		if offer := awaitRunning(a.Daemon, a.id, false).Resume; offer != nil {
			t.Errorf("after %q the terminal offers %+v", key, offer)
		}
	}
}

func TestACrashedAgentWithNoShellResumesInItsPane(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "")
	a.id = a.Open(api.NewTerminal{Command: []string{"nice", "claude", "hello"}})
	a.started().kill()
	a.awaitTitle("", true)
	before := a.Await(a.id, "it has exited", func(terminal api.Terminal) bool { return terminal.Exited })
	testkit.Must(t, a.Client.Resume(t.Context(), a.id))
	terminals, err := a.Client.Terminals(t.Context())
	if err != nil || len(terminals) != 1 || terminals[0].TabID != before.TabID {
		t.Fatalf("the terminals are %+v (%v)", terminals, err)
	}
	a.id = terminals[0].ID
	a.expectSameStart(2, "--resume talk-1")
}

func TestASuspendedAgentIsOfferedAfterARestart(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", autoResume()).enter("nice claude")
	for _, keys := range []string{"\x1a", "fg\r", "\x1a"} {
		a.Type(a.id, keys)
		a.Await(a.id, "the front has changed", func(terminal api.Terminal) bool { return (terminal.Agent == "claude") == (keys == "fg\r") })
	}
	a.restart()
	a.expectSameStart(2, "--resume talk-1")
}

func TestATurnThatWasCutOffComesBackFailedWithItsReason(t *testing.T) {
	t.Parallel()
	for word, test := range map[string]struct {
		state  api.State
		reason string
	}{"work": {api.StateWorking, "in the middle of a turn"}, "ask": {api.StateBlocked, "waiting for an answer"}} {
		t.Run(word, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withAgent(t, "").enter("claude")
			a.Type(a.id, word+"\r")
			a.Await(a.id, "the turn is under way", func(terminal api.Terminal) bool { return terminal.State == test.state })
			testkit.AwaitStored(t, a.StatePath("tabs.json"), test.reason)
			a.Kill()
			a.Launch()
			a.restart()
			testkit.Must(t, a.Client.Resume(t.Context(), a.id))
			after := a.Await(a.id, "the agent is back", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
			if after.Attention != api.AttentionFailed || after.Outcome != api.OutcomeFailed || !strings.Contains(after.Detail, test.reason) {
				t.Errorf("the terminal is %+v", after)
			}
		})
	}
}

func TestARunningCommandComesBackBelowADividerAndRunsAgainWhereItBegan(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		const line = "cd project; echo listening | tee -a log; cat"
		d := kit.start(t, "", autoResume(), testkit.WithFile("project/file", ""))
		id := d.OpenShell()
		d.Type(id, line)
		d.AwaitText(id, line) // dash's line is known only if Enter comes after Heed has taken the prompt's mark
		d.Type(id, "\r")
		d.Await(id, "cat runs", func(terminal api.Terminal) bool { return terminal.Program == "cat" })
		d.Stop()
		d.Launch()
		d.AwaitText(id, "listening\n── The programs above have ended ──\n")
		if terminal := d.Terminal(id); terminal.Rerun != line || terminal.RerunDoubt != "" {
			t.Fatalf("the terminal is %+v", terminal)
		}
		testkit.Must(t, d.Client.Rerun(t.Context(), id))
		testkit.AwaitStored(t, d.Home+"/project/log", "listening\nlistening\n")
		if offered := d.Terminal(id).Rerun; offered != "" {
			t.Errorf("the terminal still offers %q", offered)
		}
	})
}

func TestACommandWithASecretIsOfferedWithoutItAndOnlyPutAtThePrompt(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "")
	id := a.Open(api.NewTerminal{Run: "DB_PASSWORD=hunter2 tee -a"})
	a.Await(id, "tee runs", func(terminal api.Terminal) bool { return terminal.Program == "tee" })
	a.restart()
	a.expectNotStored("hunter2")
	testkit.Must(t, a.Client.Rerun(t.Context(), id))
	a.AwaitText(id, "DB_PASSWORD=SECRET_NOT_SAVED tee -a")
	a.Type(id, " checked\r")
	testkit.AwaitFile(t, a.Home+"/checked", true)
}

func TestARelayIsNamedAndItsModesEndWithIt(t *testing.T) {
	t.Parallel()
	const ssh = "#!/bin/sh\nprintf '\\033[?1049h\\033[?1003h\\033[?1006hfar away'; read -r line; exit 255\n"
	d := testkit.Start(t, testkit.WithFile("bin/ssh", ssh))
	id := d.Open(api.NewTerminal{Run: "ssh -p 22 -t me@prod claude"})
	d.Await(id, "it names its relay", func(terminal api.Terminal) bool { return terminal.Relay == "ssh prod" })
	d.AwaitText(id, "far away")
	d.Type(id, "\r")
	if terminal := awaitRunning(d, id, false); terminal.Relay != "" {
		t.Errorf("the relay is still %q", terminal.Relay)
	}
	d.Type(id, `printf '\033[?1003$p'; read -rs -d y answer; echo "mouse ${answer#*;}"`+"\r")
	d.AwaitText(id, "mouse 2$")
	if screen := d.Screen(id); strings.Contains(screen, "far away") {
		t.Errorf("the alternate screen is still shown:\n%s", screen)
	}
}

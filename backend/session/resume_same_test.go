package session_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// eachReportingShell runs a test in the shells that tell their aliases and functions.
func eachReportingShell(t *testing.T, test func(t *testing.T, kit shellKit)) {
	t.Helper()
	for _, kit := range shellKits {
		if kit.name != "dash" {
			t.Run(kit.name, func(t *testing.T) { t.Parallel(); test(t, kit) })
		}
	}
}

func (kit shellKit) function(name, body string) string {
	if kit.name == "fish" {
		return "function " + name + "; " + strings.ReplaceAll(body, `"$@"`, "$argv") + "; end\n"
	}
	return name + "() { " + body + "; }\n"
}

func (a *agentTab) awaitAgent() api.Terminal {
	a.t.Helper()
	return a.Await(a.id, "the agent is in front", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
}

func TestARestoredVariableReachesEveryCommandOfAnAlias(t *testing.T) {
	t.Parallel()
	eachReportingShell(t, func(t *testing.T, kit shellKit) {
		startUp := kit.function("cl", `nice claude "$@"`) + "alias cc='true; cl'"
		a := kit.withAgent(t, startUp, autoResume()).enter("export ANTHROPIC_BASE_URL=http://own.invalid", "cc")
		for count := 2; count <= 3; count++ {
			a.restart()
			a.expectSameStart(count, "--resume talk-1")
			if terminal := a.awaitAgent(); terminal.Attention == api.AttentionFailed {
				t.Errorf("the terminal is %+v", terminal)
			}
		}
	})
}

func TestWhatAFunctionDidToTheShellIsADoubtInEveryShell(t *testing.T) {
	t.Parallel()
	eachReportingShell(t, func(t *testing.T, kit shellKit) {
		startUp := kit.function("boxon", "alias claude='env OTHER="+madeUpKey+" nice claude'")
		a := kit.withAgent(t, startUp, testkit.WithConfig("autoResume = true\nsaveScrollback = false")).enter("boxon", "claude")
		a.restart()
		a.expectDoubt("claude was set, and is not in this shell")
		a.expectNotStored(madeUpKey)

		a.Type(a.id, "boxon\r")
		a.Type(a.id, "true\r")
		a.Await(a.id, "the shell is as it was", func(terminal api.Terminal) bool { return terminal.ResumeDoubt == "" })
	})
}

func TestFishsOwnSyntaxIsNoDoubt(t *testing.T) {
	t.Parallel()
	a := shellKits[3].withAgent(t, "", autoResume()).enter("cd (pwd)", `claude 'it\'s (only) a prompt'`)
	a.restart()
	a.expectSameStart(2, "--resume talk-1")
}

func TestAnAgentThatComesBackOtherwiseIsMarkedAsFailed(t *testing.T) {
	t.Parallel()
	for difference, edited := range map[string]string{
		"without timeout":         `CLAUDE_CONFIG_DIR=/work exec nice claude "$@"`,
		"without its confinement": `CLAUDE_CONFIG_DIR=/work exec timeout --foreground 99 claude "$@"`,
		"another CLAUDE_CONFIG":   `CLAUDE_CONFIG_DIR=/home exec nice timeout --foreground 99 claude "$@"`,
		"in another conversation": `CLAUDE_CONFIG_DIR=/work exec nice timeout --foreground 99 claude --resume other`,
	} {
		t.Run(difference, func(t *testing.T) {
			t.Parallel()
			const script = "#!/bin/sh\nCLAUDE_CONFIG_DIR=/work exec nice timeout --foreground 99 claude \"$@\"\n"
			a := shellKits[0].withAgent(t, "", autoResume(), testkit.WithFile("bin/work", script)).enter("work")
			a.Stop()
			testkit.Must(t, os.WriteFile(a.Home+"/bin/work", []byte("#!/bin/sh\n"+edited+"\n"), 0o700))
			a.Launch()
			a.Await(a.id, "it is marked", func(terminal api.Terminal) bool {
				return terminal.Attention == api.AttentionFailed && strings.Contains(terminal.Detail, difference) && strings.Contains(terminal.Detail, "talk-1")
			})
		})
	}
}

func TestTheWarningAboutAResumedAgentStaysAndIsADoubtUntilItIsDismissed(t *testing.T) {
	t.Parallel()
	const difference = "with another ANTHROPIC_BASE_URL"
	script := func(host string) string {
		return "#!/bin/sh\nANTHROPIC_BASE_URL=http://" + host + " exec claude \"$@\"\n"
	}
	for name, isDismissed := range map[string]bool{"seen": false, "dismissed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withAgent(t, "", autoResume(), testkit.WithFile("bin/work", script("a.invalid"))).enter("work")
			a.Stop()
			testkit.Must(t, os.WriteFile(a.Home+"/bin/work", []byte(script("b.invalid")), 0o700))
			a.Launch()
			a.awaitStarts(2)
			a.Await(a.id, "it is marked", func(terminal api.Terminal) bool { return terminal.Attention == api.AttentionFailed })
			seen, err := a.Client.ChangeTerminal(t.Context(), a.id, api.TerminalChange{Unread: new(false)})
			if err != nil || !strings.Contains(seen.ResumeWarning, difference) {
				t.Fatalf("the terminal is %+v (%v)", seen, err)
			}
			if !isDismissed {
				a.restart()
				a.AwaitProblem(difference)
				return
			}
			testkit.Must(t, a.Client.DeclineResume(t.Context(), a.id))
			a.Await(a.id, "the warning is gone", func(terminal api.Terminal) bool { return terminal.ResumeWarning == "" })
			a.restart()
			a.expectSameStart(3, "--resume talk-1")
		})
	}
}

// folderHook acts in the middle of a line, as direnv does in zsh.
const folderHook = `chpwd() { export ANTHROPIC_BASE_URL=http://${PWD:t}.invalid; }; chpwd
alias nicely='nice claude' own='ANTHROPIC_BASE_URL=http://own.invalid claude'
`

func TestWhatAHookSetsInTheMiddleOfALineIsKept(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"cd project && claude", "cd project; CLAUDE_CONFIG_DIR=/work claude", "cd project && own"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			a := shellKits[1].withAgent(t, folderHook, autoResume()).enter(line)
			a.restart()
			a.expectSameStart(2, "--resume talk-1")
		})
	}
}

func TestWhatAHookOrElseALauncherHasSetIsADoubt(t *testing.T) {
	t.Parallel()
	a := shellKits[1].withAgent(t, folderHook, testkit.WithConfig("autoResume = true\nsaveScrollback = false")).enter("cd project && nicely")
	a.restart()
	a.expectDoubt("after “cd project”")
	if line := a.Terminal(a.id).Resume.Command; line != "nicely --resume talk-1" {
		t.Errorf("the line is %q", line)
	}
}

func TestTheColoursThatFishsLsExportsAreNoDoubt(t *testing.T) {
	t.Parallel()
	a := shellKits[3].withAgent(t, "", autoResume()).enter("ls", "claude")
	a.restart()
	a.expectSameStart(2, "--resume talk-1")
}

func TestRunAgainKeepsTheAccountOrWaitsAtThePrompt(t *testing.T) {
	t.Parallel()
	for setting, isSure := range map[string]bool{"AWS_PROFILE=work": true, "KUBECONFIG=work": false} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			const line = "echo $AWS_PROFILE >> log; cat"
			d := shellKits[0].start(t, "usework() { export "+setting+"; }")
			id := d.OpenShell()
			d.Type(id, "usework\r"+line+"\r")
			d.Await(id, "cat runs", func(terminal api.Terminal) bool { return terminal.Program == "cat" })
			d.Stop()
			d.Launch()
			d.Await(id, "the offer fits the new shell, and names the tab", func(terminal api.Terminal) bool {
				return terminal.Title == line && strings.Contains(terminal.RerunDoubt, "KUBECONFIG") != isSure
			})
			testkit.Must(t, d.Client.Rerun(t.Context(), id))
			if isSure {
				testkit.AwaitStored(t, d.Home+"/log", "work\nwork\n")
				return
			}
			testkit.Eventually(t, "the line is at the prompt", func() bool { return strings.Contains(afterDivider(d, id), line) })
			d.Type(id, " /dev/null > checked\r")
			testkit.AwaitFile(t, d.Home+"/checked", true)
		})
	}
}

func afterDivider(d *testkit.Daemon, id string) string {
	_, after, _ := strings.Cut(d.Screen(id), "have ended")
	return after
}

func TestAnOfferKeepsTheReasonOfItsCutOffTurn(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "").enter("claude")
	a.Type(a.id, "work\r")
	testkit.AwaitStored(t, a.StatePath("tabs.json"), "in the middle of a turn")
	a.Kill()
	a.Launch()
	_, err := a.Client.ChangeTerminal(t.Context(), a.id, api.TerminalChange{Unread: new(false)})
	testkit.Must(t, err)
	a.restart()
	if terminal := a.Terminal(a.id); terminal.Attention != api.AttentionNone || !strings.Contains(terminal.Resume.CutOff, "in the middle of a turn") {
		t.Errorf("the terminal is %+v, with the offer %+v", terminal, terminal.Resume)
	}
}

func TestAnAgentFromAnotherShellIsOfferedByItsOwnLine(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"exec bash --norc", "dash"} {
		a := shellKits[0].withAgent(t, "export PS1").enter(line, "claude")
		a.restart()
		if _, stderr, _ := a.Run("resume", "--all"); !strings.Contains(stderr, "run this in it:\n  claude --resume talk-1\n") {
			t.Errorf("after %s, resume --all says: %s", line, stderr)
		}
	}
}

func TestAnOfferWhoseAgentWasSeenBehindALauncherIsOnlyPutAtThePrompt(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", sampleTabs(t))
	a.id = "0a1b2c3d4e"
	if err := a.Client.ResumeIfSure(t.Context(), a.id, api.ResumeIfSure{Looked: true, State: api.StateWorking}); err == nil {
		t.Error("it was resumed")
	}
	a.Await(a.id, "the turn is marked as cut off", func(terminal api.Terminal) bool {
		return terminal.Attention == api.AttentionFailed && strings.Contains(terminal.Detail, "in the middle of a turn")
	})
	a.restart()
	testkit.Must(t, a.Client.Resume(t.Context(), a.id))
	a.AwaitText(a.id, testkit.ConversationID)
	a.Type(a.id, " --checked\r")
	if start := a.awaitStarts(1)[0]; !strings.HasSuffix(start, "--checked") {
		t.Errorf("resumed as %q", start)
	}
}

func TestLeavingTheAgentsListChangesNoOffer(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", testkit.WithFile("list/claude", "#!/bin/sh\nprintf '\\033]0;claude · resume\\007'; read -r key; exit 1\n"))
	leaveList := func() {
		a.Type(a.id, "list/claude --resume\r")
		a.Await(a.id, "the list is open", func(terminal api.Terminal) bool { return terminal.Title == "claude · resume" })
		a.Type(a.id, "\r")
	}
	a.id = a.OpenShell()
	leaveList()
	if terminal := awaitRunning(a.Daemon, a.id, false); terminal.Resume != nil || terminal.Title != "bash" {
		t.Errorf("the terminal is %+v", terminal)
	}

	a.enter("claude").restart()
	a.awaitTitle("", true)
	leaveList()
	a.awaitTitle("", true)
	if offer := a.Terminal(a.id).Resume; !offer.Exact {
		t.Errorf("the offer is %+v", offer)
	}
}

func TestAWorktreesAgentResumesWithoutItsSetUpCommand(t *testing.T) {
	t.Parallel()
	for run, setUp := range map[string]string{"work": "true", "claude": "export CLAUDE_CONFIG_DIR=/work"} {
		t.Run(run, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withAgent(t, "alias work='nice claude'", autoResume())
			git := exec.Command("sh", "-c", "git init -q && git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty -m first")
			git.Dir, git.Env = a.Home+"/project", []string{"HOME=" + a.Home, "PATH=/usr/bin:/bin"}
			testkit.Must(t, git.Run())
			a.Run("workspace", "add", git.Dir)
			a.Run("workspace", "setup", "project", "echo once >>~/ran; "+setUp)
			made, err := a.Client.NewWorktree(t.Context(), "project", api.NewWorktree{Branch: "roof", Run: run})
			testkit.Must(t, err)
			a.id = made.Terminal.ID
			a.started().restart()
			a.expectSameStart(2, "--resume talk-1")
			if ran, _ := os.ReadFile(a.Home + "/ran"); string(ran) != "once\n" {
				t.Errorf("the set-up command wrote %q", ran)
			}
		})
	}
}

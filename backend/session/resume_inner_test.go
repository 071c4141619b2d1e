package session_test

import (
	"os/exec"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// wrapped is a start-up file's way to run a shell again behind script. The inner one goes on to ~/inner, which a test can change.
func (kit shellKit) wrapped(t *testing.T, options ...testkit.Option) *agentTab {
	t.Helper()
	wrap := `[ ! -t 0 ] || [ -n "$INNER" ] || [ -e ~/plain ] || INNER=1 exec script -qc 'exec ` + kit.name + ` -l' /dev/null; . ~/inner`
	if kit.name == "fish" {
		wrap = `status is-interactive; or return; if isatty; and not set -q INNER; exec env INNER=1 script -qc 'exec fish -l' /dev/null; end; source ~/inner`
	}
	return kit.withAgent(t, wrap, append([]testkit.Option{testkit.WithFile("inner", ""), testkit.WithConfig("autoResume = true\nsaveScrollback = false")}, options...)...)
}

func (a *agentTab) awaitInnerPrompt() {
	a.t.Helper()
	a.Await(a.id, "the inner shell is at its prompt", func(terminal api.Terminal) bool {
		return terminal.Program != "script" && !terminal.Running && strings.HasSuffix(strings.TrimSpace(a.Screen(a.id)), testkit.Prompt)
	})
}

// enterInner is enter for a shell that marks no prompts.
func (a *agentTab) enterInner(lines ...string) *agentTab {
	a.t.Helper()
	a.id = a.OpenShell()
	for i, line := range lines {
		testkit.Eventually(a.t, "the prompt is back", func() bool { return strings.Count(a.Screen(a.id), testkit.Prompt) > i })
		a.awaitInnerPrompt()
		a.Type(a.id, line+"\r")
	}
	return a.started()
}

func (a *agentTab) expectNothingTyped() {
	a.t.Helper()
	if screen := a.Screen(a.id); strings.Contains(screen, "--resume") || a.Terminal(a.id).Resume == nil {
		a.t.Errorf("the offer was taken up:\n%s", screen)
	}
}

func TestAnAgentBehindAWrapperResumesBehindItInEveryShell(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		a := kit.wrapped(t).enterInner("cd project", "CLAUDE_CONFIG_DIR=/work nice claude --model opus 'first prompt'")
		for count := 2; count <= 3; count++ {
			a.restart()
			a.expectSameStart(count, "--resume talk-1 --model opus")
			resumed := a.Await(a.id, "the agent is in front", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
			if resumed.ResumeWarning != "" || resumed.Resume != nil {
				t.Errorf("the terminal is %+v", resumed)
			}
		}
		a.expectNotStored("first prompt")
	})
}

func TestResumeBehindAWrapperWaitsForAQuestionsAnswer(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		a := kit.wrapped(t).enterInner("claude")
		testkit.WriteFile(t, a.Home+"/inner", strings.ReplaceAll(kit.question, "update?", "update:")+"\necho \"answer=[$answer]\"\n")
		a.restart()
		a.AwaitText(a.id, "update:")
		a.Await(a.id, "the line waits", func(terminal api.Terminal) bool { return terminal.Pending })
		// This takes longer than typing a line would.
		other := a.Open(api.NewTerminal{Command: []string{"sh", "-c", "sleep 0.6; echo over; read x"}})
		a.AwaitText(other, "over")
		a.Type(a.id, "no\r")
		a.AwaitText(a.id, "answer=[no]")
		a.expectSameStart(2, "--resume talk-1")
	})
}

func TestResumeBehindAWrapperTypesOnlyAtTheSameEmptyPromptOfTheSameShell(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ file, text, reason string }{
		"an editor's question": {"inner", "read -e -p 'name> '", "empty prompt"},
		"a program's prompt":   {"inner", `exec sh -c 'printf "ready$ "; cat'`, ""},
		"a second shell":       {"inner", "export PS1; dash", "another shell has"},
		"another shell":        {"inner", "export PS1; exec dash", "this is dash behind script"},
		"a sandbox":            {"inner", "export PS1; exec nice bash --norc", "confined"},
		"no wrapper":           {"plain", "", "no longer run"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].wrapped(t, testkit.WithConfig("saveScrollback = false")).enterInner("claude")
			testkit.WriteFile(t, a.Home+"/"+test.file, test.text)
			a.restart()
			// It answers with a refusal, or once it has had time to type. A program in a start-up file is waited for.
			err := a.Client.Resume(t.Context(), a.id)
			if err == nil && test.reason != "" {
				a.AwaitProblem(test.reason)
			} else if err != nil && !strings.Contains(err.Error(), test.reason) {
				t.Errorf("Resume gave %v", err)
			}
			a.expectNothingTyped()
		})
	}
}

func TestACrashBehindAWrapperIsResumedOnlyOnceTheLineIsEmpty(t *testing.T) {
	t.Parallel()
	a := shellKits[0].wrapped(t).enterInner("claude")
	a.Type(a.id, "work\r")
	a.AwaitStatus(a.id, api.StateWorking, api.AttentionNone)
	if _, stderr, code := a.Run("send", a.id, "hello"); code != 1 || !strings.Contains(stderr, "runs script") {
		t.Errorf("a message gave %d: %s", code, stderr)
	}
	a.kill()
	a.Await(a.id, "the crash is offered", func(terminal api.Terminal) bool { return terminal.Resume != nil })
	a.awaitInnerPrompt()
	a.Type(a.id, "echo $")
	a.AwaitText(a.id, "echo $")
	if err := a.Client.Resume(t.Context(), a.id); err == nil || !strings.Contains(err.Error(), "something is typed") {
		t.Errorf("with a draft, Resume gave %v", err)
	}
	a.expectNothingTyped()
	clearPrompt(t, a.Daemon, a.id)
	testkit.Must(t, a.Client.Resume(t.Context(), a.id))
	a.expectSameStart(2, "--resume talk-1")
}

func TestWhatMayHaveChangedAnInnerShellIsADoubt(t *testing.T) {
	t.Parallel()
	a := shellKits[0].wrapped(t).enterInner("export CLAUDE_CONFIG_DIR=/work", "claude")
	a.restart()
	a.expectDoubt("export CLAUDE_CONFIG_DIR")
	testkit.Must(t, a.Client.Resume(t.Context(), a.id))
	a.AwaitText(a.id, "CLAUDE_CONFIG_DIR=/work claude --resume talk-1")
	if starts := a.starts(); len(starts) != 1 {
		t.Errorf("it ran unchecked: %q", starts)
	}
	a.Type(a.id, "\r")
	a.expectSameStart(2, "--resume talk-1")
}

func TestAnOfferComesBackIfItsLineFailsBehindAWrapper(t *testing.T) {
	t.Parallel()
	a := shellKits[0].wrapped(t).enterInner("claude")
	testkit.WriteFile(t, a.Home+"/inner", "claude() { false; }")
	a.restart()
	a.AwaitProblem("ended at once")
	if a.Terminal(a.id).Resume == nil {
		t.Error("the offer is gone")
	}
}

func TestAReportedCommandResumesBehindAWrapper(t *testing.T) {
	t.Parallel()
	a := shellKits[0].wrapped(t, testkit.WithFile("bin/notes", notes))
	a.id = a.OpenShell()
	a.awaitInnerPrompt()
	a.Type(a.id, "MODE=careful notes\r")
	a.awaitStarts(1)
	a.say(reportOf("notes", "--resume", "7"), taken)
	a.restart()
	a.expectSameStart(2, "[--resume][7]")
}

func TestAFishThatTakesTheShellsPlaceIsTheTerminalsOwn(t *testing.T) {
	t.Parallel()
	fish := shellKits[3]
	for _, kit := range shellKits[:2] {
		t.Run(kit.name, func(t *testing.T) {
			t.Parallel()
			a := kit.withAgent(t, "[ ! -t 0 ] || exec fish", autoResume(),
				testkit.WithFile(fish.file, fish.prompt+"alias work='env CLAUDE_CONFIG_DIR=/work claude'\n")).enter("work")
			a.restart()
			a.expectSameStart(2, "--resume talk-1")

			id := a.Open(api.NewTerminal{Run: "env | grep -c ^HEED_SHELL_ | string replace 0 none-leaks; while true; read x; end"})
			a.AwaitText(id, "\nnone-leaks")
			awaitRunning(a.Daemon, id, true)

			id = a.OpenShell()
			a.Type(id, "touch reloaded; exec fish\r")
			testkit.AwaitFile(t, a.Home+"/reloaded", true)
			awaitRunning(a.Daemon, id, false)
		})
	}
}

func TestAnAgentInVimsTerminalIsOfferedByItsOwnLine(t *testing.T) {
	t.Parallel()
	for line, isElsewhere := range map[string]bool{
		"vim --clean -c 'cd project' -c 'terminal ++curwin claude --model opus'":                                          false,
		`vim --clean -c 'terminal ++curwin bash --norc' -c 'call term_sendkeys("", "cd project; claude --model opus\r")'`: true,
	} {
		a := shellKits[0].withAgent(t, "", autoResume())
		a.id = a.Open(api.NewTerminal{Run: line})
		a.AwaitStatus(a.id, api.StateIdle, api.AttentionFinished)
		a.restart()
		terminal := a.Terminal(a.id)
		if offer := terminal.Resume; offer == nil || offer.Elsewhere != isElsewhere || terminal.ResumeDoubt == "" ||
			!strings.HasSuffix(offer.Command, "claude --resume talk-1 --model opus") || !strings.HasSuffix(terminal.Cwd, "/project") {
			t.Errorf("after %s, the terminal is %+v with the offer %+v", line, terminal, offer)
		}
	}
}

func TestAnAgentInTmuxIsOfferedOnlyOnceItHasDied(t *testing.T) {
	t.Parallel()
	for _, order := range []string{"lives on", "dies while Heed is stopped", "dies in front"} {
		t.Run(order, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withAgent(t, "", autoResume())
			tmux := func(arguments ...string) error {
				command := exec.Command("tmux", append([]string{"-S", a.Home + "/socket"}, arguments...)...)
				command.Env = []string{"HOME=" + a.Home, "PATH=/usr/bin:/bin"}
				return command.Run()
			}
			t.Cleanup(func() { _ = tmux("kill-server") })
			a.id = a.Open(api.NewTerminal{Run: "tmux -S ~/socket new -c ~/project 'CLAUDE_CONFIG_DIR=/work claude --model opus; read x'"})
			a.Await(a.id, "the conversation is known", func(terminal api.Terminal) bool { return terminal.ConversationID == "talk-1" })
			a.awaitStarts(1)
			testkit.AwaitStored(t, a.StatePath("tabs.json"), "--resume talk-1")
			switch order {
			case "lives on":
				a.restart()
				if terminal := a.Terminal(a.id); terminal.Resume != nil || !strings.HasPrefix(terminal.Rerun, "tmux") {
					t.Errorf("the terminal is %+v", terminal)
				}
				return
			case "dies in front":
				testkit.Must(t, tmux("kill-server"))
			default:
				a.Stop()
				a.kill()
				testkit.Must(t, tmux("kill-server"))
				a.Launch()
			}
			want := "export CLAUDE_CONFIG_DIR=/work; cd " + a.Home + "/project && claude --resume talk-1 --model opus"
			a.Await(a.id, "it offers "+want, func(terminal api.Terminal) bool {
				return terminal.Resume != nil && terminal.Resume.Command == want && terminal.ResumeDoubt == "it ran in tmux" && !terminal.Running
			})
			testkit.Must(t, a.Client.Resume(t.Context(), a.id))
			a.Type(a.id, "\r")
			a.expectSameStart(2, "--resume talk-1 --model opus")
		})
	}
}

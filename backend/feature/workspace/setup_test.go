package workspace_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func openShopWith(t *testing.T, shell string, environ ...string) *shop {
	t.Helper()
	return openShop(t, testkit.WithConfig("shell = '"+shell+"'\n"), testkit.WithEnv(environ...), testkit.WithFile(".zshrc", ""),
		// With no folder for them, fish makes completions from every manual page.
		testkit.WithFile(".local/share/fish/generated_completions/none", ""))
}

func eachShop(t *testing.T, test func(t *testing.T, s *shop, temporary string)) {
	t.Helper()
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish", "dash"} {
		t.Run(shell, func(t *testing.T) {
			temporary := t.TempDir()
			test(t, openShopWith(t, shell, "TMPDIR="+temporary), temporary)
		})
	}
}

// startUntilSleep makes a worktree, and waits until its set-up command or run sleeps.
func (s *shop) startUntilSleep(branch, setup, run string) string {
	s.t.Helper()
	s.heed("workspace", "setup", "shop", setup)
	made, err := s.Client.NewWorktree(s.t.Context(), "shop", api.NewWorktree{Branch: branch, Run: run})
	testkit.Must(s.t, err)
	s.awaitSleep(made.Terminal.ID)
	return made.Terminal.ID
}

func (s *shop) awaitSleep(id string) {
	s.t.Helper()
	session := strconv.Itoa(s.Terminal(id).PID)
	s.Await(id, "it sleeps", func(api.Terminal) bool { return exec.Command("pgrep", "-x", "-s", session, "sleep").Run() == nil })
}

// checkClosingNames waits, since a program starts before the daemon has read what its shell printed.
func (s *shop) checkClosingNames(id, text string) {
	s.t.Helper()
	testkit.Eventually(s.t, "closing names "+text, func() bool {
		account, err := s.Client.TerminalLosses(s.t.Context(), id)
		told := fmt.Sprint(account)
		if err != nil || strings.Contains(told, "HEED_SETUP") {
			s.t.Fatalf("closing would lose %s (%v)", told, err)
		}
		return strings.Contains(told, text)
	})
}

func TestAPromptTypedAheadOfAFailingSetUpDoesNotRunInTheShell(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop, _ string) {
		id := s.startUntilSleep("ahead", "sh -c 'until test -e ~/go; do sleep 0.2; done; exit 3'", "claude")
		s.Type(id, "touch ~/harm\r")
		s.AwaitText(id, "touch ~/harm")
		testkit.WriteFile(t, s.Home+"/go", "")
		s.AwaitText(id, "failed with exit code 3")
		s.Type(id, "expr 40 + 2 '*' 1000\r")
		s.AwaitText(id, "2040")
		if exists(s.Home + "/harm") {
			t.Errorf("the prompt ran:\n%s", s.Screen(id))
		}
	})
}

func TestASetUpCommandIsRunAgainOnlyIfItWasCutOff(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop, _ string) {
		const line = "echo 'it is' $PWD-up; sleep 600"
		done := s.startUntilSleep("done", "echo once >>~/ran; cd web", line)
		exports := s.startUntilSleep("exports", "export PORT=1", "sleep 600")
		cutOff := s.startUntilSleep("cut", "test -e ~/go || sleep 600", "sleep 700; true")
		s.checkClosingNames(done, "echo 'it is'")
		s.checkClosingNames(cutOff, "set-up: test -e")
		s.Stop()
		s.Launch()
		if got := s.Terminal(done); got.Rerun != line || got.RerunDoubt != "" {
			t.Errorf("after a set-up, the offer is %q (%s)", got.Rerun, got.RerunDoubt)
		}
		if got := s.Terminal(exports); got.Rerun != "sleep 600" || !strings.Contains(got.RerunDoubt, "after the worktree's set-up command") {
			t.Errorf("after a set-up that exports, the offer is %q (%s)", got.Rerun, got.RerunDoubt)
		}
		if got := s.Terminal(cutOff); !strings.Contains(got.RerunDoubt, "set-up command was cut off") {
			t.Errorf("during a set-up, the offer is %q (%s)", got.Rerun, got.RerunDoubt)
		}

		testkit.Must(t, s.Client.Rerun(t.Context(), done))
		s.awaitSleep(done)
		if ran, _ := os.ReadFile(s.Home + "/ran"); string(ran) != "once\n" || strings.Count(s.Screen(done), "done/web-up") != 2 {
			t.Errorf("the set-up command wrote %q, and the screen is:\n%s", ran, s.Screen(done))
		}
		testkit.WriteFile(t, s.Home+"/go", "")
		testkit.Must(t, s.Client.Rerun(t.Context(), cutOff))
		testkit.Eventually(t, "the line is at the prompt", func() bool { return strings.Count(s.Screen(cutOff), "heed_setup_succeeded") == 2 })
		s.Type(cutOff, "\r")
		s.awaitSleep(cutOff)
		s.checkClosingNames(cutOff, "sleep 700; true")
	})
}

func TestASetUpCommandThatIsStoppedSaysSoAndLeavesNoFile(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop, temporary string) {
		for branch, key := range map[string]string{"interrupted": "\x03", "suspended": "\x1a"} {
			id := s.startUntilSleep(branch, "sleep 600; true", "echo started-anyway | tr a-z A-Z")
			checkNoFileIn(t, temporary)
			s.Type(id, key)
			s.AwaitText(id, "The set-up command failed")
			s.Await(id, "the line is done", func(terminal api.Terminal) bool { return !terminal.Running })
			s.Type(id, "printf 'still %s\\n' here\r")
			s.AwaitText(id, "still here")
			if screen := s.Screen(id); strings.Contains(screen, "STARTED") {
				t.Errorf("the agent started:\n%s", screen)
			}
			checkNoFileIn(t, temporary)
		}
	})
}

func checkNoFileIn(t *testing.T, folder string) {
	t.Helper()
	if files, _ := filepath.Glob(folder + "/tmp.*"); len(files) > 0 {
		t.Errorf("a kill would leave %q", files)
	}
}

func TestVariablesNeverGoToAFileThatTheSetUpCommandOpened(t *testing.T) {
	s := openShop(t)
	s.startUntilSleep("topic", "exec 6>~/lock", "sleep 600")
	if lock, err := os.ReadFile(s.Home + "/lock"); err != nil || len(lock) > 0 {
		t.Errorf("the file holds %q (%v)", lock, err)
	}
}

func TestASetUpCommandCannotEndItsShellAndHandsOnWhatItExports(t *testing.T) {
	const agent = `sh -c 'echo "agent got [$A] [$GONE] in ${PWD##*/}"'; echo end`
	const plain, failed = "agent got [] [set] in topic", "failed with exit code "
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			s := openShopWith(t, shell, "GONE=set")
			outcomes := map[string]string{
				"test -e nothing || exit 1":             failed + "1",
				"echo one; false":                       failed + "1",
				"exec sh -c 'exit 3'":                   failed + "3",
				"echo 'unfinished":                      failed,
				"exec true":                             plain,
				"export A=\"hi!there\" # it's a remark": "agent got [hi!there] [set]",
				"! false && export A=1; exit 0":         "agent got [1] [set]",
				"# two lines\nexport A='a b'\ncd web":   "agent got [a b] [set] in web",
			}
			if shell == "fish" {
				outcomes["set -x A 1; set -e GONE"] = "agent got [1] []"
			} else {
				outcomes["set -e; false; echo on"] = failed + "1"
				outcomes["set -eu; trap 'echo bye' EXIT; export A=1; unset GONE"] = "agent got [1] []"
			}
			for setup, want := range outcomes {
				s.heed("workspace", "setup", "shop", setup)
				made, err := s.Client.NewWorktree(t.Context(), "shop", api.NewWorktree{Branch: "topic", Run: agent})
				testkit.Must(t, err)
				id := made.Terminal.ID
				s.AwaitText(id, want)
				s.Await(id, "the line is done", func(terminal api.Terminal) bool { return !terminal.Running })
				s.Type(id, "false; printf 'still %s\\n' here\r")
				s.AwaitText(id, "still here")
				if screen := s.Screen(id); strings.HasPrefix(want, failed) && strings.Contains(screen, "in topic") {
					t.Errorf("the agent started after %q:\n%s", setup, screen)
				}
				s.heed("workspace", "worktree", "rm", "topic", "--yes")
			}
		})
	}
}

func TestAShellAloneKeepsWhatItsSetUpExported(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "setup", "shop", `export PATH="$PWD/tools:$PATH"; echo done $((6*7))`)
	id := s.heed(addTopic...)
	s.AwaitText(id, "done 42")
	s.Type(id, "echo \"${PATH%%:*}\" | tail -c 12\r")
	s.AwaitText(id, "topic/tools")
}

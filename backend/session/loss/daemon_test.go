package loss_test

import (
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

func awaitLosses(t *testing.T, d *testkit.Daemon, id string, want ...string) (account api.Account) {
	t.Helper()
	var got []string
	defer func() {
		if t.Failed() {
			t.Logf("the account has %q\n%s", got, d.Screen(id))
		}
	}()
	testkit.Eventually(t, "the account is "+strings.Join(want, "; "), func() bool {
		var err error
		account, err = d.Client.TerminalLosses(t.Context(), id)
		testkit.Must(t, err)
		got = nil
		for _, loss := range account.Losses {
			got = append(got, loss.Text)
		}
		return slices.Equal(got, want)
	})
	return account
}

func openIn(t *testing.T, shell string) (*testkit.Daemon, string) {
	t.Helper()
	path, err := exec.LookPath(shell)
	testkit.Must(t, err)
	d := testkit.Start(t, testkit.WithEnv("SHELL="+path), testkit.WithFile(".zshrc", ""),
		// Without this folder, fish starts a background job of its own to fill it.
		testkit.WithFile(".local/share/fish/generated_completions/none", ""),
		testkit.WithFile("claude", "#!/bin/bash\nsleep 888 &\nexec -a claude cat\n"))
	id := d.Open(api.NewTerminal{Name: "t"})
	d.Type(id, "echo $HOME/ready\r")
	d.AwaitText(id, d.Home+"/ready")
	awaitLosses(t, d, id)
	return d, id
}

func TestEveryProgramThatWouldEndIsNamed(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "dash"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			d, id := openIn(t, shell)
			const background = "sleep 777 in “t”, in the background"
			d.Type(id, "sleep 777 &\r")
			awaitLosses(t, d, id, background)

			d.Type(id, "vim notes\r")
			awaitLosses(t, d, id, "vim notes in “t”", background)
			d.AwaitText(id, "[New]")
			// Suspended any sooner, vim leaves the answers to its queries for the shell.
			d.Type(id, ":echo 6*7 . 'nd'\r")
			d.AwaitText(id, "42nd")
			d.Type(id, "\x1a")
			const suspended = "vim notes in “t”, suspended"
			awaitLosses(t, d, id, background, suspended)

			d.Type(id, "./claude\r")
			awaitLosses(t, d, id, "Claude Code in “t” (with sleep)", background, suspended)
			d.Type(id, "\x1a")
			awaitLosses(t, d, id, background, suspended, "Claude Code in “t”, suspended (with sleep)")
		})
	}
}

func TestATurnThatWouldGoOnInAServerIsSaidTo(t *testing.T) {
	d, id := openIn(t, "bash")
	d.Type(id, `(exec -a codex cat)`+"\r")
	d.Await(id, "Codex runs", func(terminal api.Terminal) bool { return terminal.Agent == "codex" })
	d.Type(id, "\x1b]7501;state=working:app=codex\a\n")
	awaitLosses(t, d, id, "Codex in “t”, working. Its turn may go on in its shared server, unless you interrupt it first")
}

func TestWhatTakesTheShellsPlaceOrRunsInsideItIsNamed(t *testing.T) {
	for _, line := range []string{"exec vim notes", "while :; do :; done", "read answer"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			d, id := openIn(t, "bash")
			d.Type(id, line+"\r")
			awaitLosses(t, d, id, line+" in “t”")
		})
	}
}

func TestAWrapperAroundTheShellIsNoLossButItsJobsAre(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile(".bash_profile", `[ ! -t 0 ] || exec script -qc "PS1='`+testkit.Prompt+` ' exec bash --norc" /dev/null`))
	id := d.Open(api.NewTerminal{Name: "t"})
	d.AwaitText(id, testkit.Prompt)
	awaitLosses(t, d, id)
	d.Type(id, "sleep 777 &\r")
	awaitLosses(t, d, id, "sleep 777 in “t”, in the background")
	d.Type(id, "sleep 888\r")
	awaitLosses(t, d, id, "sleep 888 in “t”", "sleep 777 in “t”, in the background")
}

func TestALoopKeepsItsTokenWhileItsProcessesComeAndGo(t *testing.T) {
	d, id := openIn(t, "bash")
	const loop = "for n in $(seq 9999); do sleep 0.01; echo turn $n; done"
	d.Type(id, loop+"\r")
	account := awaitLosses(t, d, id, loop+" in “t”")
	d.AwaitText(id, "turn 30")
	testkit.Must(t, d.Client.CloseConfirmedTerminal(t.Context(), id, account.Token))
}

func TestAYesCoversOnlyWhatWasShown(t *testing.T) {
	d, id := openIn(t, "bash")
	nothing := awaitLosses(t, d, id)
	d.Type(id, "sleep 777 &\r")
	shown := awaitLosses(t, d, id, "sleep 777 in “t”, in the background")
	if err := d.Client.CloseConfirmedTerminal(t.Context(), id, nothing.Token); !client.IsChanged(err) {
		t.Fatalf("closing on an old account gave %v", err)
	}
	testkit.Must(t, d.Client.CloseConfirmedTerminal(t.Context(), id, shown.Token))
	if _, err := d.Client.Terminal(t.Context(), id); err == nil {
		t.Error("the terminal is still open")
	}
}

func TestWhatAStopWouldEndIncludesBackgroundJobsButNotWhoeverAsks(t *testing.T) {
	d, id := openIn(t, "bash")
	d.Type(id, "sleep 777 &\r")
	awaitLosses(t, d, id, "sleep 777 in “t”, in the background")
	d.Type(id, `curl -s --unix-socket "$HEED_SOCKET" http://heed/api/daemon/losses > ~/losses`+"\r")
	path := filepath.Join(d.Home, "losses")
	testkit.AwaitStored(t, path, "sleep 777")
	if account, _ := os.ReadFile(path); strings.Count(string(account), `"program"`) != 1 {
		t.Errorf("want the job alone, and not the command that asks: %s", account)
	}
}

func TestAJobStartedWithoutJobControlIsNamed(t *testing.T) {
	d, id := openIn(t, "bash")
	d.Type(id, "set +m; sleep 777 &\r")
	const background = "sleep 777 in “t”, in the background"
	awaitLosses(t, d, id, background)
	d.Type(id, "sleep 778\r")
	awaitLosses(t, d, id, "sleep 778 in “t”", background)
}

func TestAYesToEndingAnAgentAtRestDoesNotCoverATurn(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithFile("bin/claude", `#!/bin/sh
while read -r state; do printf '\033]7501;state=%s:app=claude-code\007' "$state"; done`))
	id := d.Open(api.NewTerminal{Name: "t", Run: "claude"})
	atRest := awaitLosses(t, d, id, "Claude Code in “t”")
	d.Type(id, "working\r")
	atWork := awaitLosses(t, d, id, "Claude Code in “t”, working")
	if err := d.Client.CloseConfirmedTerminal(t.Context(), id, atRest.Token); !client.IsChanged(err) {
		t.Fatalf("closing on the account from before the turn gave %v", err)
	}
	d.Type(id, "done\rworking\r")
	d.Await(id, "the next turn has begun", func(terminal api.Terminal) bool { return terminal.Turn == 2 })
	testkit.Must(t, d.Client.CloseConfirmedTerminal(t.Context(), id, atWork.Token))
}

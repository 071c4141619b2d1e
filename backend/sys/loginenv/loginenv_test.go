package loginenv

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// account is a scratch home, with the environment of a program started by double-click.
type account struct {
	t       *testing.T
	home    string
	environ []string
}

func newAccount(t *testing.T) account {
	home := t.TempDir()
	a := account{t, home, []string{"HOME=" + home, "PATH=/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin", "LANG=C.UTF-8"}}
	// Without this folder, fish starts a long background job that reads every manual page.
	a.write(".local/share/fish/generated_completions/none.fish", "")
	a.write(".cache/fish/generated_completions/none.fish", "")
	return a
}

func (a account) write(name, content string) string {
	a.t.Helper()
	path := filepath.Join(a.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		a.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		a.t.Fatal(err)
	}
	return path
}

func (a account) shell(name string) []string {
	a.t.Helper()
	argv, err := Shell(name, a.environ)
	if err != nil {
		a.t.Fatal(err)
	}
	return argv
}

// writeRC writes the file that only an interactive shell reads.
func (a account) writeRC(shell, posix, fish string) {
	a.write(".bash_profile", "case $- in *i*) . ~/.bashrc;; esac\n")
	a.write("."+shell+"rc", posix)
	a.write(".config/fish/config.fish", "if status is-interactive; and status is-login\n"+fish+"\nend\n")
}

func eachShell(t *testing.T, test func(t *testing.T, a account, shell string)) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(t, newAccount(t), shell)
		})
	}
}

func TestCaptureSeesWhatOnlyTheRCFileSetsDespiteItsBanner(t *testing.T) {
	eachShell(t, func(t *testing.T, a account, shell string) {
		agent := a.write("tools/codex", "#!/bin/sh\n")
		banner := "echo Welcome; echo FAKE=1; echo oops >&2; sleep 0.2; printf 'no newline'\n"
		a.writeRC(shell,
			banner+"export PATH=~/tools:$PATH CODEX_HOME=\"$HOME/my codex\" NOTE='two\nlines'\n",
			banner+"set -gx PATH ~/tools $PATH; set -gx CODEX_HOME \"$HOME/my codex\"; set -gx NOTE 'two\nlines'")
		captured, err := Capture(t.Context(), a.shell(shell), a.environ)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{"CODEX_HOME": a.home + "/my codex", "NOTE": "two\nlines", "FAKE": "", capturingVariable: "", "SHLVL": ""} {
			if got := Get(captured, name); got != want {
				t.Errorf("%s = %q, want %q", name, got, want)
			}
		}
		if found, err := LookPath(captured, "codex"); found != agent {
			t.Errorf("codex is at %q (%v), want %q", found, err, agent)
		}
	})
}

func TestAnOuterAgentOrTerminalLeavesNothingBehind(t *testing.T) {
	leftovers := []string{
		"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_SESSION_ID=a", "CLAUDE_CODE_ENTRYPOINT=cli", "CODEX_THREAD_ID=b",
		"CODEX_SANDBOX_NETWORK_DISABLED=1", "GEMINI_CLI=1", "TMUX=/tmp/x,1,0", "TMUX_PANE=%1", "KITTY_WINDOW_ID=1", "TERM_PROGRAM=vscode",
		"VSCODE_IPC_HOOK_CLI=x", "HEED_TERMINAL_ID=t", "HEED_ACTIVITY_TOKEN=s", "GIT_EDITOR=true", "NO_COLOR=1",
	}
	choices := []string{"CLAUDE_CONFIG_DIR=/c", "CLAUDE_CODE_USE_BEDROCK=1", "CODEX_HOME=/x", "GEMINI_CLI_HOME=/g", "HEED_HOME=/h", "TMUX_TMPDIR=/t", "PAGER=less"}
	eachShell(t, func(t *testing.T, a account, shell string) {
		a.writeRC(shell, `export SAW="[$CLAUDECODE$TMUX]"`, `set -gx SAW "[$CLAUDECODE$TMUX]"`)
		captured, err := Capture(t.Context(), a.shell(shell), slices.Concat(a.environ, leftovers, choices))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range leftovers {
			if slices.Contains(captured, entry) {
				t.Errorf("%s was inherited", entry)
			}
		}
		for _, entry := range slices.Concat(choices, []string{"SAW=[]"}) {
			if !slices.Contains(captured, entry) {
				t.Errorf("%s is missing", entry)
			}
		}
	})
}

func TestTheUsersOwnNoColorStaysOutsideAnAgent(t *testing.T) {
	if got := Clean([]string{"NO_COLOR=1", "TMUX=x"}); !slices.Equal(got, []string{"NO_COLOR=1"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnRCFileThatHangsIsEndedAndExplained(t *testing.T) {
	eachShell(t, func(t *testing.T, a account, shell string) {
		hang := `sh -c 'echo $$ > ~/pid.new; mv ~/pid.new ~/pid; exec sleep 600'`
		a.writeRC(shell, hang, hang)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			for a.pid() == 0 && ctx.Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
		}()
		captured, err := Capture(ctx, a.shell(shell), append(a.environ, "TMUX=x"))
		if err == nil || !strings.Contains(err.Error(), "did not finish in time") || !slices.Equal(captured, a.environ) {
			t.Errorf("got %q, %v", captured, err)
		}
		eventually(t, "the rc file's child to end", func() bool { return !isRunning(a.pid()) })
	})
}

func TestCaptureCopesWithUnusualRCFiles(t *testing.T) {
	for name, rc := range map[string]string{
		"a background job holds the output": "sleep 600 & echo $! > ~/pid; export SEEN=yes",
		"it asks a question":                "read -p 'Update? ' answer; export SEEN=yes",
		"it hands over to another shell":    "export SEEN=yes; exec zsh",
		"it replaces env and PATH":          "env() { :; }; alias printf=false; export PATH=/nowhere SEEN=yes",
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t)
			a.writeRC("bash", rc, "")
			captured, err := Capture(t.Context(), a.shell("bash"), a.environ)
			if err != nil || Get(captured, "SEEN") != "yes" {
				t.Errorf("SEEN = %q, %v", Get(captured, "SEEN"), err)
			}
			if pid := a.pid(); pid != 0 && syscall.Kill(pid, syscall.SIGKILL) != nil {
				t.Error("the background job was ended")
			}
		})
	}
}

func TestAnRCFileThatExitsIsAnError(t *testing.T) {
	a := newAccount(t)
	a.writeRC("zsh", "exit 3", "")
	if _, err := Capture(t.Context(), a.shell("zsh"), a.environ); err == nil || !strings.Contains(err.Error(), "ended the shell") {
		t.Errorf("got %v", err)
	}
}

func TestShellFollowsTheSetting(t *testing.T) {
	a := newAccount(t)
	zsh, repl := a.write("my shells/zsh", ""), a.write("repl", "")
	for setting, want := range map[string][]string{
		"":                           {zsh, "-l"},
		zsh:                          {zsh, "-l"},
		"'~/my shells/zsh' --no-rcs": {zsh, "--no-rcs"},
		"~/repl":                     {repl},
	} {
		if got, err := Shell(setting, append(a.environ, "SHELL="+zsh)); !slices.Equal(got, want) {
			t.Errorf("Shell(%q) = %q, %v; want %q", setting, got, err, want)
		}
	}
	for setting, cause := range map[string]string{"nosuchshell": `"nosuchshell" was not found`, "/no/zsh -l": "/no/zsh does not exist", "'zsh": "quote"} {
		if _, err := Shell(setting, a.environ); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Shell(%q): %v", setting, err)
		}
	}
	if got, err := Shell("", append(a.environ, "SHELL=/uninstalled/zsh")); err != nil || !isProgram(got[0]) {
		t.Errorf("with a stale SHELL: %q, %v", got, err)
	}
}

func TestADesktopSessionReplacesAStaleOne(t *testing.T) {
	stale := []string{"DISPLAY=:0", "A=1", "DISPLAY=:1"}
	got := With(stale, Desktop([]string{"DISPLAY=:2", "SECRET=x", "SSH_AUTH_SOCK=/s"}))
	if want := []string{"A=1", "DISPLAY=:2", "SSH_AUTH_SOCK=/s"}; !slices.Equal(got, want) || Get(stale, "DISPLAY") != ":1" {
		t.Errorf("got %q, want %q", got, want)
	}
}

// pid is the one that an rc file left in ~/pid, or 0.
func (a account) pid() int {
	text, _ := os.ReadFile(filepath.Join(a.home, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

// isRunning counts a zombie as ended: in a container, nothing may reap it.
func isRunning(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

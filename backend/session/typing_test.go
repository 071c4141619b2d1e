package session_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

// shellKit describes a shell by its start-up file, and by what the tests must say in its own language.
type shellKit struct{ name, file, prompt, question, loop string }

const posixPrompt = "PS1='" + testkit.Prompt + " '; export PATH=${HEED_HOOK_CLI%/*}:$HOME/bin:/usr/bin:/bin\n"

var shellKits = []shellKit{
	{"bash", ".bash_profile", posixPrompt + "HISTCONTROL=ignoreboth\n", "read -e -p 'update? ' answer", "while :; do read x; done"},
	{"zsh", ".zshrc", posixPrompt, "vared -c -p 'update? ' answer", "while :; do read x; done"},
	{"dash", ".profile", posixPrompt, "read -p 'update? ' answer", "while :; do read x; done"},
	{
		"fish", ".config/fish/config.fish",
		"set fish_greeting; set -gx PATH (dirname $HEED_HOOK_CLI) ~/bin /usr/bin /bin; function fish_prompt; echo -n 'ready$ '; end\n",
		"read -P 'update? ' answer", "while true; read x; end",
	},
}

// start runs a daemon whose shell has more in its start-up file.
func (kit shellKit) start(t *testing.T, more string, options ...testkit.Option) *testkit.Daemon {
	t.Helper()
	// With this folder in place, fish does not index the manual pages.
	own := []testkit.Option{
		testkit.WithEnv("SHELL=/usr/bin/" + kit.name), testkit.WithFile(kit.file, kit.prompt+more+"\n"),
		testkit.WithFile(".local/share/fish/generated_completions/none", ""),
	}
	return testkit.Start(t, append(own, options...)...)
}

func eachShell(t *testing.T, test func(t *testing.T, kit shellKit)) {
	t.Helper()
	for _, kit := range shellKits {
		t.Run(kit.name, func(t *testing.T) { t.Parallel(); test(t, kit) })
	}
}

func awaitRunning(d *testkit.Daemon, id string, running bool) api.Terminal {
	return d.Await(id, "running is as expected", func(terminal api.Terminal) bool { return terminal.Running == running })
}

// clearPrompt presses Ctrl+C until it shows, since fish loses one that comes while it draws.
func clearPrompt(t *testing.T, d *testkit.Daemon, id string) {
	t.Helper()
	const again = 2 * time.Second
	before, pressed := d.Screen(id), time.Time{}
	testkit.Eventually(t, "Ctrl+C has cleared the line", func() bool {
		if time.Since(pressed) > again {
			d.Type(id, "\x03")
			pressed = time.Now()
		}
		return strings.Count(d.Screen(id), testkit.Prompt) > strings.Count(before, testkit.Prompt)
	})
}

// awaitUnsent waits until Heed has given up on a line, and checks that the user can see and keep it.
func awaitUnsent(t *testing.T, d *testkit.Daemon, id, line, reason string) {
	t.Helper()
	terminal := d.Await(id, "the line is given up", func(terminal api.Terminal) bool { return strings.Contains(terminal.Unsent, reason) })
	if terminal.Rerun != line || terminal.Attention != api.AttentionFailed || !strings.Contains(terminal.Detail, reason) {
		t.Errorf("the terminal is %+v", terminal)
	}
	if _, _, code := d.Run("wait", id, "--timeout", "30s"); code != 4 {
		t.Errorf("heed wait gave %d", code)
	}
}

func TestCtrlCDuringTheReportOfALineCancelsThatLine(t *testing.T) {
	t.Parallel()
	const stuck = "#!/bin/sh\ncase $HEED_SHELL_LINE in *ran) : >~/reporting; exec cat /dev/tty ;; esac\n"
	eachReportingShell(t, func(t *testing.T, kit shellKit) {
		startUp := "__heed_program=~/bin/stuck"
		if kit.name == "fish" {
			startUp = "set HEED_HOOK_CLI ~/bin/stuck"
		}
		d := kit.start(t, startUp, testkit.WithFile("bin/stuck", stuck))
		id := d.OpenShell()
		d.Type(id, "cat && touch ran\r")
		testkit.AwaitFile(t, d.Home+"/reporting", true)
		d.Type(id, "\x03")
		testkit.Eventually(t, "the prompt is back", func() bool { return strings.Count(d.Screen(id), testkit.Prompt) > 1 })
		testkit.AwaitFile(t, d.Home+"/ran", false)
	})
}

func TestALineWaitsUntilAStartUpFileHasItsAnswer(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, kit.question+"\necho \"answer=[$answer]\"")
		id := d.Open(api.NewTerminal{Run: "touch ran"})
		d.AwaitText(id, "update?")
		d.Await(id, "it shows that the line waits", func(terminal api.Terminal) bool { return terminal.Rerun == "touch ran" && terminal.Running })
		d.Type(id, "no\r")
		d.AwaitText(id, "answer=[no]")
		testkit.AwaitFile(t, d.Home+"/ran", true)
		if terminal := awaitRunning(d, id, false); terminal.Rerun != "" || terminal.Attention != api.AttentionNone {
			t.Errorf("the terminal is %+v", terminal)
		}
	})
}

func TestAKeyThatAnsweredAQuestionIsNoDraft(t *testing.T) {
	t.Parallel()
	d := shellKits[0].start(t, "read -n1 -p 'update? '; echo")
	id := d.Open(api.NewTerminal{Run: "touch ran"})
	d.AwaitText(id, "update?")
	d.Type(id, "n")
	testkit.AwaitFile(t, d.Home+"/ran", true)
}

func TestALineNeverGoesToWhatAStartUpFilePutInTheShellsPlace(t *testing.T) {
	t.Parallel()
	const forged = `printf '\033]133;A\a\033]7771;;prompt;0\a\033[?2004h'; `
	for name, test := range map[string]struct{ startUp, reason string }{
		"exec of tmux":  {"exec tmux -S ~/socket new-session 'cat >~/got'", "tmux"},
		"attached tmux": {"tmux -S ~/socket new-session 'cat >~/got'", "tmux"},
		"exec of zsh":   {forged + "exec zsh -f", "another shell"},
		"nested shell":  {forged + "bash --norc", "another shell"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := shellKits[0].start(t, "if [ -t 0 ]; then "+test.startUp+"; fi")
			t.Cleanup(func() { _ = exec.Command("tmux", "-S", d.Home+"/socket", "kill-server").Run() })
			id := d.Open(api.NewTerminal{Run: "touch ran"})
			awaitUnsent(t, d, id, "touch ran", test.reason)
			if err := d.Client.Rerun(t.Context(), id); err == nil || !strings.Contains(err.Error(), test.reason) {
				t.Errorf("running it again gave %v", err)
			}
			if screen := d.Screen(id); strings.Contains(screen, "touch") {
				t.Errorf("the line was typed:\n%s", screen)
			}
		})
	}
}

func TestALineNeitherWipesNorJoinsWhatTheUserTypedAhead(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, "echo starting; sh -c 'until [ -e ~/go ]; do sleep 0.02; done'")
		id := d.Open(api.NewTerminal{Run: "touch ran"})
		d.AwaitText(id, "starting")
		d.Type(id, "touch min")
		testkit.WriteFile(t, d.Home+"/go", "")
		awaitUnsent(t, d, id, "touch ran", "something is typed")
		d.Type(id, "e; echo is''-made\r")
		testkit.AwaitFile(t, d.Home+"/mine", true)
		d.AwaitText(id, "is-made") // the file alone does not show that the daemon knows of the line
		awaitRunning(d, id, false)

		d.Type(id, "half\x1b[D")
		if err := d.Client.Rerun(t.Context(), id); err == nil {
			t.Fatal("the line was typed into a draft")
		}
		d.AwaitText(id, "half")
		clearPrompt(t, d, id)
		testkit.Must(t, d.Client.Rerun(t.Context(), id))
		d.Await(id, "the line has run", func(api.Terminal) bool { _, err := os.Stat(d.Home + "/ran"); return err == nil })
		if _, _, code := d.Run("wait", id); code != 0 {
			t.Errorf("heed wait gave %d after the line ran", code)
		}
	})
}

func TestALineDoesNotGoToACommandThatWasTypedAhead(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, "echo starting; sh -c 'until [ -e ~/go ]; do sleep 0.02; done'")
		id := d.Open(api.NewTerminal{Run: "touch ran"})
		d.AwaitText(id, "starting")
		d.Type(id, "cat >got\r")
		testkit.WriteFile(t, d.Home+"/go", "")
		testkit.AwaitFile(t, d.Home+"/got", true)
		d.Await(id, "the line is given up", func(terminal api.Terminal) bool { return terminal.Attention == api.AttentionFailed })
		d.Type(id, "end\r")
		testkit.AwaitStored(t, d.Home+"/got", "end")
		if got, _ := os.ReadFile(d.Home + "/got"); string(got) != "end\n" {
			t.Errorf("the program got %q", got)
		}
	})
}

func TestALineRunsInShellsOfEveryKind(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"sh", "bash --norc", "bash -i", "bash --noediting --norc", "zsh -f", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			d := testkit.Start(t, testkit.WithConfig(`shell = "`+shell+`"`), testkit.WithFile(".zshrc", "precmd_functions=()"))
			id := d.Open(api.NewTerminal{Run: "sleep 0.3; echo first-$((6*7))"})
			if _, stderr, code := d.Run("wait", id, "--timeout", "50s"); code != 0 || !strings.Contains(d.Screen(id), "first-42") {
				t.Fatalf("heed wait gave %d (%s), with the screen:\n%s", code, stderr, d.Screen(id))
			}
			d.Type(id, "echo key=[$HEED_SHELL_KEY]\r")
			d.AwaitText(id, "key=[]")
		})
	}
}

func TestBuiltinsLoopsAndWhatTookTheShellsPlaceCountAsRunning(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, "")
		id := d.OpenShell()
		d.Type(id, kit.loop+"\r")
		awaitRunning(d, id, true)

		id = d.OpenShell()
		d.Type(id, "exec cat\r")
		d.Await(id, "cat runs", func(terminal api.Terminal) bool { return terminal.Running && terminal.Program == "cat" })

		id = d.OpenShell()
		d.Type(id, "touch reloaded; exec "+filepath.Join("/usr/bin", kit.name)+" -l\r")
		testkit.AwaitFile(t, d.Home+"/reloaded", true)
		awaitRunning(d, id, false)
	})
}

func TestSeveralLinesRunAsOneAndAreWaitedFor(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		d := kit.start(t, "")
		id := d.Open(api.NewTerminal{Run: "head -n1 >got\nsleep 0.3; touch ran"})
		testkit.AwaitFile(t, d.Home+"/got", true)
		d.Type(id, "from the user\r")
		d.Run("wait", id, "--timeout", "50s")
		got, _ := os.ReadFile(d.Home + "/got")
		if _, err := os.Stat(d.Home + "/ran"); err != nil || string(got) != "from the user\n" {
			t.Errorf("the first line read %q, and the second gave %v", got, err)
		}
	})
}

func TestALineThatThePtyWouldCutShortIsNotRun(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t, testkit.WithConfig(`shell = "dash"`))
	line := "echo " + strings.Repeat("x", 5000)
	awaitUnsent(t, d, d.Open(api.NewTerminal{Run: line}), line, "longer")
}

func TestALineNeverJoinsTextThatTheShellPutAtThePrompt(t *testing.T) {
	t.Parallel()
	bash, zsh, fish := shellKits[0], shellKits[1], shellKits[3]
	for name, test := range map[string]struct {
		kit           shellKit
		startUp, keys string
	}{
		"zsh's histverify":  {zsh, "setopt histverify", "!!:s/old/new/\r"},
		"bash's histverify": {bash, "shopt -s histverify", "!!:s/old/new/\r"},
		"print -z":          {zsh, "", "print -z touch n''ew\r"},
		"a zsh widget":      {zsh, "pick() { read -k; BUFFER='touch new'; for f in $precmd_functions; do $f; done }; zle -N pick; bindkey ^T pick", "\x14\r"},
		"zle-line-init":     {zsh, "zle-line-init() { BUFFER=$(<next); : >next }; : >next; zle -N zle-line-init", "echo touch n''ew >next\r"},
		"commandline":       {fish, "", "commandline touch\\ n''ew\r"},
		"a fish binding":    {fish, `bind \ct 'head -c1 >/dev/null </dev/tty; commandline "touch new"; emit fish_prompt'`, "\x14\r"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := test.kit.start(t, test.startUp)
			id := d.Open(api.NewTerminal{Run: "test -e old || sleep 600; touch ran"})
			d.Await(id, "the line runs", func(terminal api.Terminal) bool { return terminal.Program == "sleep" })
			d.Stop()
			d.Launch()
			d.Type(id, "touch old\r")
			testkit.AwaitFile(t, d.Home+"/old", true)
			testkit.Eventually(t, "the prompt is back", func() bool { return strings.HasSuffix(strings.TrimSpace(d.Screen(id)), testkit.Prompt) })
			d.Type(id, test.keys)
			d.AwaitText(id, "touch new")
			awaitRunning(d, id, false)
			if err := d.Client.Rerun(t.Context(), id); err == nil {
				d.Await(id, "the line is given up", func(terminal api.Terminal) bool {
					return terminal.Unsent != "" || strings.Contains(d.Screen(id), "newtest")
				})
			}
			if screen := d.Screen(id); !strings.HasSuffix(strings.TrimSpace(screen), "touch new") {
				t.Fatalf("the text did not stay as it was:\n%s", screen)
			}
			clearPrompt(t, d, id)
			testkit.Eventually(t, "the line is taken", func() bool { return d.Client.Rerun(t.Context(), id) == nil || d.Terminal(id).Rerun == "" })
			testkit.AwaitFile(t, d.Home+"/ran", true)
		})
	}
}

func TestALineWaitsForAQuestionFromAPromptHook(t *testing.T) {
	t.Parallel()
	d := shellKits[1].start(t, `ask() { (($+answer)) || vared -c -p 'update? ' answer }; precmd_functions+=(ask)`)
	id := d.Open(api.NewTerminal{Run: "touch ran-$answer"})
	d.Await(id, "it shows that the line waits", func(terminal api.Terminal) bool { return terminal.Rerun != "" })
	d.Type(id, "no\r")
	testkit.AwaitFile(t, d.Home+"/ran-no", true)
}

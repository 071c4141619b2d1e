package invocation

import (
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"heed/backend/status/agent"
)

// definitions is what the shell of these tests has defined.
var definitions = strings.Join([]string{
	"limits", "", "none",
	"function", "work", "work () \n{ \n    CLAUDE_CONFIG_DIR=/work claude --verbose \"$@\" --debug\n}",
	"function", "noargs", "noargs () \n{ \n    claude --model opus\n}",
	"function", "inproj", `cd "$1"; shift; claude --verbose "$@"`,
	"function", "either", `if (($#)); then claude "$@"; else claude --verbose; fi`,
	"function", "checked", `command -v claude >/dev/null || return; mkdir -p ~/claude; work "$@"`,
	"function", "box", `bwrap --ro-bind / / "$@"`,
	"function", "fishy", "function fishy --wraps=claude\n if test -d (pwd)\n  command claude $argv\n end\nend",
	"function", "acct", `export MY_ACCT=$1`,
	"alias", "cc", "clear; claude",
	"alias", "cn", "claude; echo done",
	"alias", "boxed", "box claude",
	"alias", "model", "claude --model",
	"alias", "last", "claude --continue",
	"alias", "ls", "ls --color",
}, "\x00")

func startOf(line string, argv []string) *Start {
	launch, _ := agent.Identify(argv, "")
	choose, _ := launch.Provider.Choose("ID")
	shell := DescribeShell(nil, line, definitions)
	return NewPlan(Observation{Processes: Processes{Described: shell}, Provider: launch.Provider, Argv: argv, Line: line, Shell: shell, FirstShell: shell}).Start(choose)
}

// planCases holds a typed line, the agent's arguments, the line that resumes it, and part of the doubt.
var planCases = [][4]string{
	{`npx -y @anthropic-ai/claude-code@latest --model opus hi`, `node /x/bin/claude --model opus hi`, `npx -y @anthropic-ai/claude-code@latest --resume ID --model opus`},
	{`npx @openai/codex resume old -m big`, `codex resume old -m big`, `npx @openai/codex resume ID -m big`},
	{`sudo -u claude claude claude`, `claude claude`, `sudo -u claude claude --resume ID`},
	{`firejail --private=~/claude -- ~/bin/claude "$(cat task)"`, `claude 'the task'`, `firejail --private=~/claude -- ~/bin/claude --resume ID`},
	{`claude --add-dir ~/lib --continue 2>log # note`, `claude --add-dir /h/lib --continue`, `claude --resume ID --add-dir ~/lib 2>log`},
	{`work 'why?'`, `claude --verbose 'why?' --debug`, `work --resume ID`},
	{`git pull && claude hi; notify-send done`, `claude hi`, `claude --resume ID`},
	{`exec happy --verbose hi`, `claude --verbose hi`, `exec happy --resume ID --verbose`},
	{`happy hi`, `claude hi`, `claude --resume ID`, "may not pass"},
	{`cc`, `claude`, `cc --resume ID`},
	{`export CLAUDE_CONFIG_DIR=/w; cc --resume old`, `claude --resume old`, `cc --resume ID`},
	{`boxed`, `claude`, `boxed --resume ID`},
	{`checked ~/task`, `claude --verbose /h/task --debug`, `checked --resume ID`},
	{`fishy`, `claude`, `fishy --resume ID`},
	{`claude 'it\'s (not) done'`, `claude "it's (not) done"`, `claude --resume ID`},
	{`claude --add-dir (pwd)`, `claude --add-dir /h`, `claude --resume ID --add-dir (pwd)`},
	{`cd (pwd); and claude`, `claude`, `claude --resume ID`},
	{`noargs`, `claude --model opus`, `claude --resume ID --model opus`, "may not pass"},
	{`cn`, `claude`, `claude --resume ID`, "may not pass"},
	{`inproj ~/project`, `claude --verbose`, `claude --resume ID --verbose`, "may not pass"},
	{`inproj`, `claude --verbose`, `claude --resume ID --verbose`, "may not pass"},
	{`either`, `claude --verbose`, `claude --resume ID --verbose`, "may not pass"},
	{`acct b && claude`, `claude`, `claude --resume ID`, "after “acct b”"},
	{`pi --model big hi`, `pi`, `pi --session ID --model big`},
	{`pi $FLAGS`, `pi`, `pi --session ID`, "cannot tell apart"},
	{`model opus`, `claude --model opus`, `claude --resume ID --model opus`, "cannot tell apart"},
	{`last`, `claude --continue`, `claude --resume ID`, "conversation of its own"},
	{`make agent`, `claude --verbose`, `claude --resume ID --verbose`, "may not pass"},
	{`sh -c claude`, `claude`, `claude --resume ID`, "may not pass"},
	{`ls claude; work`, `claude`, `claude --resume ID`, "which part"},
	{`cat task | claude`, `claude`, `claude --resume ID`, "which part"},
	{`fg`, `claude hi`, `claude --resume ID`, "did not see"},
	{`pi --api-key abc`, `pi --api-key abc`, `pi --session ID --api-key SECRET_NOT_SAVED`, "secret"},
	{`. "$HEED_SETUP_SCRIPT"; heed_setup_succeeded && claude hi`, `claude hi`, `claude --resume ID`},
	{`. ./box.sh && claude`, `claude`, `claude --resume ID`, "after “. ./box.sh”"},
}

func TestALineIsReusedWithoutItsPromptOrElseDoubted(t *testing.T) {
	for _, test := range planCases {
		argv, _ := shellquote.Split(test[1])
		start := startOf(test[0], argv)
		_, doubt := start.InNewShell(nil, "")
		if line := start.Line; line != test[2] || (doubt == "") != (test[3] == "") || !strings.Contains(doubt, test[3]) {
			t.Errorf("%s gave %s, with the doubt %q", test[0], line, doubt)
		}
	}
}

func TestOnlyLinesThatChangeTheShellHaveAnEffect(t *testing.T) {
	for line, want := range map[string]Effect{
		"ls && git status | less": NoEffect, "alias": NoEffect, "acct b": SetsUnknown, "function f; ls; end": SetsUnknown,
		"CI=1 make": NoEffect, "export CODEX_HOME=~/x": SetsAccount, "set -gx CODEX_HOME x": SetsAccount,
		"export BOX=1": SetsUnknown, "claude() { :; }": SetsUnknown, "ls; source env": SetsUnknown, "cd (pwd)": ChangesFolder, "": SetsUnknown,
	} {
		if got, cause := DescribeShell(nil, line, definitions).EffectOf(line); got != want || strings.Contains(cause, "=") {
			t.Errorf("%q has the effect %d, caused by %q", line, got, cause)
		}
	}
}

func FuzzThePromptAtTheEndOfALineIsNeverRepeated(f *testing.F) {
	for _, test := range planCases {
		f.Add(test[0])
	}
	f.Fuzz(func(t *testing.T, launcher string) {
		const prompt = "the-first-prompt"
		DescribeShell(nil, launcher, launcher).For(launcher, nil).EffectOf(launcher)
		start := startOf(launcher+" "+prompt, []string{"claude", "--verbose", prompt})
		if strings.Contains(start.Line, " "+prompt) && !strings.ContainsAny(launcher, "<>\\") && !strings.Contains(launcher, prompt) {
			t.Errorf("the line is %q", start.Line)
		}
	})
}

func FuzzMaskingFishKeepsEveryOffset(f *testing.F) {
	f.Add(`if test (a (b ')')); echo 'it\'s'; end`)
	f.Fuzz(func(t *testing.T, text string) {
		if masked := maskFish(text); len(masked) != len(text) {
			t.Errorf("it became %q", masked)
		}
	})
}

func FuzzNoTextOfAShellIsKept(f *testing.F) {
	f.Add("work", definitions)
	f.Fuzz(func(t *testing.T, line, told string) {
		shell := DescribeShell(nil, line, told)
		kept := shell.For(line, shell)
		if _, difference := kept.RestoreIn(shell, line, ""); difference != "" || kept.Texts != nil {
			t.Errorf("kept %+v, which differs from its own shell: %s", kept, difference)
		}
	})
}

package origin

import (
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"heed/backend/agent"
)

func startOf(line string, argv []string) *Start {
	launch, _ := agent.Identify(argv, "")
	choose, _ := launch.Provider.Choose("ID")
	return NewPlan(Sighting{Provider: launch.Provider, Argv: argv, Line: line}).Start(choose)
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
	{`exec work hi`, `claude hi`, `exec work --resume ID`},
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
		line, doubt := startOf(test[0], argv).InNewShell(nil, "")
		if line != test[2] || (doubt == "") != (test[3] == "") || !strings.Contains(doubt, test[3]) {
			t.Errorf("%s gave %s, with the doubt %q", test[0], line, doubt)
		}
	}
}

func TestOnlyLinesThatChangeTheShellHaveAnEffect(t *testing.T) {
	for line, want := range map[string]Effect{
		"cd src && git status | less": NoEffect, "CI=1 make": NoEffect, "export CODEX_HOME=~/x": SetsChoice, "set -gx CODEX_HOME x": SetsChoice,
		"export BOX=1": SetsUnknown, "claude() { :; }": SetsUnknown, "ls; source env": SetsUnknown, "cd (pwd)": SetsUnknown, "": SetsUnknown,
	} {
		if got, cause := EffectOf(line); got != want || strings.Contains(cause, "=") {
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
		EffectOf(launcher)
		start := startOf(launcher+" "+prompt, []string{"claude", "--verbose", prompt})
		if strings.Contains(start.Line, " "+prompt) && !strings.ContainsAny(launcher, "<>\\") && !strings.Contains(launcher, prompt) {
			t.Errorf("the line is %q", start.Line)
		}
	})
}

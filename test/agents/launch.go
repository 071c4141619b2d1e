package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"heed/backend/testkit"
)

// Launch is one way in which people start an agent.
type Launch struct {
	Name string
	// prepare changes the scratch home, and returns the line that starts the agent.
	prepare func(*Lab) string
	// enter takes a new tab to the shell in which that line is typed, if that is not the tab's own.
	enter func(*Tab)
	// hidesWindow keeps the agent's tmux window out of sight, except while keys are typed.
	hidesWindow bool
	// typesElsewhere sends the agent's keys past Heed, as a second tmux client does.
	typesElsewhere bool
	// endsWithTab is set for a sandbox, which takes with it any server that its agent has started.
	endsWithTab bool
}

// Launches lists the ways other than the agent's own name at a plain prompt.
func Launches() []Launch {
	return []Launch{
		{Name: "alias", prepare: byAlias},
		{Name: "npx", prepare: byNpx},
		{Name: "bwrap", prepare: inSandbox, endsWithTab: true},
		{Name: "second-pty", prepare: behindWrapper, enter: func(*Tab) {}},
		{Name: "vim", enter: func(t *Tab) {
			t.enterShell("vim --clean -c 'set laststatus=2' -c 'terminal ++curwin bash -l'", `!bash -l`)
		}},
		{Name: "tmux-shown", enter: (*Tab).enterTmux},
		{Name: "tmux-hidden", enter: (*Tab).enterTmux, hidesWindow: true},
		{Name: "tmux-other-keys", enter: (*Tab).enterTmux, typesElsewhere: true},
		{Name: "second-account", prepare: onSecondAccount},
		{Name: "fish", prepare: fromFish},
	}
}

// WithLaunch has Lab.Line and Lab.NewTab start the agent in one way.
func WithLaunch(launch Launch) Option {
	return func(lab *Lab) {
		lab.launch = launch
		if launch.prepare != nil {
			lab.Line = launch.prepare(lab)
		}
	}
}

// ServerEndsWithTab reports whether closing the first tab cuts the agent in any other off from their shared server.
func (l *Lab) ServerEndsWithTab() bool { return l.launch.endsWithTab && l.Agent.ID == Codex().ID }

func (l *Lab) addToProfile(lines string) {
	profile, err := os.ReadFile(filepath.Join(l.Home, ".bash_profile"))
	testkit.Must(l.t, err)
	l.write(".bash_profile", string(profile)+lines+"\n")
}

func byAlias(lab *Lab) string {
	lab.addToProfile("alias helper='EDITOR=vi nice " + lab.Line + "'")
	return "helper"
}

// byNpx has the package in the project, since npm cannot be reached.
func byNpx(lab *Lab) string {
	npx, err := exec.LookPath("npx")
	testkit.Must(lab.t, err)
	lab.write("project/package.json", "{}")
	testkit.Must(lab.t, os.MkdirAll(filepath.Join(lab.Home, "bin"), 0o700))
	testkit.Must(lab.t, os.Symlink(npx, filepath.Join(lab.Home, "bin/npx")))
	testkit.Must(lab.t, os.Symlink(filepath.Join(lab.Agent.Release().Folder, "node_modules"), filepath.Join(lab.Project, "node_modules")))
	lab.setEnv("npm_config_offline=true", "npm_config_update_notifier=false")
	return "npx " + lab.Agent.Package
}

func inSandbox(lab *Lab) string {
	return "bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /var/tmp --bind /tmp /tmp --bind ~ ~ --unshare-pid --new-session --die-with-parent " + lab.Line
}

// behindWrapper does as the tools do that add completions to a shell.
func behindWrapper(lab *Lab) string {
	lab.addToProfile(`[ -n "$WRAPPED" ] || [ ! -t 0 ] || WRAPPED=1 exec script -qc 'exec bash -l' /dev/null`)
	return lab.Line
}

func fromFish(lab *Lab) string {
	lab.setEnv("SHELL=/usr/bin/fish")
	lab.write(".config/fish/config.fish", "set fish_greeting\nset -gx PATH ~/bin (string split : $TEST_PATH)\n"+
		"function fish_prompt; echo -n '"+testkit.Prompt+" '; end\n")
	// Without this folder, fish starts a program that reads every manual page.
	lab.write(".local/share/fish/generated_completions/none", "")
	return lab.Line
}

// accounts holds each agent's variable for another folder of settings, and the folder that it replaces.
var accounts = map[string]struct{ variable, usual string }{
	"claude":  {"CLAUDE_CONFIG_DIR", ".claude"},
	"codex":   {"CODEX_HOME", ".codex"},
	"copilot": {"COPILOT_HOME", ".copilot"},
}

func onSecondAccount(lab *Lab) string {
	account := accounts[lab.Agent.ID]
	lab.secondAccount = filepath.Join(lab.Home, "work-account")
	testkit.Must(lab.t, os.Rename(filepath.Join(lab.Home, account.usual), lab.secondAccount))
	// Claude Code keeps one file beside its usual folder, and inside any other.
	_ = os.Rename(filepath.Join(lab.Home, account.usual+".json"), filepath.Join(lab.secondAccount, account.usual+".json"))
	lab.Agent.recipe(lab)
	lab.addToProfile(fmt.Sprintf("alias work='%s=%s %s'", account.variable, lab.secondAccount, lab.Line))
	return "work"
}

// enterShell runs a line that opens another shell, and waits for a sign of it and for its prompt.
func (t *Tab) enterShell(line, sign string) {
	t.t.Helper()
	t.Type("clear; " + line + Enter)
	t.AwaitScreen(`(?s)^` + strings.ReplaceAll(testkit.Prompt, "$", `\$`) + `\s*\n.*` + sign)
}

// ShellPID is the shell that starts the agent.
func (t *Tab) ShellPID() int {
	t.t.Helper()
	if t.Lab.launch.enter == nil {
		return t.Lab.Terminal(t.ID).PID
	}
	noted, _ := os.ReadFile(t.shellNote())
	pid, _ := strconv.Atoi(strings.TrimSpace(string(noted)))
	return pid
}

func (t *Tab) shellNote() string { return filepath.Join(t.Lab.Home, "shell-"+t.ID) }

func (t *Tab) enter() {
	t.t.Helper()
	if t.Lab.launch.enter != nil {
		t.Lab.launch.enter(t)
		t.Type("echo $$ >" + t.shellNote() + Enter)
		t.Await("the inner shell has run a line", func() bool { return t.ShellPID() != 0 })
	}
}

package loginenv

import (
	"runtime"
	"strings"
	"testing"
)

func TestBashReadsItsProfileAndItsRCFileOnceEach(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux terminals read ~/.bashrc")
	}
	for name, test := range map[string]struct{ profile, rc, trap string }{
		"neither names the other":    {},
		"the profile sources it":     {profile: `[ -f ~/.bashrc ] && . ~/.bashrc`},
		"in a function and a loop":   {profile: `load() { for f in ~/.*rc; do source "$f"; done; }; load`},
		"only in a comment":          {profile: `# . ~/.bashrc`},
		"under a false condition":    {profile: `[ -n "$SSH_TTY" ] && . ~/.bashrc`},
		"it sources the profile":     {rc: `[ -n "$PS1" ] && source ~/.bash_profile`},
		"with a trap in the profile": {profile: `trap ': own' DEBUG; . ~/.bashrc`, trap: "trap -- ': own' DEBUG"},
		"with a trap in the rc file": {profile: `. ~/.bashrc`, rc: `trap ': own' DEBUG`, trap: "trap -- ': own' DEBUG"},
		"with a trap and no source":  {rc: `trap ': own' DEBUG`, trap: "trap -- ': own' DEBUG"},
		"with unset variables fatal": {profile: `set -u`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAccount(t)
			a.write(".bash_profile", "export READ=${READ-}profile,\n"+test.profile+"\n")
			a.write(".bashrc", "case $- in *i*) ;; *) return ;; esac\n"+test.rc+"\nexport READ=${READ}rc; PS1='ready>'\n")
			a.interactive("bash", `echo $READ ${-//[^T]} > seen; trap -p DEBUG >> seen`)
			if got, want := strings.TrimSpace(a.read("seen")), strings.TrimSpace("profile,rc\n"+test.trap); got != want {
				t.Errorf("the terminal's shell has %q, want %q", got, want)
			}
			captured, err := Capture(t.Context(), a.shell("bash"), a.environ)
			if got := Get(captured, "READ"); err != nil || got != "profile,rc" {
				t.Errorf("the login environment has %q, %v", got, err)
			}
		})
	}
}

func TestAnRCFileThatNeedsATerminalLeavesTheProfilesVariables(t *testing.T) {
	a := newAccount(t)
	a.write(".bash_profile", "export ACCOUNT=work\n")
	a.write(".bashrc", "exec tty -s\n")
	if captured, err := Capture(t.Context(), a.shell("bash"), a.environ); err != nil || Get(captured, "ACCOUNT") != "work" {
		t.Errorf("the login environment has %q, %v", Get(captured, "ACCOUNT"), err)
	}
}

func TestTheCLIStaysOnPathThroughStartUpHabits(t *testing.T) {
	const anew = "export PATH=/usr/bin:/bin; PS1='ready>'; "
	for name, test := range map[string]struct{ shell, file, text string }{
		"bash execs fish":            {"bash", ".bash_profile", anew + "exec fish"},
		"zsh execs fish":             {"zsh", ".zshrc", anew + "exec fish -l"},
		"dash execs fish":            {"dash", ".profile", anew + "exec fish"},
		"bash execs zsh":             {"bash", ".bash_profile", "PS1='ready>' exec zsh -f"},
		"zsh sets its hooks anew":    {"zsh", ".zshrc", anew + "precmd_functions=(true)"},
		"dash":                       {"dash", ".profile", anew},
		"bash adds to the data list": {"bash", ".bash_profile", anew + "XDG_DATA_DIRS=/own:$XDG_DATA_DIRS"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAccount(t)
			a.environ = append(a.environ, KeyVariable+"=the-key", "HEED_HOOK_CLI="+cliFolder+"/heed")
			a.write(test.file, test.text)
			a.write(".config/fish/config.fish", "set -gx PATH /usr/bin /bin; function fish_prompt; echo -n 'ready>'; end")
			a.interactive(test.shell, "env > seen")
			seen := strings.Split(a.read("seen"), "\n")
			if path := Get(seen, "PATH"); !strings.Contains(path, cliFolder) {
				t.Errorf("PATH = %q", path)
			}
			if data := Get(seen, "XDG_DATA_DIRS"); strings.Contains(data, a.home) && name != "bash execs zsh" {
				t.Errorf("children inherit XDG_DATA_DIRS = %q", data)
			}
		})
	}
}

func TestALocaleIsGivenOnlyWhereNoneIsNamed(t *testing.T) {
	for _, own := range []string{"LANG=C", "LC_ALL=de_DE.ISO-8859-1", "LC_CTYPE=UTF-8"} {
		if got := WithLocale([]string{own}); len(got) != 1 || got[0] != own {
			t.Errorf("%s became %q", own, got)
		}
	}
	a := newAccount(t)
	for content, want := range map[string]string{"# made\nLANG=\"de_DE.UTF-8\"\n": "de_DE.UTF-8", "LANG=C\n": fallbackLocale, "": fallbackLocale} {
		if got := systemLocale([]string{"/nowhere", a.write("locale.conf", content)}); got != want {
			t.Errorf("%q gave %q, want %q", content, got, want)
		}
	}
}

package shell

import "testing"

func TestAShellIsKnownUnderEachOfItsNames(t *testing.T) {
	for program, want := range map[string]string{
		"/bin/zsh": "zsh", "-zsh": "zsh", "/usr/bin/zsh-5.9": "zsh", "-zsh-5.9": "zsh", "bash-static": "bash",
		"pwsh.exe": "pwsh", "yash": "yash", "elvish": "elvish",
		"bash-language-server": "", "fish-lsp": "", "ssh": "", "/bin/sh/node": "", "-": "", "": "",
	} {
		if got := Of(program).Name; got != want {
			t.Errorf("%q is taken for %q, want %q", program, got, want)
		}
	}
}

func TestTheUsersShellIsKnownUnderAnyEnding(t *testing.T) {
	for program, want := range map[string]string{
		"/opt/zsh-beta": "zsh", "fish-git": "fish", "bash-v5": "bash", "pwsh-preview": "pwsh", "pwsh.exe": "pwsh", "/my-tools/tmux": "",
	} {
		if got := OfChosen(program).Name; got != want {
			t.Errorf("%q is taken for %q, want %q", program, got, want)
		}
	}
}

func TestCommandOptions(t *testing.T) {
	for word, want := range map[string]bool{"-c": true, "-lc": true, "--command": true, "--norc": false, "-l": false, "c": false} {
		if IsCommandOption(word) != want {
			t.Errorf("IsCommandOption(%q) is not %v", word, want)
		}
	}
}

package shellword

import (
	"os/exec"
	"strings"
	"testing"
)

func TestEveryShellReadsTheWordsBack(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", `back\slash\`, `\'`, "$(touch x)", "`id`", "a;b|c&", "*", "~", "=ls", "%self", "{a,b}", "!!", "line\nbreak", "世界", "--flag=x"}
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		command := exec.CommandContext(t.Context(), shell, "-c", Join(append([]string{"printf", "%s|"}, words...)...))
		command.Dir = t.TempDir()
		command.Env = []string{"HOME=" + command.Dir, "PATH=/usr/bin:/bin", "LANG=C.UTF-8"}
		got, err := command.Output()
		if want := strings.Join(words, "|") + "|"; err != nil || string(got) != want {
			t.Errorf("%s printed %q (%v), want %q", shell, got, err, want)
		}
	}
}

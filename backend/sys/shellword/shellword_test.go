package shellword

import (
	"os/exec"
	"strings"
	"testing"
	"unicode"
)

// keys would end a paste, erase the line so far, and run the rest.
const keys = "\x1b[201~\x15touch x\r\t\x7f"

func TestALineHoldsNoKeyThatEditsIt(t *testing.T) {
	if line := Join("cd", keys); strings.ContainsFunc(line, unicode.IsControl) {
		t.Errorf("the line is %q", line)
	}
}

func TestEveryShellReadsTheWordsBack(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", `back\slash\`, `\'`, "$(touch x)", "`id`", "a;b|c&", "*", "~", "=ls", "%self", "{a,b}", "!!", "line\nbreak", "世界", "--flag=x", keys}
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

package prompt

import (
	"strings"
	"testing"
)

func TestAPromptKeepsItsLookAsTheFolderBranchAndTimeChange(t *testing.T) {
	for before, after := range map[string]string{
		"ann@box:~$":         "ann@box:~/shop$",
		"[09:15] ~/shop %":   "[17:40] ~ %",
		"9:15 ann>":          "17:40 ann>",
		"➜  shop git:(main)": "➜  shop git:(fix) ✗",
	} {
		if look := LookOf(before); look == "" || look != LookOf(after) {
			t.Errorf("%q looks like %q, and %q like %q", before, look, after, LookOf(after))
		}
	}
}

func TestNoQuestionOrDraftLooksLikeThePrompt(t *testing.T) {
	for _, row := range []string{"", "update?", "Password:", "Update? [Y/n]", "Loading..."} {
		if look := LookOf(row); look != "" {
			t.Errorf("%q looks like %q", row, look)
		}
	}
	for _, row := range []string{">", "quote>", "read>", "ann@box ~> ls"} {
		if LookOf(row) == LookOf("ann@box ~>") {
			t.Errorf("%q looks like the prompt", row)
		}
	}
}

func TestAKeyThatAnsweredAnInnerShellsQuestionIsNoPartOfItsLine(t *testing.T) {
	shell := NewShell()
	shell.FollowOtherShell(true)
	shell.SeeRow("update?")
	shell.Input([]byte("n"), false)
	for typed, key := range "claude\r" {
		shell.SeeRow("ready$ " + "claude"[:typed])
		shell.Input([]byte{byte(key)}, false)
	}
	if inner := shell.Inner; inner.Line != "claude" || inner.Look != LookOf("ready$") {
		t.Errorf("got %+v", inner)
	}
}

func FuzzNoQuestionGivesAnInnerShellALine(f *testing.F) {
	f.Add("ann@box:~$", "claude\r")
	f.Add("9:15 \xff ✗", "\x1b[A\r")
	f.Fuzz(func(t *testing.T, row, keys string) {
		if look := LookOf(row); look != "" && strings.Trim(row, " ") == "" {
			t.Errorf("%q looks like %q", row, look)
		}
		shell := NewShell()
		shell.FollowOtherShell(true)
		shell.SeeRow(row + "?")
		shell.Input([]byte(keys), false)
		if inner := shell.Inner; inner.Line != "" || inner.Look != "" {
			t.Errorf("got %+v", inner)
		}
	})
}

package messages

import (
	"strings"
	"testing"

	"heed/backend/api"
)

func TestWhatIsPasted(t *testing.T) {
	const signature = "[From a test]"
	for text, want := range map[string]string{
		"\ufeffsaved on Windows\r\n":  signature + "\nsaved on Windows",
		"a\x1b[201~\x00\x7f\u009b\tb": signature + "\na␛[201~␀␡\ufffd\tb",
		"look at @src/main.go":        signature + "\nlook at @src/main.go ",
		`C:\`:                         signature + "\nC:\\ ",
		"/compact":                    "/compact",
	} {
		prepared, err := prepare(api.NewMessage{Text: text, Raw: true})
		if got := (record{Message: api.Message{Text: prepared}, Signature: signature}).body(); err != nil || got != want {
			t.Errorf("%q is pasted as %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestLastWordsOnAScreen(t *testing.T) {
	const prompt = "count the files\nin src"
	for shown, want := range map[string]string{
		"● Old.\n❯ count the files\n  in src\n\n● Bash(ls)\n  ⎿  a b\n\n● Two:\n\n  • a\n  • b\n\n✻ Worked for 2s\n────": "Two:\n\n• a\n• b",
		" Old.\n\n count the files\n in src\n\n There are two.\n\n────":                                                  "There are two.",
		"• count the files: two.\n\n" + strings.Repeat(" ", 60) + "12 tokens":                                            "count the files: two.",
	} {
		if got := lastWords(strings.Split(shown, "\n"), prompt); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package screentext

import (
	"strings"
	"testing"
)

// failures gives the error that each screen ends in. The cursor is on the row with ‸, or else on the last.
var failures = map[string]string{
	"Thinking\nError: 400 no such model\n> ": "Error: 400 no such model",
	"Thinking\nError: 400 no such model\n":   "Error: 400 no such model",
	"Thinking\nerror: no newline":            "error: no newline",
	"> go\nAPI Error: 529 overloaded\n":      "API Error: 529 overloaded",
	"  ✗ Request failed (429)\n\n╭───╮\n│ > ‸│\n╰───╯\n  ? for shortcuts":     "Request failed (429)",
	"✕ [API Error: quota]\n────\n> \n────\nmodel · 3% used\n":                 "[API Error: quota]",
	"litellm.APIConnectionError: refused\n\nask> ":                            "litellm.APIConnectionError: refused",
	"Error [ERR_X]: bad\n    at run (a.js:1)\n    at main (a.js:9)\n> ":       "Error [ERR_X]: bad",
	"Traceback (most recent call last):\n    for x in y:\nTypeError: no\n>>>": "TypeError: no",
	"Error: " + strings.Repeat("long ", 14) + "and\nwrapped\n> ":              "Error: " + strings.Repeat("long ", 14) + "and",

	"  File \"a.py\", line 3, in f\n    raise e\nException: no model\n> ":     "Exception: no model",
	"  File \"a.py\", line 3, in f\n    assert x\n    ^^^^\nAssertionError\n": "AssertionError",
	"  File \"<stdin>\", line 1\nsocket.gaierror: unknown\n>>> ":              "socket.gaierror: unknown",
	"Error: refused\n" + strings.Repeat("    at f (a.js:1:1)\n", 10) + "> ":   "Error: refused",
	"Error: 400\n{\n  \"type\": \"error\"\n}\n> ":                             "Error: 400",

	"  File \"a.py\", line 3\nKeyboardInterrupt\n> ":  "",
	"  File \"a.py\", line 3\nException: x\nDone\n> ": "",
	"I changed\n  File \"a.py\", line 3\nDone\n> ":    "",
	"I changed\n  File \"a.py\", line 3\nDone.\n> ":   "",
	"Exception: the parser, which I left\n> ":         "",
	"state = {\n  error: null,\n}\n> ":                "",
	"Error: timeout\nat last it worked\n> ":           "",

	"":                                   "",
	"I mended the TypeError: it was x\n": "",
	"Error handling is in place.\n> ":    "",
	"Errors: 0\n> ":                      "",
	"API Error handling is done\n> ":     "",
	"Request failed tests are mended\n>": "",
	"Error: timeout\nRetried. Done.\n> ": "",
	"Error: timeout\n\n  All done.\n> ":  "",
	"It printed:\n\n  Error: boom\n> ":   "",
	"See\n```\nError: boom\n```\n> ":     "",
	"- Error: shown on a bad id\n> ":     "",
	"Error: old\n> go on\nDone.\n> ":     "",
	"Error: old\n> go on\nDone.\n":       "",
	"Done.\n> Error: what I type":        "",
}

func screenOf(shown string) Screen {
	before, _, _ := strings.Cut(shown, "‸")
	return Screen{Lines: strings.Split(strings.Replace(shown, "‸", "", 1), "\n"), CursorRow: strings.Count(before, "\n")}
}

func TestAnErrorAtTheEndIsToldFromTalkOfOne(t *testing.T) {
	for shown, failure := range failures {
		if got := screenOf(shown).Failure(); got != failure {
			t.Errorf("%q: got %q, want %q", shown, got, failure)
		}
	}
}

func FuzzFailure(f *testing.F) {
	for shown := range failures {
		f.Add(shown, strings.Count(shown, "\n"))
	}
	f.Fuzz(func(t *testing.T, shown string, cursorRow int) {
		if got := (Screen{Lines: strings.Split(shown, "\n"), CursorRow: cursorRow}).Failure(); !strings.Contains(shown, got) {
			t.Errorf("%q is not on the screen", got)
		}
	})
}

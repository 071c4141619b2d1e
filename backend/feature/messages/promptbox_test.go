package messages

import (
	"strings"
	"testing"

	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// drawing is a screen as text: ¦ is the cursor, ¡ a hidden one, and «this» is faint.
type drawing string

func (d drawing) Screen() screen.Snapshot {
	s := screen.New(vt.Size{Cols: 40, Rows: 10}, 0)
	s.Write([]byte(strings.NewReplacer("\n", "\r\n", "¦", "\x1b7", "¡", "\x1b7\x1b[?25l", "«", "\x1b[2m", "»", "\x1b[0m").Replace(string(d)) + "\x1b8"))
	return s.Snapshot()
}

func (d drawing) Revision() uint64 { return uint64(len(d)) }

func TestOnlyAnEmptyPromptBoxTakesAMessage(t *testing.T) {
	const (
		ruledBox  drawing = "────\n❯ ¡\n────"
		signedBox drawing = "\n› ¦«Ask anything»\n\n  model · folder"
		hintedBox drawing = "▄▄▄▄\n > ¡  Type your message\n▀▀▀▀"
		barredBox drawing = "  ┃\n  ┃  ¦Ask anything\n  ┃\n  ┃  Build"
		closedBox drawing = "╭──────╮\n│ ❯ ¦   │\n╰──────╯"
	)
	for name, c := range map[string]struct {
		before drawing
		keys   []string
		now    drawing
		takes  bool
	}{
		"between rules":                  {now: ruledBox, takes: true},
		"a faint placeholder":            {now: signedBox, takes: true},
		"a plain placeholder":            {now: hintedBox, takes: true},
		"beside a bar":                   {now: barredBox, takes: true},
		"in a box":                       {now: closedBox, takes: true},
		"with no sign":                   {now: "────\n¡\n────", takes: true},
		"a prompt put back by Esc":       {now: "────\n❯ fix it¡\n────"},
		"wide characters":                {now: "────\n❯ 한¡\n────"},
		"a draft of one sign":            {now: "────\n❯ >¡\n────"},
		"shell mode":                     {now: "────\n! ¡\n────"},
		"a dialog":                       {now: "Proceed?\n ¡❯ 1. Yes\n   2. No"},
		"a dialog's last choice":         {now: "  1. Yes\n❯ ¡2. No"},
		"a cursor put away":              {now: "Update now?\n\n¡"},
		"a draft's empty last line":      {ruledBox, []string{"a", "\n", "\n"}, "────\n❯ a\n\n  ¡\n────", false},
		"the same with no rules":         {signedBox, []string{"a", "\n", "\n"}, "\n› a\n\n  ¦\n", false},
		"the same beside a bar":          {barredBox, []string{"a", "\n", "\n"}, "  ┃  a\n  ┃\n  ┃  ¦\n  ┃", false},
		"a draft after Home":             {hintedBox, []string{"abc", "\x1b[H"}, "▄▄▄▄\n > ¡abc\n▀▀▀▀", false},
		"a draft after a click":          {hintedBox, []string{"abc", "\x1b[<0;4;2M"}, "▄▄▄▄\n > ¡abc\n▀▀▀▀", false},
		"a key that is not yet shown":    {ruledBox, []string{"a"}, ruledBox, false},
		"a menu with a search line":      {ruledBox, []string{"/model", "\r"}, "\n> ¦\n\n  one", false},
		"a key during start-up":          {"¦", []string{"\r"}, ruledBox, true},
		"typed and erased":               {hintedBox, []string{"a", "\x7f"}, hintedBox, true},
		"recalled and erased":            {hintedBox, []string{"\x1b[A", "\x15"}, hintedBox, true},
		"erased, with a new placeholder": {barredBox, []string{"a", "\x03"}, "  ┃\n  ┃  ¦Fix a bug\n  ┃", true},
	} {
		watcher := watch(c.before)
		watcher.follow(idleAgent)
		for _, key := range c.keys {
			watcher.note(input.Classify([]byte(key)))
		}
		watcher.terminal = c.now
		if objection := watcher.objection(); (objection == "") != c.takes {
			t.Errorf("%s: the objection is %q", name, objection)
		}
	}
}

func TestTerminalReportsAreNotKeys(t *testing.T) {
	for typed, isKey := range map[string]bool{
		"\x1b[I": false, "\x1b[O\x1b[I": false, "\x1b[<35;10;5M\x1b[<0;1;1m": false, "\x1b[M !!": false, "\x1b[32;1;1M": false,
		"\x1b[Ia": true, "\x1b[A": true, "\x1b": true, "I": true,
	} {
		watcher := watch(&canvas{})
		watcher.note(input.Classify([]byte(typed)))
		if got := watcher.typed().fromUser > 0; got != isKey {
			t.Errorf("%q counts as a key: %v", typed, got)
		}
	}
}

func TestPasteIsSeenOnlyAtTheCursorOfThePromptBox(t *testing.T) {
	for shown, want := range map[drawing]bool{
		"────\n❯ please fix the tests¡\n────":          true,
		"│ ❯ please fix the te │\n│   sts¦        │":   true,
		"────\n❯ [fix a[0]... Pasted +9 lines]¡\n────": true,
		"────\n❯ [Pasted text #1 +9 lines]¡\n────":     true,
		"────\n❯ please fix the¡\n────":                false,
		"please fix the tests\n────\n¡\n────":          false,
		"❯ please fix the tests\nProceed?\n ¡❯ Yes":    false,
	} {
		if got := showsPaste(shown.Screen(), tailOf("please fix the tests")); got != want {
			t.Errorf("seen is %v on:\n%s", got, shown)
		}
	}
}

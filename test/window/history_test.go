//go:build window

package window

import (
	"image/color"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/history"
	"heed/backend/testkit"
)

func TestTheHistoryIsSearchedCopiedAndLeftByKeysThatReachNoProgram(t *testing.T) {
	match := shade{"a match's", func(c color.RGBA) bool { return c == color.RGBA{0x5c, 0x47, 0x16, 0xff} }}
	w := openShell(t, testkit.WithConfig(`theme = "dark"`))
	id := w.selected()
	testkit.Must(t, history.NewStore(w.StatePath("history"), func(string, error) {}).Add(
		api.Turn{TerminalID: id, Agent: "claude", Prompt: "why", Reply: "<b>The Cache</b>\nwas stale", Outcome: api.OutcomeFinished},
		api.Turn{TerminalID: "closed", Agent: "claude", Prompt: "unrelated", Outcome: api.OutcomeFinished},
	))
	w.enter("cat -v >got")
	w.Await(id, "cat runs", func(terminal api.Terminal) bool { return terminal.Program == "cat" })

	w.press("ctrl+shift+h", "c", "a", "c", "h", "e")
	w.awaitNoKeyboard(id)
	w.awaitColour(match)
	w.awaitStill(w.area())
	// Past Close, three buttons, the text and the prompt's Copy is the reply's.
	w.press("Down", "Up", "Next", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Return")
	w.eventually("the reply is copied", func() bool { return w.clipboard() == "<b>The Cache</b>\nwas stale" })
	w.press("Escape", "Return")
	w.awaitKeyboard(id)

	w.press("ctrl+shift+h", "x", "Escape", "Escape")
	w.awaitKeyboard(id)
	w.enter("only this")
	w.eventually("the program has a line", func() bool { return readFile(w.Home+"/got") != "" })
	if got := readFile(w.Home + "/got"); got != "only this\n" {
		t.Errorf("the program got %q", got)
	}
}

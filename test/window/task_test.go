//go:build window

package window

import "testing"

func TestATasksTextThatOneKeyHasReplacedComesBackWithCtrlZ(t *testing.T) {
	w := openShell(t)
	id := w.selected()
	w.press("ctrl+shift+n")
	w.awaitNoKeyboard(id)
	w.press("k", "e", "p", "t", "Escape")
	w.awaitKeyboard(id)
	w.press("ctrl+shift+n")
	w.awaitNoKeyboard(id)
	w.press("x", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+a", "ctrl+c")
	w.eventually("the box holds the text again", func() bool { return w.clipboard() == "kept" })
}

func TestATextFieldUndoesAndRedoesOnlyItsOwnEdits(t *testing.T) {
	w := openShell(t)
	id := w.selected()
	w.press("ctrl+shift+n")
	w.awaitNoKeyboard(id)
	w.press("t", "Escape")
	w.awaitKeyboard(id)
	w.press("ctrl+shift+r")
	w.awaitNoKeyboard(id)
	w.press("a", "space", "b", "space", "c", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+shift+z", "ctrl+y", "ctrl+a", "ctrl+c")
	w.eventually("the field holds two of its words again", func() bool { return w.clipboard() == "a b" })
}

//go:build window

package window

import (
	"image"
	"strconv"
	"strings"
	"testing"
)

// A tooltip is a window of its own, which GTK opens half a second after WebKit has told it the text.
func TestNoTooltipCoversTheMenuOfAQuickClick(t *testing.T) {
	w := openShell(t)
	windows := func() int {
		return len(strings.Fields(w.Output("xdotool", "search", "--onlyvisible", "--class", ".")))
	}
	w.pointAt(middleOf(w.page()))
	without := windows()
	row := w.area().Min.Add(image.Pt(100, 64))
	w.changeArea(w.area(), func() {
		w.Output("xdotool", "mousemove", strconv.Itoa(row.X), strconv.Itoa(row.Y), "click", "3", "sleep", "0.9")
	})
	if windows() != without {
		t.Error("a tooltip has come up over the menu")
	}

	w.press("Escape")
	w.awaitKeyboard(w.first)
	w.pointAt(row.Add(image.Pt(5, 0)))
	w.eventually("the row has its tooltip again", func() bool { return windows() > without })
}

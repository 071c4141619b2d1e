//go:build window

package window

import (
	"image"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/session/layout"
	"heed/backend/testkit"
)

// carry presses at one point, and holds the pointer at another.
func (w *window) carry(from, to image.Point) {
	w.t.Helper()
	w.pointAt(from)
	w.Output("xdotool", "mousedown", "1")
	w.pointAt(from.Add(to).Div(2))
	w.pointAt(to)
}

func (w *window) awaitTabs(want ...string) {
	w.t.Helper()
	w.eventually("the tabs are "+strings.Join(want, ", "), func() bool {
		all, err := w.Client.Layout(w.t.Context())
		testkit.Must(w.t, err)
		var got []string
		for _, tab := range all.Tabs {
			got = append(got, strings.Join(layout.Terminals(tab.Root), " "))
		}
		return strings.Join(got, ",") == strings.Join(want, ",")
	})
}

func TestDraggingTabsAndPanesSendsAProgramNothing(t *testing.T) {
	r := openListeners(t)
	other := r.Open(api.NewTerminal{})
	r.AwaitText(other, "listening")
	_, err := r.Client.ChangeTerminal(t.Context(), other, api.TerminalChange{Unread: new(true)})
	testkit.Must(t, err)
	dots := r.awaitColour(finishedDot) // the count's, and below it the tab's
	row := image.Pt(dots.Max.X+40, dots.Max.Y-4)
	page := r.page()
	onRight := image.Pt(page.Max.X-60, middleOf(page).Y)

	t.Log("with one pane, the pane keys are the program's")
	r.press("ctrl+shift+Left")
	r.expect("\x1b[1;6D")

	t.Log("Esc cancels")
	r.changePage(func() { r.carry(row, onRight) })
	r.changePage(func() { r.holdDown("Escape") })
	r.Output("xdotool", "mouseup", "1")
	r.expect("")
	r.awaitTabs(r.first, other)

	t.Log("a tab becomes a pane")
	r.carry(row, onRight)
	r.changePage(func() { r.Output("xdotool", "mouseup", "1") })
	r.awaitTabs(r.first + " " + other)
	r.expect("")

	t.Log("a selection that ends over the other pane leaves the keyboard in its own")
	r.Output("xdotool", "keydown", "shift")
	r.carry(page.Min.Add(image.Pt(100, 60)), onRight)
	r.Output("xdotool", "mouseup", "1", "keyup", "shift")
	r.expect("")

	t.Log("quick divider keys stop at the smallest pane")
	r.press(slices.Repeat([]string{"alt+shift+Left"}, 8)...)
	r.Await(r.first, "it has 20 columns", func(t api.Terminal) bool { return t.Cols == 20 })
	r.expect("")

	t.Log("the pane becomes a tab")
	r.carry(image.Pt(page.Max.X-250, page.Min.Y+18), image.Pt(row.X, middleOf(page).Y))
	r.Output("xdotool", "mouseup", "1")
	r.awaitTabs(r.first, other)
	r.expect("")
	if got := r.Terminal(other).Attention; got != api.AttentionFinished {
		t.Errorf("the moved terminal's attention is %q", got)
	}
}

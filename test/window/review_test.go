//go:build window

package window

import (
	"context"
	"image"
	"image/color"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// keywordColour is the dark theme's. Only the worker's colouring paints it.
var keywordColour = shade{"a keyword", func(c color.RGBA) bool {
	return int(c.B) > int(c.G)+60 && int(c.R) > int(c.G)+25 && c.B > 200
}}

func TestTheChangesAreColouredCopiedAndCommentedOnWithoutTypingInTheTerminal(t *testing.T) {
	s := newSession(t, testkit.WithFile("listener", listener), testkit.WithFile("shop/total.go", "func total() {\n\tsum()\n}\n"),
		testkit.WithConfig("theme = \"dark\"\ndismissedHints = [\"hooks\"]"))
	shop := filepath.Join(s.Home, "shop")
	s.Output("git", "init", "--quiet", shop)
	w := s.openWindow()
	id := w.Open(api.NewTerminal{Cwd: shop, Command: []string{filepath.Join(s.Home, "listener")}})
	w.show(id)
	w.awaitColour(mark)
	program := &rawReader{window: w, file: filepath.Join(s.Home, "keys"), last: f5}
	awaitCopy := func(key, want string) {
		t.Helper()
		w.press(key)
		w.eventually("the clipboard holds "+want, func() bool { return w.clipboard() == want })
	}

	w.changePage(func() { w.press("ctrl+shift+e") })
	w.press("3")
	keyword := w.awaitColour(keywordColour)
	w.awaitKeyboard(id) // reading its changes counts as looking at it

	w.press("j", "j", "shift+j")
	awaitCopy("ctrl+shift+c", "\tsum()\n}")
	w.press("c")
	w.enter("Join these")
	w.eventually("the comment is stored", func() bool {
		comments, _ := w.Client.Comments(context.Background(), id)
		return len(comments) == 1 && comments[0].Text == "Join these" && comments[0].StartLine == 2
	})

	from, to := image.Pt(keyword.Min.X, keyword.Min.Y+3), image.Pt(keyword.Max.X+300, keyword.Max.Y+12)
	w.pointAt(from.Add(image.Pt(keyword.Dx()+7, 0)))
	w.Output("xdotool", "mousedown", "1", "mousemove", strconv.Itoa(to.X-100), strconv.Itoa(to.Y), "mousemove", strconv.Itoa(to.X), strconv.Itoa(to.Y), "mouseup", "1")
	w.press("ctrl+shift+c")
	w.eventually("the clipboard holds the dragged text", func() bool { return strings.TrimSpace(w.clipboard()) == "total() {\n\tsum()" })

	w.changePage(func() { w.press("ctrl+shift+f") })
	w.enter("sum")
	w.changePage(func() { w.press("Escape") })
	w.changePage(func() { w.holdDown("shift+Escape") })
	program.expect("")
}

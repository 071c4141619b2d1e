//go:build window

package window

import (
	"context"
	"image"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"heed/backend/testkit"
)

const bracketedPaste = `\e[?2004h`

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func middleOf(area image.Rectangle) image.Point { return area.Min.Add(area.Size().Div(2)) }

func TestCopyAndPasteUseTheSystemClipboard(t *testing.T) {
	w := openShell(t)
	reader := w.openRawReader(bracketedPaste)
	w.setClipboard("copied before")
	w.pointAt(middleOf(w.awaitColour(mark)))
	w.Output("xdotool", "click", "--repeat", "2", "--delay", "20", "1")
	w.eventually("the word is the primary selection", func() bool { return w.primary() == "listening" })
	if got := w.clipboard(); got != "copied before" {
		t.Errorf("selecting changed the clipboard to %q", got)
	}
	w.press("ctrl+shift+c")
	w.eventually("the word is on the clipboard", func() bool { return w.clipboard() == "listening" })

	w.Output("xdotool", "click", "2")
	reader.expect(pasted("listening"))

	text := strings.Repeat("naïve 한글 🙂 \"quoted\" \\ </script>\n", 2000)
	w.setClipboard(text)
	w.press("ctrl+shift+v")
	reader.expect(pasted(strings.ReplaceAll(text, "\n", "\r")))

	w.setPrimary("from \x1b[201~elsewhere é")
	w.Output("xdotool", "click", "2")
	reader.expect(pasted("from [201~elsewhere é"))

	// A middle click beside the terminal types nothing, so the next that the program reads is the key's paste.
	inSidebar := image.Pt(w.area().Min.X+20, middleOf(w.area()).Y)
	inHeader := image.Pt(middleOf(w.page()).X, w.area().Min.Y+18)
	for _, point := range []image.Point{inSidebar, inHeader} {
		w.pointAt(point)
		w.Output("xdotool", "click", "2")
	}
	w.press("shift+Insert")
	reader.expect(pasted("from [201~elsewhere é"))
}

func (w *window) primary() string { return w.Peek("xclip", "-selection", "primary", "-out") }

func (w *window) setPrimary(text string) {
	w.t.Helper()
	owner := w.Program(context.Background(), "xclip", "-selection", "primary", "-quiet")
	owner.Stdin = strings.NewReader(text)
	w.StartProgram(owner)
	w.eventually("the primary selection is set", func() bool { return w.primary() == text })
}

// drop drags a URI from another program's window to a point.
func (w *window) drop(uri string, target image.Point) {
	w.t.Helper()
	w.openOther(uri)
	w.pointAt(image.Pt(10, 10))
	w.Output("xdotool", "mousedown", "1")
	// The two programs agree on the drop while the pointer moves.
	for step := 10; step >= 0; step-- {
		w.pointAt(target.Add(image.Pt(step, step)))
		w.Output("xdotool", "sleep", "0.1")
	}
	w.Output("xdotool", "mouseup", "1", "windowactivate", "--sync", w.id)
}

func TestDroppedFileBecomesAQuotedPath(t *testing.T) {
	w := openShell(t)
	path := filepath.Join(w.Home, "it's $HOME.html")
	testkit.WriteFile(t, path, "<p>content of the dropped file")
	w.enter("cat \\")
	w.drop((&url.URL{Scheme: "file", Path: path}).String(), middleOf(w.area()))
	w.AwaitText(w.first, ".html")
	w.awaitKeyboard(w.first)
	w.press("Return")
	w.awaitText("<p>content of the dropped file")
}

func TestDroppedLinkDoesNotReplaceThePage(t *testing.T) {
	var visited atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visited.Store(true) }))
	defer site.Close()
	w := openShell(t)
	w.drop(site.URL, middleOf(w.area()))
	w.awaitKeyboard(w.first)
	w.press("ctrl+u")
	w.enter("echo $((6 * 7))nd")
	w.awaitText("42nd")
	if visited.Load() {
		t.Error("the window went to the dropped address")
	}
}

func TestClickedLinkOpensOutsideTheWindow(t *testing.T) {
	s := newSession(t)
	opened := s.standIn("xdg-open", `printf %s "$1"`)
	w := s.openWindow()
	const address = "http://localhost/~me/Go_(language)"
	w.openRawReader(`\e]8;;` + address + `\a`)
	w.pointAt(middleOf(w.awaitColour(mark)))
	w.eventually("the opener gets the address", func() bool {
		w.Output("xdotool", "keydown", "ctrl", "click", "1", "keyup", "ctrl", "sleep", "0.5")
		return strings.HasPrefix(readFile(opened), address)
	})
}

//go:build window

package window

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

var matchTint = shade{"a match", func(c color.RGBA) bool { return c.R > 0xf0 && c.G > 0xe0 && c.B > 0xa0 && c.B < 0xc0 }}

func TestOutputCanBeSearchedCopiedAndFollowed(t *testing.T) {
	w := openShell(t)
	id := w.selected()
	run := func(line, last string) {
		w.Type(id, line+"\r")
		w.eventually("the next prompt shows", func() bool {
			return strings.HasSuffix(strings.TrimSpace(w.Screen(id)), last+"\n"+testkit.Prompt)
		})
	}
	copies := func(key, want string) {
		w.eventually(key+" copies", func() bool { w.press(key); return w.clipboard() == want })
	}
	for _, folder := range []string{"", "other"} {
		testkit.WriteFile(t, filepath.Join(w.Home, folder, "app/[id]/a b.go"), "")
	}
	editor := filepath.Join(w.Home, "code")
	testkit.Must(t, os.WriteFile(editor, []byte("#!/bin/sh\necho \"$2\" >~/edited\n"), 0o700))
	_, err := w.Client.ChangeSettings(t.Context(), map[string]any{"editor": editor, "scrollback": 5000})
	testkit.Must(t, err)

	run(`printf '漢字 `+markBackground+`app/[id]/a b.go:9\e[m took 1234ms\n'`, "1234ms")
	run(`cd other; printf 'word %.0s' {1..73800}; echo; echo end`, "end")
	copies("ctrl+alt+shift+c", strings.Repeat("word ", 73799)+"word\nend")

	// The first command's line is far up, and only a jump brings its colour into sight.
	w.press("ctrl+shift+bracketleft", "ctrl+shift+bracketleft")
	link := w.awaitColour(mark).Min.Add(image.Pt(20, 6))
	// It is still there after a width at which the long line alone has more rows than the scrollback.
	size, cols := w.area().Size(), w.Terminal(id).Cols
	w.resize(image.Pt(560, size.Y))
	w.Await(id, "it narrows", func(t api.Terminal) bool { return t.Cols < 50 })
	w.resize(size)
	w.Await(id, "it widens", func(t api.Terminal) bool { return t.Cols >= cols-1 })
	w.eventually("the file of the first folder opens", func() bool {
		w.pointAt(link.Add(image.Pt(8, 0)))
		w.pointAt(link)
		w.Output("xdotool", "keydown", "ctrl", "click", "1", "keyup", "ctrl")
		return strings.HasPrefix(readFile(filepath.Join(w.Home, "edited")), w.Home+"/app/[id]/a b.go:9:")
	})

	w.setClipboard("WORD")
	w.changePage(func() { w.press("ctrl+shift+f") })
	w.press("ctrl+v") // typed letters would each begin a search
	w.awaitColour(matchTint)
	w.press("Escape")
	copies("ctrl+shift+c", "word")
}

//go:build window

package window

import (
	"bytes"
	"image"
	"image/color"
	"strings"
	"time"
)

// shade names a set of colours.
type shade struct {
	name  string
	holds func(color.RGBA) bool
}

var (
	finishedDot = shade{"green", func(c color.RGBA) bool { return int(c.G) > int(c.R)+100 && int(c.G) > int(c.B)+50 }}
	// mark is the colour of markBackground, which only a test's own output has.
	mark = shade{"the mark", func(c color.RGBA) bool { return c == color.RGBA{200, 30, 120, 0xff} }}
)

const (
	markBackground = `\e[48;2;200;30;120m`
	// stillFor is longer than any transition in the page.
	stillFor = 300 * time.Millisecond
)

// awaitColour waits until the window paints a colour, and returns where.
func (w *window) awaitColour(colour shade) image.Rectangle {
	w.t.Helper()
	var found image.Rectangle
	area := w.area()
	w.eventually("the window paints "+colour.name, func() bool {
		found = w.Display.Find(area, colour.holds)
		// The screen is read as it is painted, so one reading may hold only part of the colour.
		return !found.Empty() && found == w.Display.Find(area, colour.holds)
	})
	return found
}

// aroundMark is the marked line and the one above it.
func (w *window) aroundMark() image.Rectangle {
	w.t.Helper()
	area := w.awaitColour(mark)
	area.Min.Y -= area.Dy()
	return area
}

// awaitStill returns a picture of area once that has stopped changing.
func (w *window) awaitStill(area image.Rectangle) *image.RGBA {
	w.t.Helper()
	picture, since := w.Display.Photograph(area), time.Now()
	w.eventually("the picture is still", func() bool {
		if next := w.Display.Photograph(area); !bytes.Equal(next.Pix, picture.Pix) {
			picture, since = next, time.Now()
		}
		return time.Since(since) > stillFor
	})
	return picture
}

// changeLook does something that opens, changes or closes a dialog, and waits until the middle of the window shows it.
func (w *window) changeLook(action func()) {
	w.t.Helper()
	area := w.area()
	w.changeArea(area.Inset(area.Dy()/5), action)
}

func (w *window) changeArea(area image.Rectangle, action func()) {
	w.t.Helper()
	before := w.awaitStill(area)
	action()
	w.eventually("the window looks different", func() bool { return !bytes.Equal(w.Display.Photograph(area).Pix, before.Pix) })
	w.awaitStill(area)
}

// choose runs a command from the palette.
func (w *window) choose(command string) {
	w.t.Helper()
	w.changeLook(func() { w.press("ctrl+shift+p") })
	w.changeLook(func() { w.Output("xdotool", "type", command) })
	w.changeLook(func() { w.press("Return") })
}

// awaitText waits until the page itself holds text, by copying all that its terminal has.
func (w *window) awaitText(text string) {
	w.t.Helper()
	var copied string
	defer func() {
		if w.t.Failed() {
			w.t.Logf("the page last held:\n%s", copied)
		}
	}()
	w.eventually("the page holds "+text, func() bool {
		w.press("ctrl+shift+a", "ctrl+shift+c")
		copied = w.clipboard()
		return strings.Contains(withoutTrailingBlanks(copied), withoutTrailingBlanks(text))
	})
}

func withoutTrailingBlanks(text string) string {
	lines := strings.Split(text, "\n")
	for index, line := range lines {
		lines[index] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

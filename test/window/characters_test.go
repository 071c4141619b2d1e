//go:build window

package window

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
)

// hue matches a colour whose channels are each full or off, however much black a thin line has mixed in.
func hue(name string, red, green, blue uint8) shade {
	matches := func(got, want uint8) bool { return (want == 0 && got == 0) || (want > 0 && got > 100) }
	return shade{name, func(c color.RGBA) bool { return matches(c.R, red) && matches(c.G, green) && matches(c.B, blue) }}
}

// expectUnderlines underlines spaces, so that a colour can come from nothing else.
func (w *window) expectUnderlines(pane agent) {
	w.t.Helper()
	for style, rgb := range map[string][3]uint8{
		"4:2;58": {255, 0, 0}, "4:3;58": {0, 255, 0}, "4:4;58": {0, 0, 255}, "4:5;58": {255, 0, 255}, "21;58": {0, 255, 255},
		"4;58;5;1;59;38": {255, 255, 0},
	} {
		pane.print(fmt.Sprintf("\x1b[48;2;0;0;0;%s;2;%d;%d;%dm        \x1b[m\n", style, rgb[0], rgb[1], rgb[2]))
		w.awaitColour(hue("the underline of SGR "+style, rgb[0], rgb[1], rgb[2]))
	}
	pane.print("\n") // with WebGL, the lower of two lines lies in the next row
}

// expectNerdSymbols draws a filled square from each of the two fonts. A missing glyph's box has far less ink.
func (w *window) expectNerdSymbols(pane agent) {
	w.t.Helper()
	const squares, leastInk = "\uf0c8 \U000f0764", 120 * 0xff
	draw := func(weight string, blue uint8) (ink func() int) {
		pane.print(fmt.Sprintf("\x1b[%s;38;2;255;90;90;48;2;0;90;%dm %s  \x1b[m\n", weight, blue, squares))
		row := w.awaitColour(shade{"a row of symbols", func(c color.RGBA) bool { return c == color.RGBA{0, 90, blue, 0xff} }})
		return func() (red int) {
			for pixel := range slices.Chunk(w.Display.Photograph(row).Pix, 4) {
				red += int(pixel[0])
			}
			return red
		}
	}
	plain, bold := draw("22", 90), draw("1", 91)
	w.eventually("the symbols are drawn", func() bool { return plain() > leastInk })
	w.eventually("bold leaves them as they are", func() bool { return max(bold()-plain(), plain()-bold()) < plain()/50 })
}

// expectClustersInTheirCells holds with any fonts, even none for these characters.
func (w *window) expectClustersInTheirCells(pane agent) {
	w.t.Helper()
	endOf := func(text string, blue uint8) int {
		pane.print(fmt.Sprintf("%s\x1b[48;2;30;200;%dm  \x1b[m\n", text, blue))
		return w.awaitColour(shade{"the end of " + text, func(c color.RGBA) bool { return c == color.RGBA{30, 200, blue, 0xff} }}).Min.X
	}
	clusters := []string{"⚠\ufe0f", "❤\ufe0f", "🪄", "👍🏽", "👩\u200d💻", "🇩🇪", "1\ufe0f\u20e3", "कि", "世"}
	const rounding = 2
	if got, want := endOf(strings.Join(clusters, ""), 1), endOf(strings.Repeat("xx", len(clusters)), 2); max(got-want, want-got) > rounding {
		w.t.Errorf("the clusters end at %d px, and two letters for each at %d", got, want)
	}
}

// expectBoxLinesInTheirRow matters since a line has a bump wherever it reaches into the next.
func (w *window) expectBoxLinesInTheirRow(pane agent) {
	w.t.Helper()
	pane.print("\n\x1b[38;2;128;0;255m┃\x1b[48;2;30;100;2m  \x1b[m\n\n")
	row := w.awaitColour(shade{"the line's row", func(c color.RGBA) bool { return c == color.RGBA{30, 100, 2, 0xff} }})
	line := w.awaitColour(shade{"a violet line", func(c color.RGBA) bool { return int(c.B) > int(c.R)+30 && int(c.R) > int(c.G)+30 }})
	if line.Min.Y < row.Min.Y || line.Max.Y > row.Max.Y {
		w.t.Errorf("the line fills %v, and its row %v", line, row)
	}
}

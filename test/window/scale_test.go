//go:build window

package window

import (
	"fmt"
	"image"
	"image/color"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// hasFineDetail tells text that was drawn for the screen's pixels from text that was enlarged:
// in the first, some stroke goes from the background to full ink within two pixels, at an odd place as well as an even one.
func (w *window) hasFineDetail(area image.Rectangle) bool {
	isInk := func(c color.RGBA) bool { return c.G > 0xf0 }
	var edges [2]bool
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X-1; x++ {
			left, right := w.Display.At(x, y), w.Display.At(x+1, y)
			if left.G < 0x50 && isInk(right) || isInk(left) && right.G < 0x50 {
				edges[x%2] = true
			}
		}
	}
	return edges[0] && edges[1]
}

func TestAtScaleTwo(t *testing.T) {
	for _, gpu := range []string{"off", "on"} {
		t.Run("GPU "+gpu, func(t *testing.T) {
			s := newSession(t)
			s.Setenv("GDK_SCALE", "2")
			s.Setenv("HEED_GPU", gpu)
			w := s.openWindow()
			if area := w.area(); !area.In(w.Display.Bounds()) {
				t.Errorf("the window is at %v, on a screen of %v", area, w.Display.Bounds())
			}

			const word = "listening"
			reader := w.openRawReader(`\e[?1000;1006h\e[38;2;255;255;255m`)
			line := w.awaitColour(mark)
			w.eventually("the text is sharp", func() bool { return w.hasFineDetail(line) })
			// The bundled font is 0.6 as wide as its size, 13, and a cell is rounded to pixels.
			if width := line.Dx() / len(word); width < 15 || width > 16 {
				t.Errorf("a cell is %d pixels wide", width)
			}

			// The last cell is on the screen, and a click on it is reported as that.
			terminal := w.Terminal(w.selected())
			last := line.Min.Add(image.Pt((2*terminal.Cols-1)*line.Dx()/(2*len(word)), (2*terminal.Rows-1)*line.Dy()/2))
			if room := w.area().Max.Sub(last); room.X < 0 || room.Y < 0 || room.X > 4*line.Dy() || room.Y > 2*line.Dy() {
				t.Errorf("the last cell is at %v, in a window at %v", last, w.area())
			}
			w.pointAt(last)
			w.Output("xdotool", "click", "1")
			reader.expect(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", terminal.Cols, terminal.Rows))
			if gpu == "on" {
				return
			}

			// A drop near the bottom right of the upper pane would miss it if its place were doubled.
			lower := w.Open(api.NewTerminal{Beside: terminal.ID, Split: api.DirectionDown})
			w.show(lower)
			w.AwaitText(lower, testkit.Prompt)
			path := filepath.Join(w.Home, "dropped")
			area := w.area()
			w.drop((&url.URL{Scheme: "file", Path: path}).String(), area.Min.Add(image.Pt(area.Dx()*3/4, area.Dy()*2/5)))
			w.eventually("the path reaches the upper pane", func() bool { return strings.Contains(readFile(reader.file), path) })
		})
	}
}

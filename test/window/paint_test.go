//go:build window

package window

import (
	"fmt"
	"image/color"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// With the GPU on, Mesa stands in for one, so WebKit takes the path that most machines take.
func TestLatestOutputIsPainted(t *testing.T) {
	for _, setup := range [][2]string{{"off", "auto"}, {"on", "auto"}, {"off", "webgl"}} {
		gpu, renderer := setup[0], setup[1]
		t.Run("GPU "+gpu+", renderer "+renderer, func(t *testing.T) {
			s := newSession(t, testkit.WithConfig(fmt.Sprintf("renderer = %q", renderer)))
			s.Setenv("HEED_GPU", gpu)
			w := s.openWindow()
			// Nothing else repaints a pane that lacks the keyboard.
			pane := w.openAgent(api.NewTerminal{Beside: w.first, Split: api.DirectionRight})
			w.show(w.first)
			for blue := range uint8(4) {
				pane.print(fmt.Sprintf("\x1b[48;2;200;30;%dm    \x1b[0m\n", blue))
				w.awaitColour(shade{fmt.Sprint("line ", blue), func(c color.RGBA) bool { return c == color.RGBA{200, 30, blue, 0xff} }})
			}
			if renderer == "auto" {
				w.expectUnderlines(pane)
				w.expectNerdSymbols(pane)
				w.expectClustersInTheirCells(pane)
				w.expectBoxLinesInTheirRow(pane)
			}
		})
	}
}

//go:build window

package window

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// A switch paints the screen first, and replaces it once the history has come.
func TestASwitchKeepsTheScreenAndBringsTheHistory(t *testing.T) {
	var history strings.Builder
	for line := range 9000 {
		fmt.Fprintf(&history, "line %d of a long history\n", line)
	}
	for _, renderer := range []string{"auto", "webgl"} {
		t.Run(renderer, func(t *testing.T) {
			w := openShell(t, testkit.WithConfig(fmt.Sprintf("renderer = %q", renderer)))
			tab := w.openAgent(api.NewTerminal{})
			tab.print(history.String() + "\x1b[?1049h\x1b[Hmay I \x1b[48;2;200;30;120m    \x1b[0m")
			w.AwaitText(tab.id, "may I")

			w.show(tab.id)
			w.awaitText("may I") // Select all waits for the history
			w.press("space")     // a key ends the selection, which would hide the colour
			w.awaitColour(mark)

			tab.print("\x1b[?1049l\x1b[48;2;200;30;0m    \x1b[0m")
			w.awaitColour(shade{"the main screen", func(c color.RGBA) bool { return c == color.RGBA{200, 30, 0, 0xff} }})
			w.awaitText(history.String())
		})
	}
}

//go:build window

package window

import (
	"context"
	"image/color"
	"testing"

	"heed/backend/testkit"
)

// WebKit asks fontconfig for fonts, and fontconfig answers every name with some font.
func TestOnlyAFontThatIsNotInstalledIsReported(t *testing.T) {
	problem := shade{"red", func(c color.RGBA) bool { return int(c.R) > int(c.G)+100 && int(c.R) > int(c.B)+100 }}
	w := openShell(t, testkit.WithConfig(`fontFamily = "Fira Cod"`))
	w.awaitColour(problem)
	installed := w.Output("fc-match", "--format", "%{family[0]}", "monospace")
	_, err := w.Client.ChangeSettings(context.Background(), map[string]any{"fontFamily": installed})
	testkit.Must(t, err)
	w.eventually("the notice goes for "+installed, func() bool { return w.Display.Find(w.area(), problem.holds).Empty() })
}

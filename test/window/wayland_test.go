//go:build window

package window

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/desktop"
)

// openUnderWayland returns a window on which none of the methods that use X work.
func openUnderWayland(t *testing.T) *window {
	t.Helper()
	t.Parallel()
	s := &session{desktop.NewWayland(t, withoutCloseHint()), t}
	s.Setenv("HEED_GPU", "off")
	w := &window{session: s, Process: s.Start(desktop.Built("heed-desktop"))}
	t.Cleanup(func() {
		if t.Failed() {
			w.Capture()
			t.Log("the screen is in", w.KeepPicture())
		}
	})
	w.eventually("a terminal is selected", func() bool {
		w.first = w.selected()
		return w.first != ""
	})
	w.awaitKeyboard(w.first)
	w.AwaitText(w.first, testkit.Prompt)
	return w
}

func (w *window) awaitCaptured(colour shade) {
	w.t.Helper()
	w.eventually("the window paints "+colour.name, func() bool {
		screen := w.Capture()
		return !screen.Find(screen.Bounds(), colour.holds).Empty()
	})
}

// tellWindow has the compositor act on the window, which it must know by the id of Heed's desktop entry.
func (w *window) tellWindow(command string) {
	w.t.Helper()
	w.Output("swaymsg", `[app_id="^heed$" pid=`+strconv.Itoa(w.PID)+`]`, command)
}

func (w *window) pressCtrlShift(letter string) {
	w.t.Helper()
	w.Output("wtype", "-M", "ctrl", "-M", "shift", letter)
}

func TestUnderWayland(t *testing.T) {
	w := openUnderWayland(t)

	// Typing and drawing.
	w.Output("wtype", `printf '`+markBackground+`%s\e[0m\n' é$((6 * 7))`, "-k", "Return")
	w.AwaitText(w.first, "é42")
	w.awaitCaptured(mark)

	// The clipboard, both ways.
	w.pressCtrlShift("A")
	w.pressCtrlShift("C")
	w.eventually("the screen is on the clipboard", func() bool { return strings.Contains(w.Peek("wl-paste"), "é42") })
	w.Start("wl-copy", "--foreground", "naïve 한글")
	w.eventually("the clipboard is set", func() bool { return w.Peek("wl-paste") == "naïve 한글" })
	w.pressCtrlShift("V")
	w.AwaitText(w.first, "naïve 한글")

	// A turn that ends while the window lacks the keyboard leaves a mark, which the keyboard's return clears.
	worker := w.openAgent(api.NewTerminal{})
	testkit.Must(t, w.Client.Focus(context.Background(), worker.id))
	w.awaitKeyboard(worker.id)
	w.Output("swaymsg", "focus", "parent")
	w.awaitNoKeyboard(worker.id)
	worker.finishTurn("done")
	worker.expectAttention(api.AttentionFinished)
	w.awaitCaptured(finishedDot)
	w.tellWindow("focus")
	worker.awaitSeen()

	// On another workspace, the window is not being looked at either.
	w.Output("swaymsg", "workspace", "elsewhere")
	w.awaitNoKeyboard(worker.id)
	w.tellWindow("focus")
	w.awaitKeyboard(worker.id)

	w.tellWindow("kill")
	w.awaitEnd()
}

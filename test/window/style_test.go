//go:build window

package window

import (
	"image"
	"image/color"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/testkit"
)

const (
	portalPath     = "/org/freedesktop/portal/desktop"
	portalSettings = "org.freedesktop.portal.Settings"

	noPreference, preferDark uint32 = 0, 1
)

// offerDarkStyle answers as GNOME's and KDE's settings portal does when the user has chosen dark.
func (s *session) offerDarkStyle() *dbus.Conn {
	s.t.Helper()
	bus := s.connectBus()
	read := func(namespace, key string) (dbus.Variant, *dbus.Error) {
		if namespace != "org.freedesktop.appearance" || key != "color-scheme" {
			return dbus.Variant{}, dbus.NewError("org.freedesktop.portal.Error.NotFound", nil)
		}
		return dbus.MakeVariant(dbus.MakeVariant(preferDark)), nil
	}
	testkit.Must(s.t, bus.ExportMethodTable(map[string]any{"Read": read}, portalPath, portalSettings))
	_, err := bus.RequestName("org.freedesktop.portal.Desktop", 0)
	testkit.Must(s.t, err)
	return bus
}

func (w *window) switchStyle(portal *dbus.Conn, scheme uint32) {
	w.t.Helper()
	testkit.Must(w.t, portal.Emit(portalPath, portalSettings+".SettingChanged", "org.freedesktop.appearance", "color-scheme", dbus.MakeVariant(scheme)))
	w.awaitStyle(scheme)
}

func (w *window) awaitStyle(scheme uint32) {
	w.t.Helper()
	w.eventually("the window has the desktop's style", func() bool {
		corner := w.area().Max
		return (w.Display.At(corner.X-40, corner.Y-40).G < 0x80) == (scheme == preferDark)
	})
}

// awaitLegibleBetweenMarks waits until the text between two marked cells stands out from its background.
func (w *window) awaitLegibleBetweenMarks() {
	w.t.Helper()
	w.eventually("reverse video is legible", func() bool {
		line := w.Display.Find(w.area(), mark.holds)
		text := image.Rect(line.Min.X+line.Dx()/4, line.Min.Y+3, line.Max.X-line.Dx()/4, line.Max.Y-3)
		dark := w.Display.Find(text, func(c color.RGBA) bool { return c.G < 0x40 })
		light := w.Display.Find(text, func(c color.RGBA) bool { return c.G > 0xc0 })
		return !line.Empty() && !dark.Empty() && !light.Empty()
	})
}

func TestWindowFollowsTheDesktopsDarkStyle(t *testing.T) {
	s := newSession(t)
	portal := s.offerDarkStyle()
	w := s.openWindow()
	w.AwaitText(w.first, testkit.Prompt)
	w.awaitStyle(preferDark)
	w.enter(`printf '` + markBackground + ` \e[0;1;7m MMMMMMMM \e[0m` + markBackground + ` \e[0m\n'`)
	w.awaitLegibleBetweenMarks()
	w.switchStyle(portal, noPreference)
	w.awaitLegibleBetweenMarks()
	w.switchStyle(portal, preferDark)
	w.awaitText(testkit.Prompt)
}

//go:build window

package window

import (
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
func (d *desktop) offerDarkStyle() {
	d.t.Helper()
	read := func(namespace, key string) (dbus.Variant, *dbus.Error) {
		if namespace != "org.freedesktop.appearance" || key != "color-scheme" {
			return dbus.Variant{}, dbus.NewError("org.freedesktop.portal.Error.NotFound", nil)
		}
		return dbus.MakeVariant(dbus.MakeVariant(preferDark)), nil
	}
	testkit.Must(d.t, d.bus.ExportMethodTable(map[string]any{"Read": read}, portalPath, portalSettings))
	_, err := d.bus.RequestName("org.freedesktop.portal.Desktop", 0)
	testkit.Must(d.t, err)
}

func (w *window) switchStyle(scheme uint32) {
	w.t.Helper()
	testkit.Must(w.t, w.bus.Emit(portalPath, portalSettings+".SettingChanged", "org.freedesktop.appearance", "color-scheme", dbus.MakeVariant(scheme)))
	w.awaitStyle(scheme)
}

func (w *window) awaitStyle(scheme uint32) {
	w.t.Helper()
	w.eventually("the window has the desktop's style", func() bool {
		corner := w.area().Max
		picture := w.photograph(w.area())
		return (picture.RGBAAt(corner.X-40, corner.Y-40).G < 0x80) == (scheme == preferDark)
	})
}

func TestWindowFollowsTheDesktopsDarkStyle(t *testing.T) {
	d := newDesktop(t)
	d.offerDarkStyle()
	w := d.openWindow()
	w.awaitText(testkit.Prompt)
	w.awaitStyle(preferDark)
	w.switchStyle(noPreference)
	w.switchStyle(preferDark)
}

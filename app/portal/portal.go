// Package portal reads the desktop's choice of dark or light from the XDG
// settings portal, which GTK 3 does not follow by itself. It knows no toolkit.
package portal

import (
	"context"

	"github.com/godbus/dbus/v5"

	"heed/backend/sys/sessionbus"
)

const (
	service   = "org.freedesktop.portal.Desktop"
	path      = "/org/freedesktop/portal/desktop"
	settings  = "org.freedesktop.portal.Settings"
	namespace = "org.freedesktop.appearance"
	key       = "color-scheme"

	preferDark uint32 = 1
)

// WatchDarkStyle reports the choice now and at each change, until ctx ends.
func WatchDarkStyle(ctx context.Context, onChange func(dark bool)) error {
	bus, changes, err := sessionbus.Listen(service, settings)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { bus.Close() })()
	var scheme any
	// A portal that is not there yet may still come, and then signals its changes.
	if bus.Object(service, path).Call(settings+".Read", 0, namespace, key).Store(&scheme) == nil {
		onChange(isDark(scheme))
	}
	for change := range changes {
		if len(change.Body) == 3 && change.Body[0] == namespace && change.Body[1] == key {
			onChange(isDark(change.Body[2]))
		}
	}
	return ctx.Err()
}

// isDark unwraps as often as needed: Read wraps its value twice, and the signal once.
func isDark(scheme any) bool {
	if wrapped, ok := scheme.(dbus.Variant); ok {
		return isDark(wrapped.Value())
	}
	return scheme == preferDark
}

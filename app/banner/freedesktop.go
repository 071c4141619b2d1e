package banner

import (
	"heed/backend/api"
	"heed/backend/sys/dbusbanner"
)

// freedesktop is the Service of a Linux desktop. Wails has one too, but it
// reports a dismissed banner as a click, which would steal the focus.
type freedesktop struct{ *dbusbanner.Client }

// NewFreedesktop returns a Service that shows banners through the session bus.
func NewFreedesktop(name, desktopID string, onClick func(terminalID, activationToken string)) Service {
	return freedesktop{dbusbanner.New(dbusbanner.Options{AppName: name, DesktopID: desktopID, OnClick: onClick})}
}

func (f freedesktop) Show(notification api.Notification) error {
	return f.Client.Show(notification.TerminalID, notification.Title, notification.Body)
}

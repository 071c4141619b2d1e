package banner

import (
	"heed/backend/api"
	"heed/backend/sys/appicon"
	"heed/backend/sys/dbusbanner"
)

// freedesktop is the Service of a Linux desktop. Wails has one too, but it
// reports a dismissed banner as a click, which would steal the focus.
type freedesktop struct {
	*dbusbanner.Client

	stateFolder string
}

// NewFreedesktop returns a Service that shows banners through the session bus.
func NewFreedesktop(options dbusbanner.Options, stateFolder string) Service {
	return freedesktop{dbusbanner.New(options), stateFolder}
}

func (f freedesktop) Show(n api.Notification) error {
	return f.Client.Show(n.TerminalID, dbusbanner.Banner{
		Title: n.Title, Body: n.Body, Icon: appicon.Locate(f.stateFolder), Stays: n.Kind == api.AttentionNeedsInput,
	})
}

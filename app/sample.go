package app

import "heed/backend/api"

// SampleBanner shows a test banner as this window shows all others. On macOS, the daemon's own test takes another way.
func (b *Bridge) SampleBanner() error {
	return newBannerService(b.window).Show(api.Notification{TerminalID: "sample", Title: name, Body: "This is a test notification from the window"})
}

package notify

import (
	"context"
	"os"
	"time"

	"heed/backend/api"
	"heed/backend/sys/appicon"
	"heed/backend/sys/dbusbanner"
	"heed/backend/sys/process"
)

const (
	bannerAdvice = "Banners need a desktop session with a notification service: GNOME and KDE have one; elsewhere install and start dunst or mako."
	soundAdvice  = "Chimes need a sound device and one of pw-play (package pipewire-bin), paplay (pulseaudio-utils) or aplay (alsa-utils)."

	// bannerLifetime is short, since each banner keeps a helper running. A request's has no end.
	bannerLifetime = 5 * time.Second
)

// showBanner returns a channel that is closed once the banner has gone, and a way to take it down earlier.
func showBanner(job request) (gone <-chan struct{}, withdraw func(), err error) {
	closed := make(chan struct{})
	options := dbusbanner.Options{
		AppName:   appName,
		DesktopID: desktopID,
		Lifetime:  bannerLifetime,
		OnGone:    func(string) { close(closed) },
	}
	if window, err := process.Beside("heed-desktop"); err == nil && job.TerminalID != "" {
		options.OnClick = func(terminalID, token string) { showInWindow(window, terminalID, token) }
	}
	banners := dbusbanner.New(options)
	err = banners.Show(job.TerminalID, dbusbanner.Banner{
		Title: job.Title, Body: job.Body, Icon: appicon.Locate(job.StateFolder), Stays: job.Kind == api.AttentionNeedsInput,
	})
	return closed, func() { _ = banners.Withdraw(job.TerminalID) }, err
}

// showInWindow starts the window's program, which passes the terminal on to an open window if there is one.
func showInWindow(program, terminalID, activationToken string) {
	window := process.Detached(context.Background(), program, "--show", terminalID)
	window.Env = os.Environ()
	if activationToken != "" {
		window.Env = append(window.Env, "XDG_ACTIVATION_TOKEN="+activationToken, "DESKTOP_STARTUP_ID="+activationToken)
	}
	_ = window.Start() // nobody is left to hear of a failure
}

package notify

import (
	"time"

	"github.com/gen2brain/beeep"

	"heed/backend/api"
	"heed/backend/sys/dbusbanner"
)

const (
	bannerAdvice = "Banners need a desktop session with a notification service: GNOME and KDE have one; elsewhere install and start dunst or mako."
	soundAdvice  = "Chimes need a sound device and one of pw-play (package pipewire-bin), paplay (pulseaudio-utils) or aplay (alsa-utils)."

	// bannerLifetime is short, since each banner keeps a helper running.
	bannerLifetime = 5 * time.Second
)

// note is a pitch in hertz, held for some milliseconds.
type note struct {
	pitch  float64
	length int
}

// The chimes differ in shape as well as pitch: one rises, one knocks twice, one falls.
func melody(kind api.Attention) []note {
	const d4, g4, c5, g5, a5 = 293.66, 392.00, 523.25, 783.99, 880.00
	switch kind {
	case api.AttentionNeedsInput:
		return []note{{a5, 80}, {a5, 80}}
	case api.AttentionFailed:
		return []note{{g4, 140}, {d4, 260}}
	default:
		return []note{{c5, 90}, {g5, 180}}
	}
}

func playChime(kind api.Attention) error {
	for _, n := range melody(kind) {
		if err := beeep.Beep(n.pitch, n.length); err != nil {
			return err
		}
	}
	return nil
}

// showBanner returns a channel that is closed once the banner has gone, and a way to take it down earlier.
func showBanner(title, body string) (gone <-chan struct{}, withdraw func(), err error) {
	const key = "the only one"
	closed := make(chan struct{})
	banners := dbusbanner.New(dbusbanner.Options{
		AppName:   appName,
		DesktopID: desktopID,
		Lifetime:  bannerLifetime,
		OnGone:    func(string) { close(closed) },
	})
	return closed, func() { _ = banners.Withdraw(key) }, banners.Show(key, title, body)
}

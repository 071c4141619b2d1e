package notify

import (
	"os/exec"

	"github.com/gen2brain/beeep"

	"heed/backend/api"
)

const (
	bannerAdvice = "Allow notifications for Heed in System Settings, under Notifications."
	soundAdvice  = "Choose an output device in System Settings, under Sound."
)

// BannerBody makes plain text safe as a banner's body, which on macOS it already is.
func BannerBody(text string) string { return text }

// playChime prefers the system's sounds, since beeep has only one here.
func playChime(kind api.Attention) error {
	sound := "Glass"
	switch kind {
	case api.AttentionNeedsInput:
		sound = "Ping"
	case api.AttentionFailed:
		sound = "Basso"
	default:
	}
	if exec.Command("/usr/bin/afplay", "/System/Library/Sounds/"+sound+".aiff").Run() == nil {
		return nil
	}
	return beeep.Beep(beeep.DefaultFreq, beeep.DefaultDuration)
}

// showBanner cannot withdraw: beeep keeps no handle on a banner here.
func showBanner(title, body string) (hold func(dismissed <-chan struct{}), err error) {
	return func(<-chan struct{}) {}, beeep.Notify(title, body, iconName)
}

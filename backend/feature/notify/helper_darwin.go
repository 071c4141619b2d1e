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

// showBanner counts the banner as gone at once, since beeep keeps no handle by which to withdraw it.
func showBanner(job request) (gone <-chan struct{}, withdraw func(), err error) {
	beeep.AppName = appName
	closed := make(chan struct{})
	close(closed)
	return closed, func() {}, beeep.Notify(job.Title, job.Body, desktopID)
}

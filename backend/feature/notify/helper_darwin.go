package notify

import (
	"os/exec"

	"github.com/gen2brain/beeep"

	"heed/backend/api"
	"heed/backend/sys/macos"
)

const (
	bannerAdvice = "With no window open, banners come in the name of Script Editor or Terminal. Allow those in System Settings, under Notifications."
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

// showBanner counts the banner as gone at once, since neither way keeps a handle by which to withdraw it.
func showBanner(job request) (gone <-chan struct{}, withdraw func(), err error) {
	closed := make(chan struct{})
	close(closed)
	if macos.HelperSender(macos.OwnProgram()) == macos.Script {
		return closed, func() {}, macos.ShowByScript(job.Title, job.Body)
	}
	beeep.AppName = appName
	return closed, func() {}, beeep.Notify(job.Title, job.Body, desktopID)
}

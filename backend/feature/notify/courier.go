package notify

import (
	"encoding/json"
	"fmt"
	"io"
	"syscall"

	"github.com/gen2brain/beeep"

	"heed/backend/api"
	"heed/backend/sys/text"
)

// iconName is the icon that `make install` adds to the desktop's theme.
const iconName = "heed"

// errand is a courier's one job: a chime, or else a banner.
type errand struct {
	Chime api.Attention `json:"chime,omitempty"`
	Title string        `json:"title,omitempty"`
	Body  string        `json:"body,omitempty"`
}

// Helper is the whole of a short-lived process that delivers one banner or
// chime. beeep takes the session from its process's environment, which in the
// daemon goes stale at logout, and offers no way out of a call that hangs.
//
// It reads an errand, and answers with one line: empty, or the cause of a failure.
// It then stays for as long as the banner does, and withdraws it when input ends.
func Helper(input io.Reader, output io.Writer) {
	beeep.AppName = "Heed"
	var task errand
	if err := json.NewDecoder(input).Decode(&task); err != nil {
		answer(output, err)
		return
	}
	dismissed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, input)
		close(dismissed)
		if task.Chime != "" && syscall.Getpgrp() == syscall.Getpid() {
			_ = syscall.Kill(0, syscall.SIGKILL) // A player that hangs must not outlive the daemon.
		}
	}()
	if task.Chime != "" {
		answer(output, playChime(task.Chime))
		return
	}
	hold, err := showBanner(task.Title, BannerBody(task.Body))
	if answer(output, err); err == nil {
		hold(dismissed)
	}
}

func answer(output io.Writer, err error) {
	cause := ""
	if err != nil {
		cause = text.Line(err.Error(), maxDetail)
	}
	_, _ = fmt.Fprintln(output, cause)
}

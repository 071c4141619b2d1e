package notify

import (
	"encoding/json"
	"fmt"
	"io"
	"syscall"

	"heed/backend/api"
	"heed/backend/sys/text"
)

const (
	appName = "Heed"
	// desktopID names the desktop entry and the icon that `make install` adds.
	desktopID = "heed"
)

// request is a helper's one job: a chime, or else a banner. A daemon that is still running after
// an update sends it to the new program, so no field may be removed or change its meaning.
type request struct {
	Chime api.Attention `json:"chime,omitempty"`
	Title string        `json:"title,omitempty"`
	Body  string        `json:"body,omitempty"`
}

// Helper is the whole of `heed courier`, a short-lived process that delivers one banner or chime.
// The daemon does not do that itself: the desktop session in its environment
// goes stale at logout, and a process can be killed when a sound player or a service hangs.
//
// It reads a request, and answers with one line: empty, or the cause of a failure.
// It then stays for as long as the banner does, and withdraws it when input ends.
func Helper(input io.Reader, output io.Writer) {
	var job request
	if err := json.NewDecoder(input).Decode(&job); err != nil {
		answer(output, err)
		return
	}
	if job.Chime != "" {
		go dieAtEnd(input)
		answer(output, playChime(job.Chime))
		return
	}
	gone, withdraw, err := showBanner(job.Title, job.Body)
	answer(output, err)
	if err != nil {
		return
	}
	select {
	case <-gone:
	case <-endOf(input):
		withdraw()
	}
}

func endOf(input io.Reader) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, input)
		close(ended)
	}()
	return ended
}

// dieAtEnd keeps a sound player that hangs from outliving the daemon.
func dieAtEnd(input io.Reader) {
	<-endOf(input)
	if syscall.Getpgrp() == syscall.Getpid() { // or the group has others in it than the player
		_ = syscall.Kill(0, syscall.SIGKILL)
	}
}

func answer(output io.Writer, err error) {
	cause := ""
	if err != nil {
		cause = text.Line(err.Error(), maxDetail)
	}
	_, _ = fmt.Fprintln(output, cause)
}

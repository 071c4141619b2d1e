package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/sys/text"
)

const (
	appName = "Heed"
	// desktopID names the desktop entry and the icon that `make install` adds.
	desktopID = "heed"
	// dismissal follows a request, and asks the helper to withdraw its banner or silence its player.
	dismissal = "{}"
)

// request is a helper's one job: a chime, or else a banner. A daemon that is still running after
// an update sends it to the new program, so no field may be removed or change its meaning.
type request struct {
	Chime api.Attention `json:"chime,omitempty"`
	Title string        `json:"title,omitempty"`
	Body  string        `json:"body,omitempty"`
	// Kind and TerminalID are the banner's. A click shows that terminal.
	Kind       api.Attention `json:"kind,omitempty"`
	TerminalID string        `json:"terminalId,omitempty"`
	// StateFolder is where the icon's file is kept.
	StateFolder string `json:"stateFolder,omitempty"`
	// HolderPID lets the helper outlive the daemon: it ends with that process, and not with its input.
	HolderPID int `json:"holderPid,omitempty"`
}

// Helper is the whole of `heed courier`, a process that delivers one banner or chime.
// The daemon does not do that itself: the desktop session in its environment
// goes stale at logout, and a process can be killed when a sound player or a service hangs.
//
// It reads a request, and answers with one line: empty, or the cause of a failure.
// It then stays for as long as the banner does, and withdraws it on a dismissal, on SIGTERM from a later daemon, or when Heed has ended.
func Helper(input io.Reader, output io.Writer) {
	var job request
	decoder := json.NewDecoder(input)
	if err := decoder.Decode(&job); err != nil {
		answer(output, err)
		return
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the daemon may be gone before the answer
	unwanted, end := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	if job.HolderPID != 0 {
		process.OnExit(job.HolderPID, end)
	}
	go func() {
		if isDismissed := decoder.More(); isDismissed || job.HolderPID == 0 {
			end()
		}
	}()
	if job.Chime != "" {
		context.AfterFunc(unwanted, dieWithPlayer)
		answer(output, playChime(job.Chime))
		return
	}
	gone, withdraw, err := showBanner(job)
	answer(output, err)
	if err != nil {
		return
	}
	select {
	case <-gone:
	case <-unwanted.Done():
		withdraw()
	}
}

// dieWithPlayer keeps a sound player that hangs from outliving Heed.
func dieWithPlayer() {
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

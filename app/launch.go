package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"heed/app/siblings"
	"heed/backend/api/client"
)

// Launch is what the window's program was started for. With nothing set, that is any window.
type Launch struct {
	// NewWindow asks for a further one.
	NewWindow bool
	// TerminalID is a terminal to show.
	TerminalID string
}

// claim returns errRaisedOther after passing the launch to a window that is open already.
func (l Launch) claim(daemon *client.Client) (*instance, error) {
	if l.NewWindow {
		return claimFreeInstance(daemon.Socket())
	}
	group := siblings.Group{DaemonSocket: daemon.Socket()}
	if chosen := siblings.Choose(group.Others(), l.TerminalID); chosen != 0 {
		if _, answered := group.Tell(chosen, siblings.Request{Verb: siblings.Show, TerminalID: l.TerminalID, Token: activationToken()}); answered {
			return nil, errRaisedOther
		}
	}
	first, err := claimInstance(daemon.Socket(), activationToken())
	if errors.Is(err, errRaisedOther) && l.TerminalID != "" {
		// That window is just opening, or is from before an update.
		ctx, cancel := context.WithTimeout(context.Background(), answerPatience)
		defer cancel()
		_ = daemon.Focus(ctx, l.TerminalID)
	}
	return first, err
}

// A launcher sets these to let one new window take the focus, under Wayland and under X11.
const (
	waylandToken = "XDG_ACTIVATION_TOKEN"
	x11Token     = "DESKTOP_STARTUP_ID"
)

func activationToken() string {
	return cmp.Or(os.Getenv(waylandToken), os.Getenv(x11Token))
}

// launchEnvironment is the environment without what the launcher meant for this window alone.
func launchEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == waylandToken || name == x11Token || strings.HasPrefix(name, "GIO_LAUNCHED_")
	})
}

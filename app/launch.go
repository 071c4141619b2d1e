package app

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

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

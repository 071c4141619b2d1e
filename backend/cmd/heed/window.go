package main

import (
	"context"
	"errors"
	"os"
	"runtime"

	"heed/backend/sys/process"
)

const desktopProgram = "heed-desktop"

// openWindow starts the window's program, which raises the window that was used last unless a new one is wanted.
func openWindow(isNew bool) error {
	if viewer != nil {
		return usagef("--host needs a command, and opens no window on a host")
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display for the window; here, use `heed ls` and `heed attach ID`")
	}
	path, err := process.Beside(desktopProgram)
	if err != nil {
		return err
	}
	window := process.Detached(context.Background(), path)
	if isNew {
		window.Args = append(window.Args, "--new-window")
	}
	return window.Start()
}

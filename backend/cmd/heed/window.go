package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"heed/backend/sys/process"
)

const desktopProgram = "heed-desktop"

// openWindow starts the window's program, which raises the open window if there is one.
func openWindow() error {
	if viewer != nil {
		return usagef("--host needs a command, and opens no window on a host")
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display for the window; here, use `heed ls` and `heed attach ID`")
	}
	self, err := ownPath()
	if err != nil {
		return err
	}
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), desktopProgram))
	if err != nil {
		if path, err = exec.LookPath(desktopProgram); err != nil {
			return fmt.Errorf("%s is neither in %s nor on PATH", desktopProgram, filepath.Dir(self))
		}
	}
	window := process.Detached(context.Background(), path)
	return window.Start()
}

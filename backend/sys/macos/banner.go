package macos

import (
	"fmt"
	"os/exec"
	"strings"
)

// Sender is a way to put up a banner.
type Sender int

const (
	// NotificationCenter shows Heed's own banners, which can be clicked and withdrawn. It serves only an open bundle.
	NotificationCenter Sender = iota
	// OldCenter is the older interface, which beeep uses in Terminal's name.
	OldCenter
	// Script is AppleScript, whose banners bear Script Editor's name.
	Script
)

// WindowSender is the way for a window that runs as program.
func WindowSender(program string) Sender {
	if Bundle(program) == "" {
		return Script
	}
	return NotificationCenter
}

// HelperSender is the way for a program with no window. In the bundle, beeep would
// use the window's id, and macOS refuses the old interface to an id that has used the new.
func HelperSender(program string) Sender {
	if InBundle(program) != "" {
		return Script
	}
	return OldCenter
}

// scriptArguments keeps a banner's text out of the script, so none of it can run.
func scriptArguments(title, body string) []string {
	return []string{
		"-e", "on run argv",
		"-e", "display notification (item 2 of argv) with title (item 1 of argv)",
		"-e", "end run",
		"--", title, body,
	}
}

// ShowByScript puts up a silent banner, which cannot be clicked or withdrawn.
func ShowByScript(title, body string) error {
	if said, err := exec.Command("/usr/bin/osascript", scriptArguments(title, body)...).CombinedOutput(); err != nil {
		return fmt.Errorf("osascript failed (%w): %s", err, strings.TrimSpace(string(said)))
	}
	return nil
}

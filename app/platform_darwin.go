package app

import (
	"encoding/hex"
	"os/exec"
	"strings"
	"unicode"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/backend/sys/version"
)

const linkOpener = "open"

func prepareForPlatform(settings *options.App, w *window) error {
	settings.Menu = newMenu(func(command string) { runtime.EventsEmit(w.toolkit(), eventCommand, command) })
	settings.Mac = &mac.Options{
		About:                        &mac.AboutInfo{Title: name, Message: "Version " + version.Version, Icon: icon},
		DisableEscapeExitsFullscreen: true, // Escape belongs to the terminal
	}
	// With no navigation guard here, a dropped file must not reach the web view.
	settings.DragAndDrop.DisableWebViewDrop = true
	return nil
}

func drawsWithGPU() bool { return true }

func startForPlatform(*window) {}

// awaitKeyRelease need not wait, since macOS tells the page which presses are repeats.
func awaitKeyRelease() {}

// clipboardPicture asks AppleScript, which converts any picture, and prints «data PNGf89504E47…». It fails if there is none.
func clipboardPicture() []byte {
	said, _ := exec.Command("/usr/bin/osascript", "-e", "the clipboard as «class PNGf»").Output()
	_, digits, _ := strings.Cut(string(said), "PNGf")
	png, _ := hex.DecodeString(strings.TrimRightFunc(digits, func(r rune) bool { return !unicode.Is(unicode.ASCII_Hex_Digit, r) }))
	return png
}

func (w *window) raise(string) {
	runtime.WindowUnminimise(w.toolkit())
	runtime.WindowShow(w.toolkit())
}

package app

import (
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

func (w *window) raise(string) {
	runtime.WindowUnminimise(w.toolkit())
	runtime.WindowShow(w.toolkit())
}

// Package app is Heed's window: the Wails shell around the page, with its menu,
// banners and dialogs. It owns no terminal, so its crash ends no program, and it
// decides nothing about status or notifications: the daemon does.
package app

import (
	"errors"
	"io/fs"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"

	"heed/backend/api/client"
	"heed/backend/sys/appicon"
	"heed/backend/sys/store"
)

var icon = appicon.PNG

const (
	name = "Heed"

	// maxSide is X11's limit. Without one, Wails keeps the window within the monitor on which it opened.
	maxSide = 32767
)

// Run shows page in a window until that closes. If an open window serves the launch, it returns at once.
func Run(page fs.FS, launch Launch) error {
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return err
	}
	if err := paths.Create(); err != nil {
		return err
	}
	daemon, err := client.Default()
	if err != nil {
		return err
	}
	only, err := launch.claim(daemon)
	if errors.Is(err, errRaisedOther) {
		return nil
	}
	if err != nil {
		return err
	}
	defer only.release()

	w := newWindow(daemon, only, paths.State)
	if err := w.join(launch); err != nil {
		return err
	}
	settings := w.options(page)
	if err := prepareForPlatform(settings, w); err != nil {
		return err
	}
	w.daemon.startEarly(w.lifetime)
	return wails.Run(settings)
}

func (w *window) options(page fs.FS) *options.App {
	size := w.sizes.recall()
	settings := &options.App{
		Title:            name,
		Width:            size.Width,
		Height:           size.Height,
		MinWidth:         minWidth,
		MinHeight:        minHeight,
		MaxWidth:         maxSide,
		MaxHeight:        maxSide,
		BackgroundColour: options.NewRGB(0x15, 0x16, 0x1b), // the dark theme's, until the page paints
		AssetServer:      &assetserver.Options{Assets: page},
		DragAndDrop:      &options.DragAndDrop{EnableFileDrop: true},
		Bind:             []any{&Bridge{w}},
		OnStartup:        w.started,
		OnBeforeClose:    w.holdClose,
		OnShutdown:       w.closed,
	}
	if size.Maximised {
		settings.WindowStartState = options.Maximised
	}
	return settings
}

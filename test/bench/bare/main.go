//go:build bench && production

// Command bare shows a folder's page in a Wails window with nothing else: the floor for Heed's own.
package main

import (
	"log"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

func main() {
	// The size and the GPU policy are those of Heed's window on the benchmark's desktop.
	err := wails.Run(&options.App{
		Width:       1280,
		Height:      780,
		AssetServer: &assetserver.Options{Assets: os.DirFS(os.Args[1])},
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}

//go:build production || dev || bindings

// Heed-desktop is Heed's window. It embeds the built page, so it exists only
// under Wails' build tags: the rest of the module builds without the page.
package main

import (
	"embed"
	"fmt"
	"os"

	"heed/app"
	"heed/backend/sys/version"
)

//go:embed all:frontend/dist
var page embed.FS

const usage = `heed-desktop opens Heed's window, or raises the one that was used last.
  --new-window   open a further window
  --show ID      show the terminal with this id
  --version      print the version
For the command line, see: heed --help`

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		run(app.Launch{})
	case len(args) == 1 && args[0] == app.NewWindowFlag:
		run(app.Launch{NewWindow: true})
	case len(args) == 2 && args[0] == "--show":
		run(app.Launch{TerminalID: args[1]})
	case args[0] == "--version":
		fmt.Println("heed-desktop", version.Version)
	case args[0] == "--help", args[0] == "-h":
		fmt.Println(usage)
	default:
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
}

func run(launch app.Launch) {
	if err := app.Run(page, launch); err != nil {
		fmt.Fprintln(os.Stderr, "heed-desktop:", err)
		os.Exit(1)
	}
}

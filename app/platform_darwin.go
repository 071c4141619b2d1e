package app

import (
	"encoding/hex"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"unicode"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/app/cocoa"
	"heed/backend/sys/macos"
	"heed/backend/sys/version"
)

const linkOpener = "open"

// Started through the link that `make install` makes, the window starts again as the bundle's, before it has claimed anything.
func init() {
	if program := macos.Relaunch(macos.OwnProgram()); program != "" {
		err := syscall.Exec(program, append([]string{program}, os.Args[1:]...), os.Environ())
		log.Printf("cannot start again as %s, so banners cannot be clicked: %v", program, err)
	}
}

func prepareForPlatform(settings *options.App, w *window) error {
	settings.Menu = newMenu(func(command string) { runtime.EventsEmit(w.toolkit(), eventCommand, command) })
	settings.Mac = &mac.Options{
		About:                        &mac.AboutInfo{Title: name, Message: "Version " + version.Version, Icon: icon},
		DisableEscapeExitsFullscreen: true, // Escape belongs to the terminal
	}
	// With no navigation guard here, a dropped file must not reach the web view.
	settings.DragAndDrop.DisableWebViewDrop = true
	cocoa.RepeatHeldKeys()
	cocoa.AnswerQuit(w.mayEndAtOnce)
	return nil
}

// mayEndAtOnce lets a logout go on, unless there are drafts to ask about. Any other request closes as the title bar does.
func (w *window) mayEndAtOnce(isLogout bool) bool {
	if isLogout && !w.hasDrafts.Load() {
		return true
	}
	go func() { runtime.Quit(w.toolkit()) }()
	return false
}

func drawsWithGPU() bool { return true }

func startForPlatform(w *window) { listenForClicks(w) }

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

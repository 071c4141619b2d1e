//go:build production || dev

package gtk

/*
#cgo pkg-config: gtk+-3.0 webkit2gtk-4.1 x11
#include "gtk_linux.h"
*/
import "C"

import (
	"errors"
	"os"
)

// Prepare names the program and opens the display, which Wails would do with a panic on failure.
// Call it on the main thread, before Wails runs.
func Prepare(desktopID, name string) error {
	if C.heed_prepare(C.CString(desktopID), C.CString(name)) == 0 {
		return errors.New("cannot open a display: neither WAYLAND_DISPLAY nor DISPLAY leads to one. The heed command works without")
	}
	if C.heed_is_on_wayland() {
		// Unless XDG_SESSION_TYPE says Wayland, Wails would now ask for X11, and the page's process would find no display.
		return os.Setenv("GDK_BACKEND", "wayland")
	}
	return nil
}

// Fit shrinks a window's size to what the monitors have room for. Call it after Prepare, before Wails runs.
func Fit(width, height int) (int, int) {
	var roomWidth, roomHeight C.int
	C.heed_largest_work_area(&roomWidth, &roomHeight)
	if roomWidth == 0 { // no monitor is connected
		return width, height
	}
	return min(width, int(roomWidth)), min(height, int(roomHeight))
}

// GuardPage keeps the web view on its page, and loads that again if the web process dies.
func GuardPage() {
	C.heed_guard_page()
}

// Raise brings the window to the front. token is the desktop's permission for that, or empty.
func Raise(token string) {
	C.heed_raise(C.CString(token))
}

// AwaitKeyRelease returns once the keys that are down now have been let go, or after a few seconds.
func AwaitKeyRelease() {
	C.heed_await_key_release()
}

// ClipboardPicture returns the clipboard's picture as a PNG file, or nothing if it holds none.
func ClipboardPicture() []byte {
	var size C.size_t
	png := C.heed_clipboard_picture(&size)
	defer C.free(png)
	return C.GoBytes(png, C.int(size))
}

// PreferDark turns the title bar and the page's prefers-color-scheme dark, or leaves them to the GTK theme.
func PreferDark(dark bool) {
	C.heed_prefer_dark(C.bool(dark))
}

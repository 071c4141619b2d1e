// Package gtk does what Wails has no call for on Linux, on the window that Wails made.
// It knows GTK and WebKitGTK, and nothing of Heed.
package gtk

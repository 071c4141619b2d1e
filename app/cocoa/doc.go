// Package cocoa does on macOS the few things that Wails does not. It sends Objective-C messages
// through purego, so that `go vet` covers it on any system. That checks no selector's name, and
// none of this has run on a Mac. Wails links the frameworks whose classes it uses.
package cocoa

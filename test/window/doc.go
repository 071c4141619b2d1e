// Package window tests the real heed-desktop, as built in build/bin, on a desktop
// of its own, with dunst and an input method. It knows the page only as a
// user does, by keys, pixels and the clipboard. Run it with `make test-window`.
package window

//go:build !production && !dev

package gtk

// Without its build tags Wails opens no window and links no toolkit. These let vet and tests do the same.

// Prepare has no display to open.
func Prepare(_, _ string) error { return nil }

// Fit has no monitor to measure.
func Fit(width, height int) (int, int) { return width, height }

// GuardPage has no page to guard.
func GuardPage() {}

// Raise has no window to raise.
func Raise(string) {}

// AwaitKeyRelease has no keyboard to wait for.
func AwaitKeyRelease() {}

// ClipboardPicture has no clipboard to read.
func ClipboardPicture() []byte { return nil }

// PreferDark has no window to darken.
func PreferDark(bool) {}

// WritePrimary does nothing.
func WritePrimary(string) {}

// ReadPrimary returns nothing.
func ReadPrimary() string { return "" }

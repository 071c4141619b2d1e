package app

import (
	"encoding/base64"
	"fmt"
	goruntime "runtime"
	"strings"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/app/siblings"
	"heed/backend/api"
	"heed/backend/sys/version"
)

// Bridge is all that the page can ask of the window, as window.go.app.Bridge.
// Calls may run out of order, so keys and terminal bytes never come this way.
type Bridge struct {
	window *window
}

// Info describes the window.
type Info struct {
	Version  string `json:"version"`
	Platform string `json:"platform"`
	// GPU says whether WebGL is fast here. WebKit does not tell a page that it only emulates it.
	GPU bool `json:"gpu"`
	// OpensAt is the terminal to begin with, if the daemon's selection is not to count.
	OpensAt string `json:"opensAt"`
}

// Info describes this window.
func (b *Bridge) Info() Info {
	return Info{Version: version.Version, Platform: goruntime.GOOS, GPU: drawsWithGPU(), OpensAt: b.window.place.takeOpening()}
}

// Connect gives a daemon that has no terminal its first shell, and tells the page how to reach it.
// If none runs it starts the window's first daemon, but a later one only with startsAnother.
func (b *Bridge) Connect(startsAnother bool) (api.PageAccess, error) {
	return b.window.daemon.connect(b.window.lifetime, startsAnother)
}

// IsStopped says whether a daemon ran and has stopped, as opposed to one that would not start or does not answer.
func (b *Bridge) IsStopped() bool {
	return b.window.daemon.isStopped(b.window.lifetime)
}

// AwaitDaemon returns once a daemon runs, and starts none.
func (b *Bridge) AwaitDaemon() error {
	return b.window.daemon.await(b.window.lifetime)
}

// StartFailure gives the holder's account of why no daemon can start, or nothing if that is not how things stand.
func (b *Bridge) StartFailure() string {
	return b.window.daemon.startFailure(b.window.lifetime)
}

// RestartDaemon replaces the daemon with the installed version, and every program runs on.
// Only a daemon with no holder takes its programs with it: its agents are then resumed, and the page must Connect again.
func (b *Bridge) RestartDaemon() error {
	return b.window.daemon.restart()
}

// InstalledVersion is the version that a restart would run, or nothing if that program does not answer.
func (b *Bridge) InstalledVersion() string {
	said, _ := b.window.daemon.runCLI("--version")
	return strings.TrimPrefix(said, "heed version ")
}

// OpenURL opens a web or mail address outside the window.
func (b *Bridge) OpenURL(address string) error {
	return openLink(address, b.window.environ)
}

// PickFolder asks for a folder, and returns nothing if the user cancels. The page takes no keys until it returns.
func (b *Bridge) PickFolder() (string, error) {
	defer awaitKeyRelease()
	return runtime.OpenDirectoryDialog(b.window.toolkit(), runtime.OpenDialogOptions{Title: "Choose a folder", CanCreateDirectories: true})
}

// PickTheme is PickFolder for a theme file. Those are often below ~/.config.
func (b *Bridge) PickTheme() (string, error) {
	defer awaitKeyRelease()
	return runtime.OpenFileDialog(b.window.toolkit(), runtime.OpenDialogOptions{Title: "Choose a Ghostty theme or config", ShowHiddenFiles: true})
}

// ReadPrimary returns the text of the primary selection, which the middle button pastes.
func (b *Bridge) ReadPrimary() string { return b.window.readPrimary() }

// WritePrimary makes text the primary selection, and leaves the clipboard alone.
func (b *Bridge) WritePrimary(text string) { b.window.writePrimary(text) }

// ReadClipboard returns the clipboard's text.
func (b *Bridge) ReadClipboard() (string, error) {
	return runtime.ClipboardGetText(b.window.toolkit())
}

// ReadClipboardPicture returns the clipboard's picture as a PNG file in base64, or nothing if it holds none.
func (b *Bridge) ReadClipboardPicture() (string, error) {
	<-b.window.ready
	png := clipboardPicture()
	if len(png) > api.MaxUpload {
		return "", fmt.Errorf("nothing was pasted: the picture is over the limit of %d MiB", api.MaxUpload>>20)
	}
	return base64.StdEncoding.EncodeToString(png), nil
}

// WriteClipboard puts text on the clipboard.
func (b *Bridge) WriteClipboard(text string) error {
	return runtime.ClipboardSetText(b.window.toolkit(), text)
}

// SetTitle sets the window's title.
func (b *Bridge) SetTitle(text string) {
	runtime.WindowSetTitle(b.window.toolkit(), text)
}

// SetHasDrafts says whether the page holds messages that were begun and not sent, and so has a question before the window closes.
func (b *Bridge) SetHasDrafts(hasDrafts bool) {
	b.window.hasDrafts.Store(hasDrafts)
	if hasDrafts {
		b.window.closing.Store(false) // an earlier question did not name this draft
	}
}

// Raise brings the window to the front. activationToken is the desktop's permission for that, or empty.
func (b *Bridge) Raise(activationToken string) {
	b.window.pageRaises.note(time.Now())
	b.window.raise(activationToken)
}

// Close closes the window, and leaves every terminal running.
func (b *Bridge) Close() {
	b.window.close()
}

// QuitAndStop ends every terminal and the daemon, then closes every window.
func (b *Bridge) QuitAndStop() error {
	if err := b.window.daemon.stop(b.window.lifetime); err != nil {
		return err
	}
	b.window.group.TellOthers(siblings.Request{Verb: siblings.Close})
	b.window.close()
	return nil
}

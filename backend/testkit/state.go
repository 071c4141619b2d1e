package testkit

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
)

// StatePath names a file in the daemon's state folder.
func (d *Daemon) StatePath(parts ...string) string {
	return filepath.Join(append([]string{d.Paths().State}, parts...)...)
}

// AwaitStored waits until a file holds text. It unpacks saved scrollback.
func AwaitStored(t testing.TB, path, text string) {
	t.Helper()
	Eventually(t, path+" holds "+text, func() bool {
		data, _ := os.ReadFile(path)
		_, afterHeader, _ := bytes.Cut(data, []byte("\n"))
		if scrollback, err := gzip.NewReader(bytes.NewReader(afterHeader)); err == nil {
			data, _ = io.ReadAll(scrollback)
		}
		return strings.Contains(string(data), text)
	})
}

// AwaitFile waits until a file exists, or until it does not.
func AwaitFile(t testing.TB, path string, exists bool) {
	t.Helper()
	Eventually(t, fmt.Sprintf("%s exists: %v", path, exists), func() bool {
		_, err := os.Stat(path)
		return (err == nil) == exists
	})
}

// AwaitProblem waits until the daemon reports a problem that mentions text.
func (d *Daemon) AwaitProblem(text string) {
	d.t.Helper()
	Eventually(d.t, "a problem mentions "+text, func() bool {
		problems, err := d.Client.Problems(d.t.Context())
		return err == nil && strings.Contains(fmt.Sprint(problems), text)
	})
}

// AwaitClosed waits for the event that a terminal has closed.
func (r *Recorder) AwaitClosed(id string) {
	r.Await(api.EventClosed, func(event api.Event) bool { return event.TerminalID == id })
}

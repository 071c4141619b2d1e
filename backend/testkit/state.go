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
		return strings.Contains(string(data)+unzipAll(data), text)
	})
}

// unzipAll returns the content of each gzip stream in data, as scrollback has one for each save.
func unzipAll(data []byte) string {
	var content strings.Builder
	for i := range data {
		if !bytes.HasPrefix(data[i:], []byte("\x1f\x8b")) {
			continue
		}
		if stream, err := gzip.NewReader(bytes.NewReader(data[i:])); err == nil {
			stream.Multistream(false)
			unzipped, _ := io.ReadAll(stream)
			content.Write(unzipped)
		}
	}
	return content.String()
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

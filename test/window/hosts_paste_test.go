//go:build window

package window

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

func (s *session) setClipboardPicture(format string, picture []byte) {
	s.t.Helper()
	owner := s.Program(context.Background(), "xclip", "-selection", "clipboard", "-quiet", "-target", format)
	owner.Stdin = bytes.NewReader(picture)
	s.StartProgram(owner)
	s.eventually("the clipboard has the picture", func() bool {
		return strings.Contains(s.Peek("xclip", "-selection", "clipboard", "-out", "-target", "TARGETS"), format)
	})
}

func TestAPastedPictureIsCopiedToTheHostAndItsPathIsTyped(t *testing.T) {
	w := openShell(t, sshtest.Client(t))
	host := sshtest.Start(t)
	host.Introduce(w.Daemon, "box")
	if _, complaint, code := w.Run("host", "add", "box", "--yes"); code != 0 {
		t.Fatal(complaint)
	}
	keys := filepath.Join(host.Far.Home, "keys")
	script := `stty raw -echo; printf "` + markBackground + `listening\e[0m"; exec cat >"$1"`
	id := host.Far.Open(api.NewTerminal{Command: []string{"bash", "-c", script, "bash", keys}})
	// The window hears this only once it follows the new host.
	w.eventually("the host's terminal is shown", func() bool {
		return w.Client.OnHost("box").Focus(t.Context(), id) == nil && !w.Display.Find(w.area(), mark.holds).Empty()
	})
	w.awaitFarKeyboard(host.Far, id)
	paste := func() (typed string) {
		before := readFile(keys)
		w.press("ctrl+shift+v")
		w.eventually("something is typed", func() bool {
			typed = strings.TrimPrefix(readFile(keys), before)
			return strings.HasSuffix(typed, " ")
		})
		return strings.TrimSpace(typed)
	}

	picture := image.NewRGBA(image.Rect(0, 0, 30, 20))
	picture.Set(1, 1, color.White)
	var asPNG, asJPEG bytes.Buffer
	testkit.Must(t, png.Encode(&asPNG, picture))
	testkit.Must(t, jpeg.Encode(&asJPEG, picture, nil))

	w.setClipboardPicture("image/png", asPNG.Bytes())
	if path := paste(); !strings.HasPrefix(path, host.Far.StatePath("uploads")) || readFile(path) != asPNG.String() {
		t.Fatalf("%q was typed, which is not the picture on the host", path)
	}
	w.setClipboardPicture("image/jpeg", asJPEG.Bytes())
	if converted, err := png.Decode(strings.NewReader(readFile(paste()))); err != nil || converted.Bounds() != picture.Bounds() {
		t.Fatalf("the JPEG did not arrive as a PNG of its size: %v", err)
	}
	w.setClipboard("text ")
	if typed := paste(); typed != "text" {
		t.Errorf("text was pasted as %q", typed)
	}
}

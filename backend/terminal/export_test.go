package terminal

import (
	"bytes"
	"io"
	"os"
	"testing"

	"heed/backend/sys/mapped"
	"heed/backend/terminal/vt"
)

// HoldLock stands in for a parse that lasts until release is called.
func (t *Terminal) HoldLock() (release func()) {
	t.lock()
	return t.unlock
}

// PanicOn makes the scanner panic when it shows a text.
func (t *Terminal) PanicOn(text string) {
	t.lock()
	defer t.unlock()
	state := *t.scanner.State()
	t.scanner = vt.NewScanner(state.Size, panickingHost{host{t}, text})
	t.scanner.Reset(state)
}

type panickingHost struct {
	host

	text string
}

func (h panickingHost) Show(piece vt.Piece) {
	if bytes.Contains(piece.Data, []byte(h.text)) {
		panic("a bug")
	}
	h.host.Show(piece)
}

// PanicInScreen gives the screen a row that no view can report.
func (t *Terminal) PanicInScreen() {
	t.lock()
	defer t.unlock()
	t.follower.parseAll().Align(0, -1000)
}

// Unparsed is how far the screen trails the journal.
func (t *Terminal) Unparsed() uint64 {
	t.lock()
	defer t.unlock()
	return t.journal.End() - t.follower.reader.Position()
}

// Mapped is what the next daemon gets of a handover. Touching it after the terminal has let go of it is a crash.
func Mapped(t testing.TB, handover io.WriterTo) *mapped.Bytes {
	t.Helper()
	file, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	length, err := handover.WriteTo(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := mapped.Read(file, 0, int(length))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Bytes is what a handover writes.
func Bytes(handover io.WriterTo) *mapped.Bytes {
	var data bytes.Buffer
	_, _ = handover.WriteTo(&data) // memory cannot fail
	return &mapped.Bytes{Data: data.Bytes()}
}

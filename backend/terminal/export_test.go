package terminal

import (
	"bytes"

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

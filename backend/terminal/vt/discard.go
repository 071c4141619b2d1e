package vt

// Discard is the Host for a scanner that is wanted only for its state or events.
type Discard struct{}

// Show drops the piece.
func (Discard) Show(Piece) {}

// Flash drops the data.
func (Discard) Flash([]byte) {}

// Reply drops the answer.
func (Discard) Reply([]byte) {}

// Cursor is always at home.
func (Discard) Cursor() (col, row int) { return 0, 0 }

package terminal

import (
	"fmt"

	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// pictureTail is a few screenfuls of output. With the rest of its segment, it crosses a slow link in a few milliseconds.
const pictureTail = 16 << 10

// picture returns output that gives a new terminal of this size the screen's text, cursor and modes, but not its history.
// The screen keeps no colours, so the latest output goes first. Each row that this leaves wrong is then written as plain text.
func (t *Terminal) picture() []byte {
	state := t.journal.State()
	want := t.follower.parseAll().Snapshot()

	out := t.journal.Tail(pictureTail)
	scanner := vt.NewScanner(state.Size, vt.Discard{})
	scanner.Inject(out)
	plain := vt.State{Size: state.Size, Modes: vt.Modes{Alternate: state.Alternate}}
	out = append(out, plain.Restore(*scanner.State())...)

	painted := screen.New(state.Size, 0)
	painted.Write(out)
	got := painted.Snapshot().Lines
	for row, line := range want.Lines {
		if row >= len(got) || got[row] != line {
			out = fmt.Appendf(out, "\x1b[%dH\x1b[2K%s", row+1, line)
		}
	}

	out = append(out, state.Restore(plain)...)
	row := want.CursorRow
	if top, _ := state.Margins(); state.Origin {
		row = max(row-top, 0)
	}
	return fmt.Appendf(out, "\x1b[%d;%dH", row+1, want.CursorCol+1)
}

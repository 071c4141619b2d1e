// Package screen holds a terminal's cells for reading, for cursor queries and
// for a picture. vt10x stores their text, behind a filter that follows xterm.js: vt10x sees only
// a few sequences that the filter writes itself, with every number in range, because it
// misreads, panics or hangs on others. Their looks are kept beside it. The package knows
// nothing of ptys or journals. A panic that gets past the filter costs the screen its text.
package screen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"heed/backend/terminal/vt"
)

// Snapshot is the visible screen.
type Snapshot struct {
	// Lines has one entry for each row, without trailing spaces.
	Lines []string
	// Undimmed is Lines with spaces for faint text, such as an input box's placeholder.
	Undimmed []string
	// CursorRow and CursorCol are zero-based, and count cells.
	CursorRow, CursorCol     int
	CursorVisible, Alternate bool
}

// Screen follows a terminal's output. It is not safe for concurrent use.
type Screen struct {
	parser vt.Parser
	filter recovering
	// stored is the text from Transfer or Pack, until it is needed.
	stored []byte
}

// New returns a blank screen that remembers so many lines after they scroll off its top.
func New(size vt.Size, scrollback int) *Screen {
	return &Screen{filter: recovering{filter: newFilter(vt.State{Size: size}, scrollback)}}
}

// OnRebuild sets a function to call, in place of logging, the first time that a panic has left the screen blank.
func (s *Screen) OnRebuild(notify func(cause any)) { s.filter.onRebuild = notify }

// Write takes output, cut anywhere.
func (s *Screen) Write(data []byte) {
	defer s.filter.rebuildOnPanic()
	s.load()
	s.parser.Feed(data, &s.filter)
}

// Resize changes the size, and rewraps the main screen as xterm.js does.
func (s *Screen) Resize(size vt.Size) {
	defer s.filter.rebuildOnPanic()
	s.load()
	if size != s.filter.state.Size {
		s.filter.resize(size)
	}
}

// Cursor returns the cursor's zero-based position.
func (s *Screen) Cursor() (col, row int) {
	defer s.filter.rebuildOnPanic()
	s.load()
	return s.filter.grid.shownCursor()
}

// Align puts the cursor where a view has it after a resize, and moves the text with it.
func (s *Screen) Align(col, row int) {
	defer s.filter.rebuildOnPanic()
	s.load()
	f := &s.filter
	if size := f.state.Size; f.state.Alternate || col > size.Cols || row >= size.Rows {
		return
	}
	if atCol, atRow := f.grid.shownCursor(); atRow != row || atCol != min(col, f.state.Size.Cols-1) {
		rows, cursorRow := f.takeRows(ReflowRows)
		isWrapDue := f.main.cursor.col == f.state.Size.Cols && col >= atCol
		if f.layOut(rows, cursorRow-row, cursorRow, col); isWrapDue {
			f.main.cursor.col = f.state.Size.Cols
		}
	}
}

// Snapshot returns the visible screen.
func (s *Screen) Snapshot() (snapshot Snapshot) {
	defer s.filter.rebuildOnPanic()
	s.load()
	f := &s.filter
	snapshot = Snapshot{
		Lines:         make([]string, f.state.Size.Rows),
		Undimmed:      make([]string, f.state.Size.Rows),
		CursorVisible: !f.state.CursorHidden,
		Alternate:     f.state.Alternate,
	}
	snapshot.CursorCol, snapshot.CursorRow = f.grid.shownCursor()
	for y := range snapshot.Lines {
		r := f.grid.row(y)
		snapshot.Lines[y] = f.clusters.text(r.cells)
		snapshot.Undimmed[y] = snapshot.Lines[y]
		if undimmed := r.undimmed(); undimmed != r.cells {
			snapshot.Undimmed[y] = f.clusters.text(undimmed)
		}
	}
	return snapshot
}

// MainText returns the remembered rows and then the main screen, without blank rows at the end.
func (s *Screen) MainText() []string { return s.MainTextWithin(math.MaxInt) }

// MainTextWithin is MainText with only the latest of the remembered rows.
func (s *Screen) MainTextWithin(remembered int) []string {
	defer s.filter.rebuildOnPanic()
	s.load()
	history := s.filter.rewrappedHistory()
	rows := s.filter.appendMain(history[max(len(history)-remembered, 0):])
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = s.filter.clusters.text(r.cells)
	}
	return TrimBlank(lines)
}

// Replay returns output that gives a new terminal of this size the remembered
// rows, the main screen and its cursor, as text with no attributes.
func (s *Screen) Replay() (out []byte) {
	defer s.filter.rebuildOnPanic()
	s.load()
	return s.filter.replay(slices.Clone(s.filter.history))
}

// ReplayScreen is Replay without the remembered rows.
func (s *Screen) ReplayScreen() (out []byte) {
	defer s.filter.rebuildOnPanic()
	s.load()
	return s.filter.replay(nil)
}

func (f *filter) replay(above []row) (out []byte) {
	rows := f.appendMain(above)
	for i, r := range rows {
		switch {
		case i+1 == len(rows):
			out = append(out, f.clusters.text(r.cells)...)
		case r.wraps && !rows[i+1].isBlank():
			out = append(out, f.clusters.spell(f.clusters.unpadded(r, rows[i+1]))...)
		default:
			out = append(append(out, f.clusters.text(r.cells)...), "\r\n"...)
		}
	}
	col, row := f.main.shownCursor()
	return fmt.Appendf(out, "\x1b[%d;%dH", row+1, col+1)
}

// Extent is how far the main screen's text has come. New lines change it, and changes within lines do not.
type Extent struct {
	// Scrolled counts the rows that have left the top, and Used those on the screen down to the last with text.
	Scrolled uint64
	Used     int
}

// Extent returns the main screen's extent.
func (s *Screen) Extent() Extent {
	defer s.filter.rebuildOnPanic()
	s.load()
	main := s.filter.main
	used := main.size.Rows
	for used > 0 && main.row(used-1).isBlank() {
		used--
	}
	return Extent{s.filter.scrolled, used}
}

// TrimBlank returns lines without the blank ones at the end.
func TrimBlank(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

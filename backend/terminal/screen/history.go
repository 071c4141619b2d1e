package screen

import (
	"slices"
	"unicode/utf8"

	"heed/backend/terminal/vt"
)

// The scrollback is counted in lines, which take more rows on a narrow screen. The page's model/scrollback.js does the same.

// usualCols is the width below which a screen keeps as many more rows as hold the same text.
const usualCols = 80

// rowsFor is how many rows stand for so many lines that are yet to come.
func (f *filter) rowsFor(lines int) int { return max(lines, lines*usualCols/f.state.Size.Cols) }

// trimHistory drops the oldest rows that there is no room for.
func (f *filter) trimHistory() {
	excess := max(len(f.history)-max(f.room, f.rowsFor(f.scrollback)), 0)
	f.history, f.staleRows = f.history[excess:], max(f.staleRows-excess, 0)
}

// measureRoom follows a resize. It makes room for the latest lines, for those that a lower screen
// has pushed off, and for the rest of the scrollback, but for no more than a full one at the greatest width.
func (f *filter) measureRoom() {
	kept := f.scrollback + min(f.scrollback, vt.MaxRows)
	rows, lines := 0, 0
	for rows < len(f.history) && lines < kept {
		rows++
		if first := len(f.history) - rows; first == 0 || !f.history[first-1].wraps {
			lines++
		}
	}
	f.room = min(rows+f.rowsFor(max(f.scrollback-lines, 0)), kept*vt.MaxCols/f.state.Size.Cols)
	f.trimHistory()
}

// rowsToFill is how many of the latest rows fill a screen once they are broken at its width.
func (f *filter) rowsToFill(size vt.Size) (rows int) {
	for filled, cells := 0, 0; rows < len(f.history) && filled <= size.Rows; rows++ {
		r := f.history[len(f.history)-1-rows]
		if !r.wraps {
			filled, cells = filled+1, 0
		}
		if cells += utf8.RuneCountInString(r.cells); cells > size.Cols {
			filled, cells = filled+1, cells-size.Cols
		}
	}
	return rows
}

// rewrappedHistory returns a copy with every line broken at the present width. A resize does that only near the screen,
// since dragging a divider makes hundreds of them.
func (f *filter) rewrappedHistory() []row {
	end := min(f.staleRows, len(f.history))
	for end > 0 && end < len(f.history) && f.history[end-1].wraps {
		end++
	}
	for end > 0 && f.history[end-1].wraps { // this line goes on in the screen
		end--
	}
	older, _ := f.clusters.rewrap(f.history[:end], -1, f.state.Size.Cols)
	return slices.Concat(older, f.history[end:])
}

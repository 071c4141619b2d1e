package screen

import (
	"slices"
	"strings"

	"heed/backend/terminal/vt"
)

// ReflowRows is how many remembered rows a resize rewraps, and so can bring back onto the screen.
const ReflowRows = 100

// resize rebuilds the main grid, where vt10x would cut off whatever no longer fits.
func (f *filter) resize(size vt.Size) {
	old := f.state.Size
	f.state.Resize(size)
	col, y := f.main.cursor()
	rows, cursorRow := f.takeRows()
	top := cursorRow - y
	rows = fitHeight(rows, top, cursorRow, size.Rows)
	if size.Cols != old.Cols {
		rows, cursorRow = rewrap(rows, cursorRow, size.Cols)
	}
	// Blank rows under the cursor give way before anything scrolls off.
	used := len(rows)
	for used-1 > cursorRow && rows[used-1] == (row{}) {
		used--
	}
	atBottom := len(rows) - size.Rows
	top = max(min(top, atBottom), used-size.Rows, 0)

	f.layOut(rows, min(top, cursorRow), cursorRow, col)
	if f.state.Alternate {
		f.grid = f.grid.cropped(size)
	}
}

// fitHeight drops rows from under the cursor, or adds blank ones there unless the cursor is on the last.
func fitHeight(rows []row, top, cursorRow, height int) []row {
	if len(rows)-top >= height {
		return rows[:max(top+height, cursorRow+1)]
	}
	if cursorRow == len(rows)-1 {
		return rows
	}
	return append(rows, make([]row, top+height-len(rows))...)
}

// takeRows returns the latest history, which it removes, and the main screen, with the cursor's index in them.
func (f *filter) takeRows() (rows []row, cursorRow int) {
	kept := max(len(f.history)-ReflowRows, 0)
	rows, f.history = slices.Clone(f.history[kept:]), f.history[:kept]
	_, y := f.main.cursor()
	return f.appendMain(rows), len(rows) + y
}

func (f *filter) appendMain(rows []row) []row {
	for y := range f.main.size.Rows {
		rows = append(rows, f.main.row(y, false))
	}
	return rows
}

// layOut makes a new main grid that shows rows from top on, and remembers those before.
func (f *filter) layOut(rows []row, top, cursorRow, col int) {
	if top < 0 {
		rows, cursorRow, top = append(make([]row, -top), rows...), cursorRow-top, 0
	}
	f.remember(rows[:top]...)
	old, next := f.main, newGrid(f.state.Size)
	next.paint(rows[top:])
	next.moveTo(col, cursorRow-top)
	_, oldRow := old.cursor()
	next.savedCol, next.savedRow = old.savedCol, old.savedRow+cursorRow-top-oldRow
	f.main = next
	if !f.state.Alternate {
		f.grid = next
		if first, last := f.state.Margins(); last-first+1 < next.size.Rows {
			f.sendMargins()
			next.moveTo(col, cursorRow-top)
		}
	}
}

// rewrap breaks each line at a new width, except the cursor's, which its program redraws.
func rewrap(rows []row, cursorRow, cols int) (wrapped []row, newCursorRow int) {
	for start, end := 0, 1; start < len(rows); start, end = end, end+1 {
		for end < len(rows) && rows[end-1].wraps {
			end++
		}
		if start <= cursorRow && cursorRow < end {
			newCursorRow = len(wrapped) + cursorRow - start
			wrapped = append(wrapped, rows[start:end]...)
		} else {
			wrapped = appendWrapped(wrapped, joinRows(rows[start:end]), cols)
		}
	}
	return wrapped, newCursorRow
}

// joinRows returns a line's cells, without the columns that were skipped before a wide character.
func joinRows(rows []row) []rune {
	var line []rune
	for _, r := range rows {
		line = append(line, []rune(r.cells)...)
		if n := len(line); n > 1 && line[n-1] == filler && !isWide(line[n-2]) {
			line = line[:n-1]
		}
	}
	return []rune(strings.TrimRight(string(line), " "))
}

func appendWrapped(rows []row, line []rune, cols int) []row {
	for len(line) > cols {
		if line[cols] == filler && cols > 1 {
			rows, line = append(rows, row{string(line[:cols-1]) + string(filler), true}), line[cols-1:]
		} else {
			rows, line = append(rows, row{string(line[:cols]), true}), line[cols:]
		}
	}
	return append(rows, row{cells: string(line)})
}

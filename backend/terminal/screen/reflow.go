package screen

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"heed/backend/terminal/vt"
)

// ReflowRows is how many remembered rows a resize rewraps at least, and so can bring back onto the screen.
const ReflowRows = 100

// resize rebuilds the main grid, where vt10x would cut off whatever no longer fits.
func (f *filter) resize(size vt.Size) {
	old := f.state.Size
	f.state.Resize(size)
	col, y := f.main.shownCursor()
	rows, cursorRow := f.takeRows(max(ReflowRows, f.rowsToFill(size)))
	f.room = math.MaxInt
	defer f.measureRoom()
	top := cursorRow - y
	isOpen := f.endsInOpenLine(rows[cursorRow:])
	rows = fitHeight(rows, top, cursorRow, size.Rows)
	if size.Cols != old.Cols || f.staleRows > len(f.history) {
		rows, cursorRow = f.clusters.rewrapAround(rows, cursorRow, size.Cols, isOpen)
		f.staleRows = len(f.history)
	}
	// Blank rows under the cursor give way before anything scrolls off.
	used := len(rows)
	for used-1 > cursorRow && rows[used-1].isBlank() {
		used--
	}
	atBottom := len(rows) - size.Rows
	top = max(min(top, atBottom), used-size.Rows, 0)

	f.layOut(rows, min(top, cursorRow), cursorRow, col)
	if isOpen {
		f.main.cursor.col = utf8.RuneCountInString(rows[cursorRow].cells)
	}
	if f.state.Alternate {
		f.cropAlternate()
	}
}

// endsInOpenLine reports whether the cursor is at the end of output that nobody will draw again, such as a script's
// question. Programs that edit a line show it by asking for bracketed paste. It takes the rows from the cursor's on.
func (f *filter) endsInOpenLine(rows []row) bool {
	col := f.main.cursor.col
	if f.state.Alternate || f.state.BracketedPaste || col == 0 || rows[0].wraps {
		return false
	}
	hasCells := func(r row) bool { return strings.Trim(r.cells, string(empty)) != "" }
	return col == utf8.RuneCountInString(rows[0].cells) && !slices.ContainsFunc(rows[1:], hasCells)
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
func (f *filter) takeRows(count int) (rows []row, cursorRow int) {
	kept := max(len(f.history)-count, 0)
	rows, f.history = slices.Clone(f.history[kept:]), f.history[:kept]
	return f.appendMain(rows), len(rows) + f.main.cursor.row
}

// appendMain takes rows that it may change.
func (f *filter) appendMain(above []row) []row {
	f.linkToMain(above)
	return append(above, f.main.rows()...)
}

// layOut makes a new main grid that shows rows from top on, and remembers those before.
func (f *filter) layOut(rows []row, top, cursorRow, col int) {
	if top < 0 {
		rows, cursorRow, top = append(make([]row, -top), rows...), cursorRow-top, 0
	}
	f.remember(rows[:top]...)
	next := f.repaint(f.main, rows[top:], position{col, cursorRow - top})
	next.continues[0] = top > 0 && rows[top-1].wraps
	f.mainSaved.row = max(f.mainSaved.row+next.cursor.row-f.main.cursor.row, 0)
	if f.main = next; !f.state.Alternate {
		f.grid = next
	}
}

// cropAlternate cuts off what no longer fits, from the top if the cursor would go with it.
func (f *filter) cropAlternate() {
	g := f.grid
	top := max(g.cursor.row+1-f.state.Size.Rows, 0)
	f.grid = f.repaint(g, g.rows()[top:], position{g.cursor.col, g.cursor.row - top})
}

// repaint returns the grid that follows an old one at the present size, with as much of the rows as fits.
func (f *filter) repaint(old *grid, rows []row, cursor position) *grid {
	size := f.state.Size
	g := old.resized(size)
	g.cursor = position{min(cursor.col, size.Cols-1), min(cursor.row, size.Rows-1)}
	for y, r := range rows[:min(len(rows), size.Rows)] {
		cells := []rune(r.cells)
		if len(cells) >= size.Cols {
			cells = cells[:size.Cols-f.clusters.width(cells[size.Cols-1])/2] // a wide character needs both columns
		}
		for col, cell := range cells {
			g.put(col, y, cell, look{})
		}
		g.extras[y].looks = slices.Clone(r.looks.between(0, size.Cols))
		if y+1 < size.Rows {
			g.continues[y+1] = r.wraps
		}
	}
	return g
}

// rewrapAround is rewrap that also breaks the cursor's line if that is open.
func (c *clusters) rewrapAround(rows []row, cursorRow, cols int, isOpen bool) (wrapped []row, newCursorRow int) {
	if !isOpen {
		return c.rewrap(rows, cursorRow, cols)
	}
	wrapped, _ = c.rewrap(rows[:cursorRow+1], -1, cols)
	return slices.Concat(wrapped, rows[cursorRow+1:]), len(wrapped) - 1
}

// rewrap breaks each line at a new width, except the cursor's, which its program redraws.
func (c *clusters) rewrap(rows []row, cursorRow, cols int) (wrapped []row, newCursorRow int) {
	for start, end := 0, 1; start < len(rows); start, end = end, end+1 {
		for end < len(rows) && rows[end-1].wraps {
			end++
		}
		if start <= cursorRow && cursorRow < end {
			newCursorRow = len(wrapped) + cursorRow - start
			wrapped = append(wrapped, rows[start:end]...)
		} else {
			wrapped = c.appendWrapped(wrapped, c.joinRows(rows[start:end]), cols)
		}
	}
	return wrapped, newCursorRow
}

// line is the cells of rows that wrap into each other.
type line struct {
	cells []rune
	looks looks
}

// joinRows leaves out the columns that were skipped before a wide character.
func (c *clusters) joinRows(rows []row) (whole line) {
	last := len(rows) - 1
	for i, r := range rows[:last] {
		whole.add(c.unpadded(r, rows[i+1]), r.looks)
		whole.looks = whole.looks.between(0, len(whole.cells))
	}
	whole.add(strings.TrimRight(rows[last].cells, string(empty)), rows[last].looks)
	return whole
}

func (l *line) add(cells string, more looks) {
	if len(more) > 0 {
		l.looks.extend(len(l.cells))
		l.looks = append(l.looks, more...)
	}
	l.cells = append(l.cells, []rune(cells)...)
}

func (c *clusters) appendWrapped(rows []row, whole line, cols int) []row {
	start := 0
	for len(whole.cells)-start > cols {
		end, padding := start+cols, ""
		if c.width(whole.cells[end-1]) == 2 && cols > 1 {
			end, padding = end-1, string(empty)
		}
		rows = append(rows, row{string(whole.cells[start:end]) + padding, true, whole.looks.between(start, end)})
		start = end
	}
	return append(rows, row{cells: string(whole.cells[start:]), looks: whole.looks.between(start, start+cols)})
}

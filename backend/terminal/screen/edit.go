package screen

import "heed/backend/terminal/vt"

// The parameter of an erase.
const (
	eraseAfter = iota
	eraseBefore
	eraseAll
	eraseHistory
)

func (f *filter) edit(seq *vt.Sequence) {
	g, n := f.grid, seq.Param(0, 1)
	at := &g.cursor
	top, bottom := f.state.Margins()
	switch seq.Final {
	case '@':
		f.confine()
		f.insertCells(at.col, at.row, n, f.fill())
	case 'P':
		f.confine()
		f.deleteCells(at.col, at.row, n)
	case 'X':
		f.confine()
		f.eraseCells(at.row, at.col, at.col+n, false)
	case 'S':
		g.scroll(top, bottom, n, f.fill())
	case 'T':
		g.scroll(top, bottom, -n, look{})
	case 'L':
		f.scrollFromCursor(-n)
	case 'M':
		f.scrollFromCursor(n)
	case 'J':
		f.eraseDisplay(seq.Params[0], seq.Prefix == '?')
	case 'K':
		f.eraseLine(seq.Params[0], seq.Prefix == '?')
	case 'g':
		f.clearTabs(seq.Params[0])
	case 'b':
		f.repeat(n)
	}
}

func (f *filter) clearTabs(which int) {
	const atCursor, all = 0, 3
	switch g := f.grid; which {
	case atCursor:
		g.tabs.set(g.cursor.col, g.size.Cols, false)
	case all:
		g.tabs = tabStops{}
	}
}

func (f *filter) isWithinMargins() bool {
	top, bottom := f.state.Margins()
	return f.grid.cursor.row >= top && f.grid.cursor.row <= bottom
}

// scrollFromCursor deletes rows, or for a negative count inserts them.
func (f *filter) scrollFromCursor(count int) {
	if f.confine(); f.isWithinMargins() {
		_, bottom := f.state.Margins()
		f.grid.scroll(f.grid.cursor.row, bottom, count, f.fill())
		f.grid.cursor.col = 0
	}
}

// shiftColumns moves every row between the margins sideways: all of it (SL, SR), or from the cursor on (DECIC, DECDC).
func (f *filter) shiftColumns(seq *vt.Sequence) {
	g := f.grid
	col, inserts := 0, seq.Final == 'A' || seq.Final == '}'
	switch string([]byte{seq.Intermediate, seq.Final}) {
	case " @", " A":
	case "'}", "'~":
		col = g.cursor.col % g.size.Cols
	default:
		return
	}
	if !f.isWithinMargins() {
		return
	}
	top, bottom := f.state.Margins()
	for y := top; y <= bottom; y++ {
		if g.continues[y] = false; inserts {
			f.insertCells(col, y, seq.Param(0, 1), f.fill())
		} else {
			f.deleteCells(col, y, seq.Param(0, 1))
		}
	}
}

// emptyIfWide empties the first half of a wide character that is losing its second.
func (f *filter) emptyIfWide(col, y int, pen look) {
	if f.widthAt(col, y) == 2 {
		f.grid.put(col, y, empty, pen)
	}
}

func (f *filter) insertCells(col, y, count int, pen look) {
	f.emptyIfWide(col-1, y, pen)
	f.grid.shift(col, y, count, pen)
	f.emptyIfWide(f.grid.size.Cols-1, y, pen)
}

func (f *filter) deleteCells(col, y, count int) {
	g, fill := f.grid, f.fill()
	g.shift(col, y, -count, fill)
	f.emptyIfWide(col-1, y, fill)
	if g.isFiller(col, y) {
		g.put(col, y, empty, fill)
	}
}

// eraseCells takes both halves of a wide character at either end. A selective erase spares protected cells.
func (f *filter) eraseCells(y, from, to int, selective bool) {
	g := f.grid
	if to < g.size.Cols && f.widthAt(to-1, y) == 2 {
		to++
	}
	if f.widthAt(from-1, y) == 2 {
		from--
	}
	if !selective {
		g.erase(y, from, to, f.fill())
		return
	}
	for col := from; col < min(to, g.size.Cols); col++ {
		if !g.lookAt(col, y).isProtected() {
			g.put(col, y, empty, f.fill())
		}
	}
}

func (f *filter) eraseRows(from, to int, selective bool) {
	for y := from; y < to; y++ {
		f.eraseCells(y, 0, f.grid.size.Cols, selective)
		f.grid.continues[y] = false
	}
}

// eraseLine spares a last column that was just written.
func (f *filter) eraseLine(extent int, selective bool) {
	f.confineRow()
	switch g, at := f.grid, f.grid.cursor; {
	case extent == eraseAll || (extent == eraseAfter && at.col == 0):
		f.eraseRows(at.row, at.row+1, selective)
	case extent == eraseAfter:
		f.eraseCells(at.row, at.col, g.size.Cols, selective)
	case extent == eraseBefore:
		f.eraseCells(at.row, 0, at.col+1, selective)
	}
}

func (f *filter) eraseDisplay(extent int, selective bool) {
	f.eraseLine(extent, selective)
	switch g, at := f.grid, f.grid.cursor; extent {
	case eraseAfter:
		f.eraseRows(at.row+1, g.size.Rows, selective)
	case eraseBefore:
		f.eraseRows(0, at.row, selective)
		g.continues[at.row] = false
		next := at.row + 1
		if g == f.main {
			next -= len(f.history) // xterm.js counts this row from the top of its scrollback
		}
		if at.col+1 >= g.size.Cols && next >= 0 && next < g.size.Rows {
			g.continues[next] = false
		}
	case eraseAll:
		f.eraseRows(0, g.size.Rows, selective)
	case eraseHistory:
		if g == f.main {
			f.history, f.staleRows = nil, 0
		}
	}
}

// fillForAlignment is DECALN.
func (f *filter) fillForAlignment() {
	g := f.grid
	f.place(0, 0)
	first := g.cursor.row
	if g != f.main {
		first = 0 // xterm.js fills as many rows as there are, and this screen's go round
	}
	for y := first; y < g.size.Rows; y++ {
		g.continues[y] = false
		for col := range g.size.Cols {
			g.put(col, y, 'E', f.pen())
		}
	}
}

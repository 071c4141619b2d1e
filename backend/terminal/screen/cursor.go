package screen

import "heed/backend/terminal/vt"

func (f *filter) saved() *position {
	if f.grid == f.main {
		return &f.mainSaved
	}
	return &f.alternateSaved
}

func (f *filter) saveCursor() { *f.saved() = f.grid.cursor }

func (f *filter) restoreCursor() {
	f.grid.cursor = *f.saved()
	f.confine()
}

// confineRow keeps the cursor on the screen, and within the margins in origin mode.
func (f *filter) confineRow() {
	top, bottom := 0, f.grid.size.Rows-1
	if f.state.Origin {
		top, bottom = f.state.Margins()
	}
	f.grid.cursor.row = min(max(f.grid.cursor.row, top), bottom)
}

// confine also gives up a wrap that is due.
func (f *filter) confine() {
	f.confineRow()
	f.grid.cursor.col = min(max(f.grid.cursor.col, 0), f.grid.size.Cols-1)
}

// place moves to a position whose row counts from the top margin in origin mode.
// xterm.js takes even a relative move this way, which then also goes down by that margin.
func (f *filter) place(col, y int) {
	if top, _ := f.state.Margins(); f.state.Origin {
		y += top
	}
	f.grid.cursor = position{col, y}
	f.confine()
}

func (f *filter) moveBy(cols, rows int) {
	f.confine()
	f.place(f.grid.cursor.col+cols, f.grid.cursor.row+rows)
}

// moveByRows stops at a margin that is in the way.
func (f *filter) moveByRows(rows int) {
	top, bottom := f.state.Margins()
	y := f.grid.cursor.row
	if y >= top {
		rows = max(rows, top-y)
	}
	if y <= bottom {
		rows = min(rows, bottom-y)
	}
	f.moveBy(0, rows)
}

func (f *filter) move(seq *vt.Sequence) {
	n, at := seq.Param(0, 1), &f.grid.cursor
	switch seq.Final {
	case 'A':
		f.moveByRows(-n)
	case 'B':
		f.moveByRows(n)
	case 'E':
		f.moveByRows(n)
		at.col = 0
	case 'F':
		f.moveByRows(-n)
		at.col = 0
	case 'C', 'a':
		f.moveBy(n, 0)
	case 'D':
		f.moveBy(-n, 0)
	case 'e':
		f.moveBy(0, n)
	case 'G', '`':
		f.place(n-1, at.row)
	case 'd':
		f.place(at.col, n-1)
	case 'H', 'f':
		f.place(seq.Param(1, 1)-1, n-1)
	case 'I':
		f.tab(n)
	case 'Z':
		f.tab(-n)
	}
}

// tab passes so many stops, to the left for a negative count.
func (f *filter) tab(count int) {
	g := f.grid
	if g.cursor.col == g.size.Cols {
		return
	}
	for range min(count, g.size.Cols) {
		g.cursor.col = g.tabs.after(g.cursor.col, g.size.Cols)
	}
	for range min(-count, g.size.Cols) {
		g.cursor.col = g.tabs.before(g.cursor.col)
	}
}

func (f *filter) backspace() {
	g := f.grid
	at := &g.cursor
	if !f.state.ReverseWrap {
		f.confine()
	}
	f.confineRow()
	top, bottom := f.state.Margins()
	if at.col > 0 || !f.state.ReverseWrap || at.row <= top || at.row > bottom || !g.continues[at.row] {
		at.col = max(at.col-1, 0)
		return
	}
	g.continues[at.row] = false
	*at = position{g.size.Cols - 1, at.row - 1}
	if g.cell(at.col, at.row) == empty { // it was skipped for a wide character
		at.col = max(at.col-1, 0)
	}
}

// moveDown goes to the next row, and scrolls at the bottom margin.
func (f *filter) moveDown() {
	g := f.grid
	top, bottom := f.state.Margins()
	if g.cursor.row != bottom {
		g.cursor.row = min(g.cursor.row+1, g.size.Rows-1)
		return
	}
	if top == 0 && g == f.main {
		f.linkToMain(f.history)
		f.remember(g.row(0))
	}
	g.scroll(top, bottom, 1, f.fill())
}

func (f *filter) lineFeed() {
	g := f.grid
	from := g.cursor.row
	if f.moveDown(); g.cursor.row != from {
		g.continues[g.cursor.row] = false
	}
	if g.cursor.col, _ = g.shownCursor(); f.state.Newline {
		g.cursor.col = 0
	}
}

func (f *filter) index() {
	f.confine()
	f.moveDown()
}

func (f *filter) reverseIndex() {
	f.confine()
	if top, bottom := f.state.Margins(); f.grid.cursor.row == top {
		f.grid.scroll(top, bottom, -1, f.fill())
		return
	}
	f.grid.cursor.row--
	f.confine()
}

// remember keeps looks only for the latest rows, which are all that a picture has.
func (f *filter) remember(rows ...row) {
	f.scrolled += uint64(len(rows))
	f.history = append(f.history, rows...)
	older := f.history[:max(len(f.history)-ReflowRows, 0)]
	for i := max(len(older)-len(rows), 0); i < len(older); i++ {
		older[i].looks = nil
	}
	f.trimHistory()
}

// linkToMain notes in the last of the rows above the main screen whether that still goes on with its line.
func (f *filter) linkToMain(above []row) {
	if len(above) > 0 {
		above[len(above)-1].wraps = f.main.continues[0]
	}
}

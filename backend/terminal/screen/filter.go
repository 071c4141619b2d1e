package screen

import "heed/backend/terminal/vt"

// filter is the vt.Handler that turns output into the little that vt10x
// gets right. Modes, margins, saved cursors and the choice of screen stay here.
type filter struct {
	state vt.State
	// grid is main, or a grid that lives as long as the alternate screen shows.
	main, grid *grid
	history    []row
	scrollback int
	// scrolled counts all rows that have left the top.
	scrolled uint64
	clusters clusters
	// last is the character that a repeat would print.
	last rune
}

func newFilter(state vt.State, scrollback int) filter {
	main := newGrid(state.Size)
	return filter{state: state, main: main, grid: main, scrollback: scrollback}
}

func (f *filter) Control(code byte) { f.state.ApplyControl(code) }

func (f *filter) String(byte, []byte, string) {}

// format handles the controls that come with text.
func (f *filter) format(code byte) {
	switch code {
	case '\n', '\v', '\f':
		f.lineFeed(f.state.Newline)
	case '\t':
		f.tab('I', 1)
	default:
		f.grid.writeRune(rune(code))
	}
}

func (f *filter) lineFeed(toStart bool) {
	f.beforeLineFeed(false)
	f.grid.writeString(pick(toStart, "\r\n", "\n"))
}

// beforeLineFeed remembers the top row if moving down will scroll it away.
func (f *filter) beforeLineFeed(wrapping bool) {
	top, bottom := f.state.Margins()
	if _, y := f.grid.cursor(); y == bottom && top == 0 && !f.state.Alternate {
		leaving := f.main.row(0, false)
		leaving.wraps = leaving.wraps || (wrapping && y == 0)
		f.remember(leaving)
	}
}

func (f *filter) remember(rows ...row) {
	f.scrolled += uint64(len(rows))
	f.history = append(f.history, rows...)
	f.history = f.history[max(len(f.history)-f.scrollback, 0):]
}

func (f *filter) tab(final byte, count int) {
	if cols := f.grid.size.Cols; f.grid.nextCol() < cols {
		f.grid.command(final, min(count, cols))
	}
}

func (f *filter) Escape(seq *vt.Sequence) {
	f.state.ApplyEscape(seq)
	if seq.Intermediate != 0 {
		return
	}
	switch seq.Final {
	case 'D', 'E':
		f.lineFeed(seq.Final == 'E')
	case 'H':
		f.grid.hasOwnTabs = true
		f.grid.write(seq.Raw)
	case 'M':
		f.grid.write(seq.Raw)
	case '7':
		f.saveCursor()
	case '8':
		f.restoreCursor()
	case 'c':
		f.main = newGrid(f.state.Size)
		f.grid, f.history = f.main, nil
	}
}

func (f *filter) saveCursor() { f.grid.savedCol, f.grid.savedRow = f.grid.cursor() }

func (f *filter) restoreCursor() { f.grid.moveTo(f.grid.savedCol, f.grid.savedRow) }

func (f *filter) CSI(seq *vt.Sequence) {
	switch {
	case seq.SetsModes():
		for _, param := range seq.Params {
			f.setMode(seq, param)
		}
	case f.state.ApplyCSI(seq):
		f.followState(seq)
	case seq.Intermediate != 0:
	case seq.Prefix == 0:
		f.move(seq)
		f.edit(seq)
	case seq.Prefix == '?' && (seq.Final == 'J' || seq.Final == 'K'):
		f.edit(seq)
	}
}

func (f *filter) setMode(seq *vt.Sequence, number int) {
	const origin, savedCursor, fullScreen = 6, 1048, 1049
	f.state.SetMode(seq, number)
	if seq.Prefix == 0 {
		return
	}
	savesCursor := number == savedCursor || number == fullScreen
	if savesCursor && seq.Final == 'h' {
		f.saveCursor()
	}
	if f.state.Alternate == (f.grid == f.main) {
		f.switchGrid()
	}
	if savesCursor && seq.Final == 'l' {
		f.restoreCursor()
	}
	if number == origin {
		f.place(0, 0)
	}
}

func (f *filter) switchGrid() {
	col, y := f.grid.cursor()
	f.grid = f.main
	if f.state.Alternate {
		f.grid = newGrid(f.state.Size)
	}
	f.grid.moveTo(col, y)
}

// followState does what a state-setting sequence does to the grid.
func (f *filter) followState(seq *vt.Sequence) {
	switch seq.Final {
	case 's':
		f.saveCursor()
	case 'u':
		f.restoreCursor()
	case 'r':
		if rows := f.state.Size.Rows; min(seq.Param(1, rows), rows) > seq.Param(0, 1) {
			f.sendMargins()
			f.place(0, 0)
		}
	case 'p':
		f.grid.aside(f.sendMargins)
		f.grid.savedCol, f.grid.savedRow = 0, 0
	}
}

func (f *filter) sendMargins() {
	top, bottom := f.state.Margins()
	f.grid.command('r', top+1, bottom+1)
}

// place moves to a position as a program gives it: within the margins in origin mode.
func (f *filter) place(col, y int) {
	if top, bottom := f.state.Margins(); f.state.Origin {
		y = min(y+top, bottom)
	}
	f.grid.moveTo(col, y)
}

// moveBy moves up or down, stopping at a margin that is in the way.
func (f *filter) moveBy(col, rows int) {
	top, bottom := f.state.Margins()
	_, from := f.grid.cursor()
	to := from + rows
	if from >= top {
		to = max(to, top)
	}
	if from <= bottom {
		to = min(to, bottom)
	}
	f.grid.moveTo(col, to)
}

func (f *filter) move(seq *vt.Sequence) {
	n := seq.Param(0, 1)
	col, y := f.grid.cursor()
	switch seq.Final {
	case 'A':
		f.moveBy(col, -n)
	case 'B':
		f.moveBy(col, n)
	case 'E':
		f.moveBy(0, n)
	case 'F':
		f.moveBy(0, -n)
	case 'C', 'a':
		f.grid.moveTo(col+n, y)
	case 'D':
		f.grid.moveTo(col-n, y)
	case 'G', '`':
		f.grid.moveTo(n-1, y)
	case 'e':
		f.grid.moveTo(col, y+n)
	case 'd':
		f.place(col, n-1)
	case 'H', 'f':
		f.place(seq.Param(1, 1)-1, n-1)
	case 'I', 'Z':
		f.tab(seq.Final, n)
	}
}

func (f *filter) edit(seq *vt.Sequence) {
	g, n := f.grid, seq.Param(0, 1)
	switch seq.Final {
	case '@', 'P', 'X':
		g.shift(seq.Final, n)
	case 'S', 'T':
		g.command(seq.Final, min(n, g.size.Rows))
	case 'L', 'M':
		top, bottom := f.state.Margins()
		if _, y := g.cursor(); y >= top && y <= bottom {
			g.command(seq.Final, min(n, g.size.Rows))
			g.writeRune('\r')
		}
	case 'J':
		f.eraseDisplay(seq.Params[0])
	case 'K':
		f.eraseLine(seq.Params[0])
	case 'g':
		g.hasOwnTabs = true
		g.command('g', seq.Params[0])
	case 'b':
		for i := 0; f.last != 0 && i < min(n, vt.MaxCols); i++ {
			f.print(f.last)
		}
	}
}

// The parameter of an erase.
const (
	eraseAfter = iota
	eraseBefore
	eraseAll
	eraseHistory
)

// eraseLine spares a last column that was just written, as xterm.js does.
func (f *filter) eraseLine(extent int) {
	switch g, col := f.grid, f.grid.nextCol(); {
	case extent == eraseAfter && col < g.size.Cols:
		g.cutAt(col)
		g.writeString("\x1b[K")
	case extent == eraseBefore:
		g.cutAt(col + 1)
		g.writeString("\x1b[1K")
	case extent == eraseAll:
		g.writeString("\x1b[2K")
	}
}

// eraseDisplay takes the cursor's row apart from the others, which vt10x gets wrong on the second row.
func (f *filter) eraseDisplay(extent int) {
	g := f.grid
	_, y := g.cursor()
	f.eraseLine(extent)
	switch {
	case extent == eraseAfter && y+1 < g.size.Rows:
		g.aside(func() { g.writeString("\x1b[E\x1b[J") })
	case extent == eraseBefore:
		g.aside(func() {
			for above := range y {
				g.moveTo(0, above)
				g.writeString("\x1b[K")
			}
		})
	case extent == eraseAll:
		g.writeString("\x1b[2J")
	case extent == eraseHistory && !f.state.Alternate:
		f.history = nil
	}
}

package screen

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hinshun/vt10x"

	"heed/backend/terminal/vt"
)

// Bits that vt10x returns but does not export.
const (
	cellBlink      = 1 << 5
	cellWrapped    = 1 << 6
	cursorWrapNext = 1 << 1
)

// row is one row's cells, a rune for each, without trailing spaces unless it wraps.
type row struct {
	cells string
	// wraps is set when the line goes on in the next row.
	wraps bool
}

// grid is one screen's cells. It is the only code that writes to vt10x.
type grid struct {
	vt   vt10x.Terminal
	size vt.Size
	// dim and lineDrawing are what vt10x was last told.
	dim, lineDrawing   bool
	savedCol, savedRow int
	// hasOwnTabs is set once a program has changed the tab stops.
	hasOwnTabs bool
	// hasDim is set once any text has been faint.
	hasDim  bool
	scratch []byte
}

func newGrid(size vt.Size) *grid {
	return &grid{vt: vt10x.New(vt10x.WithSize(size.Cols, size.Rows)), size: size}
}

// write takes whole characters and sequences, on which vt10x cannot fail.
func (g *grid) write(data []byte) { _, _ = g.vt.Write(data) }

func (g *grid) writeString(text string) {
	g.scratch = append(g.scratch[:0], text...)
	g.write(g.scratch)
}

func (g *grid) writeRune(r rune) {
	g.scratch = utf8.AppendRune(g.scratch[:0], r)
	g.write(g.scratch)
}

// command sends a control sequence.
func (g *grid) command(final byte, params ...int) {
	g.scratch = append(g.scratch[:0], "\x1b["...)
	for _, param := range params {
		g.scratch = append(strconv.AppendInt(g.scratch, int64(param), 10), ';')
	}
	g.scratch[len(g.scratch)-1] = final
	g.write(g.scratch)
}

// moveTo uses the shortest form, since vt10x allocates for every byte that it parses.
func (g *grid) moveTo(col, row int) {
	switch _, y := g.cursor(); {
	case row != y:
		g.command('H', max(row, 0)+1, max(col, 0)+1)
	case col > 0:
		g.command('G', col+1)
	default:
		g.writeRune('\r')
	}
}

func (g *grid) cursor() (col, row int) {
	c := g.vt.Cursor()
	return c.X, c.Y
}

// nextCol is the cursor's column, or the width once the last column has been written.
func (g *grid) nextCol() int {
	c := g.vt.Cursor()
	if c.State&cursorWrapNext != 0 {
		return c.X + 1
	}
	return c.X
}

// aside runs something that moves the cursor, and puts that back, with any wrap that is due.
func (g *grid) aside(move func()) {
	col, y := g.cursor()
	wrapDue := g.nextCol() > col
	move()
	if g.moveTo(col, y); wrapDue {
		g.writeRune(g.cell(col, y))
	}
}

// cutAt blanks a wide character that lies across the left edge of a column in the cursor's row.
func (g *grid) cutAt(col int) {
	if _, y := g.cursor(); col > 0 && col < g.size.Cols && g.cell(col, y) == filler && isWide(g.cell(col-1, y)) {
		g.aside(func() {
			g.moveTo(col-1, y)
			g.command('X', 2)
		})
	}
}

// shift inserts (@), deletes (P) or erases (X) so many cells at the cursor.
func (g *grid) shift(final byte, count int) {
	col, y := g.cursor()
	count = min(count, g.size.Cols)
	g.moveTo(col, y)
	if g.cutAt(col); final == '@' {
		g.cutAt(max(g.size.Cols-count, col))
	} else {
		g.cutAt(col + count)
	}
	g.command(final, count)
}

// setPen stores faint text as blinking, since vt10x has no such attribute.
func (g *grid) setPen(dim, lineDrawing bool) {
	if dim != g.dim {
		g.writeString(pick(dim, "\x1b[5m", "\x1b[25m"))
	}
	if lineDrawing != g.lineDrawing {
		g.writeString(pick(lineDrawing, "\x1b(0", "\x1b(B"))
	}
	g.dim, g.lineDrawing = dim, lineDrawing
	g.hasDim = g.hasDim || dim
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (g *grid) cell(col, row int) rune { return g.vt.Cell(col, row).Char }

func (g *grid) row(y int, hideDim bool) row {
	g.scratch = g.scratch[:0]
	var cell vt10x.Glyph
	for x := range g.size.Cols {
		if cell = g.vt.Cell(x, y); hideDim && cell.Mode&cellBlink != 0 {
			cell.Char = ' '
		}
		g.scratch = utf8.AppendRune(g.scratch, cell.Char)
	}
	if cell.Mode&cellWrapped != 0 {
		return row{string(g.scratch), true}
	}
	return row{cells: string(bytes.TrimRight(g.scratch, " "))}
}

// cropped returns a copy at another size. vt10x's own resize sets no tab stops in new columns.
func (g *grid) cropped(size vt.Size) *grid {
	col, y := g.cursor()
	top := max(y+1-size.Rows, 0)
	var rows []row
	for y := top; y < g.size.Rows; y++ {
		rows = append(rows, row{cells: g.row(y, false).cells})
	}
	next := newGrid(size)
	next.paint(rows)
	next.moveTo(col, y-top)
	next.savedCol, next.savedRow = g.savedCol, g.savedRow
	return next
}

// paint fills a new grid from its top with as much of the rows as fits.
func (g *grid) paint(rows []row) {
	for y, r := range rows[:min(len(rows), g.size.Rows)] {
		cells := []rune(r.cells)
		cells = cells[:min(len(cells), g.size.Cols)]
		g.moveTo(0, y)
		g.writeString(string(cells))
		if r.wraps && y+1 < g.size.Rows {
			// Only writing past the edge makes vt10x mark the row.
			g.writeString(strings.Repeat(" ", g.size.Cols-len(cells)+1))
		}
	}
}

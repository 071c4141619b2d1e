package screen

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"

	"heed/backend/terminal/vt"
)

// attributes are the two that matter to text. vt10x has neither, so they are the bits of its underline and blink.
type attributes int16

const (
	protected attributes = 1 << 1
	faint     attributes = 1 << 5
)

const (
	// storedSpace is a printed space inside vt10x, whose own spaces are empty cells.
	storedSpace = '\u0080'
	// maxQueued bounds what waits for vt10x.
	maxQueued = 512
)

type position struct{ col, row int }

// grid is one screen. It is the only code that writes to vt10x, which only stores and shifts cells.
type grid struct {
	size vt.Size
	// cursor's column is the width once the last column has been written.
	cursor position
	tabs   tabStops
	// continues is set for each row that goes on with the line of the row above.
	continues []bool
	// used has every attribute that any cell has had.
	used attributes

	vt vt10x.Terminal
	// queued is what vt10x is to be sent before a cell is read. It leaves vt10x with the next four values.
	queued      []byte
	at          position
	pen         attributes
	top, bottom int
	scratch     []byte
}

func newGrid(size vt.Size) *grid {
	return &grid{
		size:      size,
		continues: make([]bool, size.Rows),
		vt:        vt10x.New(vt10x.WithSize(size.Cols, size.Rows)),
		queued:    []byte("\x1b[?7l"), // the filter wraps
		bottom:    size.Rows - 1,
	}
}

// flush sends only whole characters and sequences, on which vt10x cannot fail.
func (g *grid) flush() {
	if len(g.queued) > 0 {
		_, _ = g.vt.Write(g.queued)
		g.queued = g.queued[:0]
	}
}

func (g *grid) command(final byte, params ...int) {
	g.queued = append(g.queued, "\x1b["...)
	for i, param := range params {
		if i > 0 {
			g.queued = append(g.queued, ';')
		}
		g.queued = strconv.AppendInt(g.queued, int64(param), 10)
	}
	g.queued = append(g.queued, final)
}

// prepare gives vt10x a cursor and a pen in the shortest way, since it allocates for every byte that it parses.
func (g *grid) prepare(col, y int, pen attributes) {
	if len(g.queued) > maxQueued {
		g.flush()
	}
	switch {
	case g.at == position{col, y}:
	case col == 0 && y == g.at.row:
		g.queued = append(g.queued, '\r')
	case col == 0 && y == g.at.row+1 && g.at.row != g.bottom:
		g.queued = append(g.queued, "\r\n"...)
	case y == g.at.row:
		g.command('G', col+1)
	default:
		g.command('H', y+1, col+1)
	}
	g.at = position{col, y}
	if pen != g.pen {
		g.setPen(pen)
	}
}

func (g *grid) setPen(pen attributes) {
	const underline, blink = 4, 5
	if g.pen != 0 {
		g.command('m')
	}
	if pen&protected != 0 {
		g.command('m', underline)
	}
	if pen&faint != 0 {
		g.command('m', blink)
	}
	g.pen = pen
	g.used |= pen
}

// stored turns a cell into what vt10x stores for it.
func stored(cell rune) rune {
	switch cell {
	case ' ':
		return storedSpace
	case empty:
		return ' '
	}
	return cell
}

func (g *grid) put(col, y int, cell rune, pen attributes) {
	g.prepare(col, y, pen)
	g.queued = utf8.AppendRune(g.queued, stored(cell))
	g.at.col = min(col+1, g.size.Cols-1)
}

// cell returns an empty one for a column outside the row.
func (g *grid) cell(col, y int) (rune, attributes) {
	if col < 0 || col >= g.size.Cols {
		return empty, 0
	}
	g.flush()
	glyph := g.vt.Cell(col, y)
	switch glyph.Char {
	case storedSpace:
		glyph.Char = ' '
	case ' ':
		glyph.Char = empty
	}
	return glyph.Char, attributes(glyph.Mode)
}

// erase empties a row's cells from one column up to another.
func (g *grid) erase(y, from, to int) {
	if from >= min(to, g.size.Cols) {
		return
	}
	g.prepare(from, y, 0)
	if to >= g.size.Cols {
		g.command('K')
	} else {
		g.command('X', to-from)
	}
}

// shift moves a row's cells from a column on to the right, or for a negative count to the left.
func (g *grid) shift(col, y, count int) {
	g.prepare(col, y, 0)
	if count < 0 {
		g.command('P', min(-count, g.size.Cols))
	} else {
		g.command('@', min(count, g.size.Cols))
	}
}

// scroll moves the rows from top to bottom up, or for a negative count down.
func (g *grid) scroll(top, bottom, count int) {
	if top != g.top || bottom != g.bottom {
		g.command('r', top+1, bottom+1)
		g.top, g.bottom, g.at = top, bottom, position{}
	}
	flags := g.continues[top : bottom+1]
	n := min(max(count, -count), len(flags))
	if count < 0 {
		copy(flags[n:], flags)
		clear(flags[:n])
		g.prepare(g.at.col, g.at.row, 0)
		g.command('T', n)
		return
	}
	copy(flags, flags[n:])
	clear(flags[len(flags)-n:])
	g.prepare(0, bottom, 0)
	for range n {
		g.queued = append(g.queued, '\n')
	}
}

// row returns a row, with spaces for the cells that have a hidden attribute.
func (g *grid) row(y int, hidden attributes) row {
	g.scratch = g.scratch[:0]
	for x := range g.size.Cols {
		cell, has := g.cell(x, y)
		if has&hidden != 0 {
			cell = ' '
		}
		g.scratch = utf8.AppendRune(g.scratch, cell)
	}
	if y+1 < g.size.Rows && g.continues[y+1] {
		return row{string(g.scratch), true}
	}
	return row{cells: string(bytes.TrimRight(g.scratch, string(empty)))}
}

// shownCursor returns the cursor, which is on the last column while a wrap is due.
func (g *grid) shownCursor() (col, row int) { return min(g.cursor.col, g.size.Cols-1), g.cursor.row }

// resized returns a blank grid of another size, with this one's tab stops.
func (g *grid) resized(size vt.Size) *grid {
	next := newGrid(size)
	next.tabs = slices.Clone(g.tabs)
	if size != g.size {
		next.tabs.extend(size.Cols)
	}
	return next
}

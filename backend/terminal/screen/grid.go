package screen

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"

	"heed/backend/terminal/vt"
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
	extras    []rowExtras

	vt vt10x.Terminal
	// queued is what vt10x is to be sent before a cell is read. It leaves vt10x with the next three values.
	queued      []byte
	at          position
	top, bottom int
	scratch     []byte
}

// rowExtras is what vt10x cannot say of a row, or not without parsing all that is queued.
type rowExtras struct {
	looks looks
	// isMixed is set if a cell may be wider or narrower than one column.
	isMixed bool
}

func newGrid(size vt.Size) *grid {
	return &grid{
		size:      size,
		continues: make([]bool, size.Rows),
		extras:    make([]rowExtras, size.Rows),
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

// prepare gives vt10x a cursor in the shortest way, since it allocates for every byte that it parses.
func (g *grid) prepare(col, y int) {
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

func (g *grid) put(col, y int, cell rune, pen look) {
	g.prepare(col, y)
	g.queued = utf8.AppendRune(g.queued, stored(cell))
	g.at.col = min(col+1, g.size.Cols-1)
	extras := &g.extras[y]
	extras.looks.set(col, col+1, pen)
	extras.isMixed = extras.isMixed || !isNarrow(cell)
}

// cell returns an empty one for a column outside the row.
func (g *grid) cell(col, y int) rune {
	if col < 0 || col >= g.size.Cols {
		return empty
	}
	g.flush()
	switch cell := g.vt.Cell(col, y).Char; cell {
	case storedSpace:
		return ' '
	case ' ':
		return empty
	default:
		return cell
	}
}

func (g *grid) lookAt(col, y int) look { return g.extras[y].looks.at(col) }

func (g *grid) isFiller(col, y int) bool { return g.extras[y].isMixed && g.cell(col, y) == filler }

// erase empties a row's cells from one column up to another.
func (g *grid) erase(y, from, to int, fill look) {
	if to = min(to, g.size.Cols); from >= to {
		return
	}
	g.prepare(from, y)
	if to == g.size.Cols {
		g.command('K')
	} else {
		g.command('X', to-from)
	}
	extras := &g.extras[y]
	extras.looks.set(from, to, fill)
	extras.isMixed = extras.isMixed && to-from < g.size.Cols
}

// shift moves a row's cells from a column on to the right, or for a negative count to the left.
func (g *grid) shift(col, y, count int, fill look) {
	g.prepare(col, y)
	if count < 0 {
		g.command('P', min(-count, g.size.Cols))
	} else {
		g.command('@', min(count, g.size.Cols))
	}
	g.extras[y].looks.shift(col, g.size.Cols, count, fill)
}

// scroll moves the rows from top to bottom up, or for a negative count down.
func (g *grid) scroll(top, bottom, count int, fill look) {
	if top != g.top || bottom != g.bottom {
		g.command('r', top+1, bottom+1)
		g.top, g.bottom, g.at = top, bottom, position{}
	}
	slide(g.continues[top:bottom+1], -count)
	fresh := slide(g.extras[top:bottom+1], -count)
	for i := range fresh {
		fresh[i].looks.set(0, g.size.Cols, fill)
	}
	if count < 0 {
		g.prepare(g.at.col, g.at.row)
		g.command('T', len(fresh))
		return
	}
	g.prepare(0, bottom)
	for range fresh {
		g.queued = append(g.queued, '\n')
	}
}

// slide moves items toward the end, or for a negative count toward the start. It clears and returns the places that this frees.
func slide[Item any](items []Item, count int) (freed []Item) {
	n := min(max(count, -count), len(items))
	if count < 0 {
		copy(items, items[n:])
		freed = items[len(items)-n:]
	} else {
		copy(items[n:], items)
		freed = items[:n]
	}
	clear(freed)
	return freed
}

// row returns a row, which shares its looks with the grid.
func (g *grid) row(y int) row {
	g.scratch = g.scratch[:0]
	for x := range g.size.Cols {
		g.scratch = utf8.AppendRune(g.scratch, g.cell(x, y))
	}
	r := row{looks: g.extras[y].looks, wraps: y+1 < g.size.Rows && g.continues[y+1]}
	if !r.wraps {
		g.scratch = bytes.TrimRight(g.scratch, string(empty))
	}
	r.cells = string(g.scratch)
	return r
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

func (g *grid) rows() []row {
	rows := make([]row, g.size.Rows)
	for y := range rows {
		rows[y] = g.row(y)
	}
	return rows
}

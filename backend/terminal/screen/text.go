package screen

import (
	"bytes"
	"slices"

	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/vt"
)

// xterm.js drops these two.
const (
	softHyphen    = '\u00ad'
	byteOrderMark = '\ufeff'
)

func (f *filter) Text(text []byte) {
	for len(text) > 0 {
		n := 0
		for n < len(text) && text[n] >= ' ' {
			n++
		}
		if n == 0 {
			f.format(text[0])
			n++
		} else if run := bytes.TrimLeft(text[:n], string(byteOrderMark)); len(run) > 0 {
			f.print(run)
		}
		text = text[n:]
	}
}

// pen is the look of the next character.
func (f *filter) pen() look { return f.lastPen.of(f.state.Look()) }

// fill is the look of the cells that are erased now.
func (f *filter) fill() look { return f.lastFill.of(f.state.Look().Erased()) }

func (f *filter) widthAt(col, y int) int {
	if !f.grid.extras[y].isMixed {
		return 1
	}
	return f.clusters.width(f.grid.cell(col, y))
}

// print takes characters with no control between them, and empties any half of a wide one that they leave.
func (f *filter) print(text []byte) {
	g, pen := f.grid, f.pen()
	at := &g.cursor
	if f.widthAt(at.col-1, at.row) == 2 {
		g.put(at.col-1, at.row, empty, pen)
	}
	for _, r := range string(text) {
		if r != softHyphen && r != byteOrderMark {
			f.printRune(f.state.Translate(r), pen)
		}
	}
	if g.isFiller(at.col, at.row) {
		g.put(at.col, at.row, empty, pen)
	}
}

func (f *filter) printRune(r rune, pen look) {
	g := f.grid
	next, joins := f.preceding.Next(r)
	// had is the width that the cluster has on the screen already.
	width, had := int(next.Width), 0
	if joins {
		had = int(f.preceding.Width)
	}
	f.preceding = next
	if g.cursor.col+width-had > g.size.Cols && !f.makeRoom(width, had, pen) {
		return
	}
	if joins && g.cursor.col > 0 {
		f.join(r, width)
	} else {
		if f.state.Insert {
			f.insertCells(g.cursor.col, g.cursor.row, width-had, pen)
		}
		if r == filler || r >= firstCluster {
			r = f.addCluster(cluster{string(r), width})
		}
		f.advance(r, pen)
		had = 1
	}
	if width > had {
		f.advance(filler, pen)
	}
}

func (f *filter) advance(cell rune, pen look) {
	at := &f.grid.cursor
	f.grid.put(at.col, at.row, cell, pen)
	at.col++
}

// makeRoom deals with a cluster that would pass the right edge, and reports whether it can then be printed.
func (f *filter) makeRoom(width, had int, pen look) bool {
	g := f.grid
	if f.state.NoWrap || width > g.size.Cols {
		g.cursor.col = g.size.Cols - 1
		return width < 2
	}
	// A cluster that has just become wide moves to the next row as a whole.
	from := g.cursor.col - had
	moved, itsPen := g.cell(from, g.cursor.row), g.lookAt(from, g.cursor.row)
	for col := from; col < g.size.Cols; col++ {
		g.put(col, g.cursor.row, empty, pen)
	}
	f.moveDown()
	g.continues[g.cursor.row] = true
	if g.cursor.col = 0; had > 0 {
		f.advance(moved, itsPen)
	}
	return true
}

// join adds a character to the cell before the cursor. A width of zero leaves that cell's as it is.
func (f *filter) join(r rune, width int) {
	g := f.grid
	col, y := g.cursor.col-1, g.cursor.row
	if f.widthAt(col, y) == 0 {
		col--
	}
	if col < 0 {
		return
	}
	cell, pen := g.cell(col, y), g.lookAt(col, y)
	joined := cluster{f.clusters.content(cell), width}
	if width == 0 && joined.text == "" {
		joined.width = 1
	} else if width == 0 {
		joined.width = f.clusters.width(cell)
	}
	if len(joined.text) < maxClusterBytes {
		joined.text += string(r)
	}
	g.put(col, y, f.addCluster(joined), pen)
}

func (f *filter) addCluster(content cluster) rune {
	if f.clusters.added >= sweepEvery {
		f.clusters.keep(append(f.appendMain(slices.Clone(f.history)), f.grid.rows()...))
	}
	return f.clusters.add(content)
}

// repeat prints the last cluster again, if nothing has come since.
func (f *filter) repeat(count int) {
	if f.preceding == (grapheme.Cluster{}) {
		return
	}
	at := f.grid.cursor
	cell := f.grid.cell(at.col-int(f.preceding.Width), at.row)
	if text := f.clusters.content(cell); text != "" {
		f.print(bytes.Repeat([]byte(text), min(count, vt.MaxCols)))
	}
}

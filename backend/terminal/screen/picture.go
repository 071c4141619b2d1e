package screen

import (
	"fmt"
	"slices"

	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/vt"
)

// Picture returns output that gives a new terminal of this size both screens, with their looks, cursors and tab stops,
// the latest of the remembered rows, and the given state. That must be the one which the screen's output has left.
func (s *Screen) Picture(state vt.State) (out []byte) {
	defer s.filter.rebuildOnPanic()
	s.load()
	f := &s.filter.filter
	p := painter{filter: f, goal: state, state: vt.State{Size: state.Size}}
	above := f.history[max(len(f.history)-ReflowRows, min(f.staleRows, len(f.history))):]
	p.paintGrid(f.main, f.appendMain(slices.Clone(above)), f.mainSaved)
	if state.Alternate {
		p.out = append(p.out, "\x1b[?47h"...) // unlike the usual way, this leaves the saved cursor as it is
		p.state = vt.State{Size: state.Size, Modes: vt.Modes{Alternate: true, Origin: p.state.Origin}}
		p.paintGrid(f.grid, f.grid.rows(), f.alternateSaved)
	}
	return p.finish()
}

// Repaint is Picture for a terminal that has the state already, but may lack some of the screen in use.
func (s *Screen) Repaint(state vt.State) (out []byte) {
	defer s.filter.rebuildOnPanic()
	s.load()
	f := &s.filter.filter
	p := painter{filter: f, goal: state, state: state}
	p.paintGrid(f.grid, f.grid.rows(), *f.saved())
	return p.finish()
}

// painter writes output that takes a terminal, step by step, to the state goal.
type painter struct {
	filter      *filter
	goal, state vt.State
	out         []byte
}

func (p *painter) become(next vt.State) {
	p.out = append(p.out, next.Restore(p.state)...)
	p.state = next
}

func (p *painter) use(pen look) {
	p.out = pen.value().AppendChange(p.out, p.state.Look())
	p.state.SetLook(pen.value())
}

func (p *painter) command(final byte, param int) {
	p.out = fmt.Appendf(p.out, "\x1b[%d%c", param, final)
}

func (p *painter) moveTo(at position) {
	if top, _ := p.state.Margins(); p.state.Origin {
		at.row = max(at.row-top, 0)
	}
	p.out = fmt.Appendf(p.out, "\x1b[%d;%dH", at.row+1, at.col+1)
}

// paintGrid scrolls off the rows that do not fit.
func (p *painter) paintGrid(g *grid, rows []row, saved position) {
	isAlternate := g != p.filter.main
	p.become(vt.State{Size: g.size, Modes: vt.Modes{Alternate: isAlternate}})
	p.moveTo(position{})
	for i, r := range rows {
		isLast := i == len(rows)-1
		wraps := r.wraps && !isLast && g.size.Rows > 1
		if wraps { // only text that runs over the edge joins two rows
			p.command('G', g.size.Cols)
			p.out = append(p.out, "  \x1b[A\r"...)
		}
		p.command('X', g.size.Cols)
		p.paintRow(r, g.size.Cols)
		if p.use(look{}); wraps {
			p.out = append(p.out, "\r\x1b[B"...)
		} else if !isLast {
			p.out = append(p.out, "\r\n"...)
		}
	}
	p.paintTabs(g)
	p.become(p.goal.Saved(isAlternate))
	p.moveTo(saved)
	p.out = append(p.out, "\x1b7"...)
	p.become(p.goal.Layout(isAlternate))
}

// paintRow begins at the start of an empty row.
func (p *painter) paintRow(r row, cols int) {
	cells := []rune(r.cells)
	isPrinted := func(col int) bool {
		return col < len(cells) && cells[col] != empty && cells[col] != filler && col+p.filter.clusters.width(cells[col]) <= cols
	}
	// last is the cluster that the terminal would add to, and at is its cursor's column, or -1 if that is not known.
	var last grapheme.Cluster
	at := 0
	for col, end := 0, min(max(len(cells), len(r.looks)), cols); col < end; {
		pen, next := r.looks.at(col), col+1
		if !isPrinted(col) {
			for next < end && !isPrinted(next) && r.looks.at(next) == pen {
				next++
			}
			at, col = p.paintEmpty(at, col, next, pen), next
			continue
		}
		cell := cells[col]
		cluster, joins := last.Next(cell)
		if at != col || joins || cell >= firstCluster {
			p.command('G', col+1)
		}
		p.use(pen)
		p.out = append(p.out, p.filter.clusters.content(cell)...)
		last, col = cluster, col+max(p.filter.clusters.width(cell), 1)
		if at = col; cell >= firstCluster {
			at = -1
		}
	}
}

// paintEmpty gives cells their background, and returns the cursor's column as paintRow keeps it.
func (p *painter) paintEmpty(at, from, to int, pen look) int {
	fill := lookOf(pen.value().Erased())
	if fill == (look{}) {
		return at
	}
	p.use(fill)
	p.command('G', from+1)
	p.command('X', to-from)
	return -1
}

func (p *painter) paintTabs(g *grid) {
	if g.tabs == nil {
		return
	}
	p.command('g', 3)
	for _, col := range g.tabs {
		if col < g.size.Cols {
			p.command('G', col+1)
			p.out = append(p.out, "\x1bH"...)
		}
	}
}

// finish places the cursor. Only printing in the last column makes a wrap due.
func (p *painter) finish() []byte {
	g := p.filter.grid
	at := g.cursor
	if at.col < g.size.Cols {
		p.moveTo(at)
	} else {
		if at.col--; g.isFiller(at.col, at.row) && p.filter.widthAt(at.col-1, at.row) == 2 {
			at.col--
		}
		p.moveTo(at)
		p.use(g.lookAt(at.col, at.row))
		cell := g.cell(at.col, at.row)
		if at.col+p.filter.clusters.width(cell) != g.size.Cols {
			cell = empty
		}
		p.out = append(p.out, p.filter.clusters.spell(string(cell))...)
	}
	p.become(p.goal)
	return p.out
}

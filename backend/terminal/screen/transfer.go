package screen

import (
	"slices"
	"strings"
	"unicode"

	"heed/backend/terminal/codec"
	"heed/backend/terminal/vt"
)

// Transfer writes or reads the screen. What is read is laid out only when the screen is first used.
func (s *Screen) Transfer(c *codec.Codec) {
	s.filter.state.Transfer(c)
	c.Int(&s.filter.scrollback)
	if !c.IsReading() && s.stored == nil {
		stored := s.store()
		c.Borrow(&stored)
		return
	}
	c.Bytes(&s.stored)
	c.Require(s.stored != nil)
}

// store returns a single byte, which is not sound, after a panic.
func (s *Screen) store() (stored []byte) {
	stored = []byte{0} //nolint:wastedassign // it is the result after a panic
	defer s.filter.rebuildOnPanic()
	c := codec.NewWriter()
	s.filter.transferText(c)
	return slices.Concat(c.Written()...)
}

// load lays out what Transfer has read. The caller recovers from its panic.
func (s *Screen) load() {
	if s.stored == nil {
		return
	}
	c := codec.NewReader(s.stored)
	s.stored = nil
	if s.filter.transferText(c); !c.IsDone() {
		panic("the stored screen is malformed")
	}
}

func (f *filter) transferText(c *codec.Codec) {
	codec.List(c, &f.history, func(r *row) { r.transfer(c) })
	codec.List(c, &f.clusters.texts, func(text *string) { c.String(text) })
	f.clusters.runes = map[string]rune{}
	for i, text := range f.clusters.texts {
		f.clusters.runes[text] = firstCluster + rune(i)
	}
	c.Uint64(&f.scrolled)
	last := int(f.last)
	c.Int(&last)
	f.last = rune(last)

	mainState := f.state
	mainState.Alternate = false
	f.main = transferGrid(c, f.main, &mainState)
	if f.state.Alternate {
		f.grid = transferGrid(c, f.grid, &f.state)
	} else {
		f.grid = f.main
	}
}

func (r *row) transfer(c *codec.Codec) {
	c.String(&r.cells)
	c.Bool(&r.wraps)
}

// picture is a grid apart from vt10x, which can be neither copied nor set.
type picture struct {
	rows []pictureRow
	// nextCol is the width while a wrap is due.
	nextCol, row, savedCol, savedRow int
	hasOwnTabs, dim, lineDrawing     bool
	tabs                             []int
}

type pictureRow struct {
	row

	// undimmed has spaces for faint cells.
	undimmed string
}

func transferGrid(c *codec.Codec, g *grid, state *vt.State) *grid {
	var p picture
	if !c.IsReading() {
		p = g.picture()
	}
	codec.List(c, &p.rows, func(r *pictureRow) {
		r.transfer(c)
		c.String(&r.undimmed)
		c.Require(!strings.ContainsFunc(r.cells, unicode.IsControl))
	})
	c.Int(&p.nextCol, &p.row, &p.savedCol, &p.savedRow)
	c.Bool(&p.hasOwnTabs, &p.dim, &p.lineDrawing)
	codec.List(c, &p.tabs, func(col *int) { c.Int(col) })
	if !c.IsReading() || !c.Require(len(p.rows) == state.Size.Rows && p.row < len(p.rows)) {
		return g
	}
	return p.grid(state)
}

func (g *grid) picture() picture {
	p := picture{nextCol: g.nextCol(), savedCol: g.savedCol, savedRow: max(g.savedRow, 0), hasOwnTabs: g.hasOwnTabs}
	_, p.row = g.cursor()
	p.dim, p.lineDrawing = g.dim, g.lineDrawing
	p.rows = make([]pictureRow, g.size.Rows)
	for y := range p.rows {
		shown := g.row(y, false)
		p.rows[y] = pictureRow{shown, shown.cells}
		if g.hasDim {
			p.rows[y].undimmed = g.row(y, true).cells
		}
	}
	if g.hasOwnTabs {
		g.aside(func() { p.tabs = g.findTabs() })
	}
	return p
}

// findTabs moves the cursor.
func (g *grid) findTabs() (tabs []int) {
	g.writeRune('\r')
	for col := 0; col < g.size.Cols-1; {
		g.writeRune('\t')
		col, _ = g.cursor()
		tabs = append(tabs, col)
	}
	return tabs
}

func (p *picture) grid(state *vt.State) *grid {
	const allTabs = 3
	g := newGrid(state.Size)
	g.savedCol, g.savedRow, g.hasOwnTabs = p.savedCol, p.savedRow, p.hasOwnTabs
	if p.hasOwnTabs {
		g.command('g', allTabs)
	}
	for _, col := range p.tabs {
		g.moveTo(col, 0)
		g.writeString("\x1bH")
	}
	for y, r := range p.rows {
		g.moveTo(0, y)
		g.paintFrom(0, r)
		if r.wraps && y+1 < g.size.Rows {
			g.writeRune(' ') // only writing past the edge makes vt10x mark the row
		}
	}
	top, bottom := state.Margins()
	g.command('r', top+1, bottom+1)
	if g.moveTo(p.nextCol, p.row); p.nextCol >= g.size.Cols {
		g.paintFrom(g.size.Cols-1, pictureRow{row{p.rows[p.row].cells, true}, p.rows[p.row].undimmed})
	}
	g.setPen(p.dim, p.lineDrawing)
	return g
}

// paintFrom writes a row's cells from a column on, where the cursor is. It fills a row that wraps to its end.
func (g *grid) paintFrom(col int, r pictureRow) {
	cells, undimmed := []rune(r.cells), []rune(r.undimmed)
	for r.wraps && len(cells) < g.size.Cols {
		cells = append(cells, ' ')
	}
	cells = cells[:min(len(cells), g.size.Cols)]
	isDim := func(x int) bool { return cells[x] != ' ' && (x >= len(undimmed) || undimmed[x] == ' ') }
	for end := col; col < len(cells); col = end {
		for end < len(cells) && isDim(end) == isDim(col) {
			end++
		}
		g.setPen(isDim(col), false)
		g.writeString(string(cells[col:end]))
	}
}

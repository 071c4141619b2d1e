package screen

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"heed/backend/terminal/codec"
	"heed/backend/terminal/grapheme"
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

// Pack keeps the screen in a tenth of the memory, until it is next used.
func (s *Screen) Pack() {
	if s.stored != nil {
		return
	}
	s.stored = s.store()
	f := &s.filter.filter
	*f = filter{state: f.state, scrollback: f.scrollback, room: f.room, staleRows: f.staleRows}
}

// store returns a single byte, which is not sound, after a panic.
func (s *Screen) store() (stored []byte) {
	stored = []byte{0} //nolint:wastedassign // it is the result after a panic
	defer s.filter.rebuildOnPanic()
	c := codec.NewWriter()
	s.filter.transferText(c)
	return slices.Concat(c.Written()...)
}

// load lays out what Transfer has read, or Pack has left. The caller recovers from its panic.
func (s *Screen) load() {
	if s.stored == nil {
		return
	}
	c := codec.NewReader(s.stored)
	s.stored = nil
	if s.filter.transferText(c); !c.IsDone() {
		panic("the stored screen is malformed")
	}
	s.filter.room = max(s.filter.room, len(s.filter.history))
}

func (f *filter) transferText(c *codec.Codec) {
	codec.List(c, &f.history, func(r *row) {
		c.String(&r.cells)
		c.Bool(&r.wraps)
	})
	codec.List(c, &f.clusters.all, func(content *cluster) { c.String(&content.text) })
	c.Uint64(&f.scrolled)
	c.Int(new(int)) // the first version's last character

	f.main = transferGrid(c, f.main, f.state.Size, &f.mainSaved)
	if f.state.Alternate {
		f.grid = transferGrid(c, f.grid, f.state.Size, &f.alternateSaved)
	} else {
		f.grid = f.main
	}
	if c.IsReading() && c.IsDone() {
		f.clusters.takeFirstWidths()
	} else {
		f.transferAdditions(c)
	}
	if !c.IsReading() || !c.IsDone() { // the second version ends here
		f.transferLooks(c)
	}
	if c.IsReading() {
		f.clusters.index(f.clusters.all)
	}
}

// transferAdditions lists what follows the end of the first version.
func (f *filter) transferAdditions(c *codec.Codec) {
	for i := range f.clusters.all {
		c.Int(&f.clusters.all[i].width)
	}
	c.Byte(&f.preceding.Kind, &f.preceding.Width, &f.preceding.Joined)
	c.Int(&f.alternateSaved.col, &f.alternateSaved.row)
	c.Bool(&f.main.continues[0], &f.grid.continues[0])
}

func (f *filter) transferLooks(c *codec.Codec) {
	for i := range f.history {
		f.history[i].looks.transfer(c)
	}
	for _, g := range slices.Compact([]*grid{f.main, f.grid}) {
		for y := range g.extras {
			g.extras[y].looks.transfer(c)
			c.Require(len(g.extras[y].looks) <= g.size.Cols)
		}
	}
}

// takeFirstWidths gives each cluster the width of its first character, as the first version did.
func (c *clusters) takeFirstWidths() {
	for i, content := range c.all {
		first, _ := utf8.DecodeRuneInString(content.text)
		c.all[i].width = grapheme.Width(first)
	}
}

// storedRow is a row apart from vt10x, which can be neither copied nor set.
type storedRow struct {
	row

	// These are all that the first two versions knew of looks. undimmed has spaces for faint cells.
	undimmed      string
	protectedCols []int
}

func (r *storedRow) transfer(c *codec.Codec) {
	hasProtected := len(r.protectedCols) > 0
	c.String(&r.cells)
	c.Bool(&r.wraps, &hasProtected)
	c.String(&r.undimmed)
	if hasProtected {
		codec.List(c, &r.protectedCols, func(col *int) { c.Int(col) })
	}
	c.Require(!strings.ContainsFunc(r.cells, func(cell rune) bool { return cell != empty && unicode.IsControl(cell) }))
}

func transferGrid(c *codec.Codec, g *grid, size vt.Size, saved *position) *grid {
	var rows []storedRow
	if c.IsReading() {
		g = newGrid(size)
	} else {
		for _, r := range g.rows() {
			rows = append(rows, storedRow{row: r})
		}
	}
	codec.List(c, &rows, func(r *storedRow) { r.transfer(c) })
	c.Int(&g.cursor.col, &g.cursor.row, &saved.col, &saved.row)
	hasOwnTabs := g.tabs != nil
	c.Bool(&hasOwnTabs)
	if codec.List(c, (*[]int)(&g.tabs), func(col *int) { c.Int(col) }); !hasOwnTabs {
		g.tabs = nil
	}
	if c.IsReading() && c.Require(len(rows) == size.Rows && g.cursor.row < size.Rows && g.cursor.col <= size.Cols) {
		g.paintStored(rows)
	}
	return g
}

func (g *grid) paintStored(rows []storedRow) {
	for y, r := range rows {
		cells, undimmed := []rune(r.cells), []rune(r.undimmed)
		for col, cell := range cells[:min(len(cells), g.size.Cols)] {
			isDim := cell != ' ' && col < len(undimmed) && undimmed[col] == ' '
			_, isProtected := slices.BinarySearch(r.protectedCols, col)
			g.put(col, y, cell, lookOf(vt.Look{Pen: vt.PenWith(isDim, isProtected)}))
		}
		if y+1 < len(rows) {
			g.continues[y+1] = r.wraps
		}
	}
}

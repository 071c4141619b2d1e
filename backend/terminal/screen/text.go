package screen

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A vt10x cell holds one rune and takes one column, so some runes stand for more, or less.
const (
	// filler is the second half of a wide character, or the column skipped before one.
	filler = '\uffff'
	// firstCluster starts the private plane whose runes stand for a character with combining marks.
	firstCluster = 0x100000
	// maxClusters and maxClusterBytes hold any real text; past them, further marks are dropped.
	maxClusters     = 4096
	maxClusterBytes = 32
)

func runeWidth(r rune) int {
	const firstMark, firstJamoVowel, lastJamo = 0x300, 0x1160, 0x11ff
	const firstBox, lastBlock = 0x2500, 0x259f // agents draw with little else
	if r < firstMark || (r >= firstBox && r <= lastBlock) || r == utf8.RuneError {
		return 1
	}
	if (r >= firstJamoVowel && r <= lastJamo) || unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// isWide takes any cluster for wide, so it is only for cells that a filler follows.
func isWide(cell rune) bool { return cell >= firstCluster || runeWidth(cell) == 2 }

// clusters gives each character with combining marks a rune of its own.
type clusters struct {
	texts []string
	runes map[string]rune
}

func (c *clusters) expand(cell rune) string {
	if cell >= firstCluster {
		return c.texts[cell-firstCluster]
	}
	return string(cell)
}

func (c *clusters) join(cell, mark rune) rune {
	text := c.expand(cell) + string(mark)
	if joined, ok := c.runes[text]; ok {
		return joined
	}
	if len(c.texts) == maxClusters || len(text) > maxClusterBytes {
		return cell
	}
	if c.runes == nil {
		c.runes = map[string]rune{}
	}
	c.runes[text] = firstCluster + rune(len(c.texts))
	c.texts = append(c.texts, text)
	return c.runes[text]
}

// text turns a row's cells into what they show, without trailing spaces.
func (c *clusters) text(cells string) string { return strings.TrimRight(c.spell(cells), " ") }

func (c *clusters) spell(cells string) string {
	if !strings.ContainsFunc(cells, func(r rune) bool { return r >= filler }) {
		return cells
	}
	var text strings.Builder
	for _, cell := range cells {
		if cell != filler {
			text.WriteString(c.expand(cell))
		}
	}
	return text.String()
}

func (f *filter) Text(text []byte) {
	f.grid.setPen(f.state.Pen.Dim(), f.state.LineDrawing())
	for len(text) > 0 {
		switch r, size := utf8.DecodeRune(text); {
		case r < ' ':
			f.format(text[0])
			text = text[size:]
		case isNarrow(r) && !f.state.Insert:
			text = f.printNarrow(text)
		default:
			f.print(r)
			text = text[size:]
		}
	}
}

// isNarrow reports whether vt10x can take a character as it is.
func isNarrow(r rune) bool { return r >= ' ' && r < filler && runeWidth(r) == 1 }

// printNarrow writes as many of the leading narrow characters as fit the row, and returns the rest.
func (f *filter) printNarrow(text []byte) []byte {
	n := 0
	for room := f.makeRoom(1); room > 0 && n < len(text); room-- {
		r, size := utf8.DecodeRune(text[n:])
		if !isNarrow(r) {
			break
		}
		f.last, n = r, n+size
	}
	f.grid.write(text[:n])
	f.mendRight()
	return text[n:]
}

func (f *filter) print(r rune) {
	if r == filler || r >= firstCluster {
		r = utf8.RuneError
	}
	cells := runeWidth(r)
	if cells == 0 {
		f.combine(r)
		return
	}
	if f.makeRoom(cells) < cells {
		return
	}
	if f.state.Insert {
		if f.grid.nextCol() == f.grid.size.Cols {
			f.grid.writeString("\r\n") // vt10x would wrap only after the insertion
		}
		f.grid.shift('@', cells)
	}
	f.grid.writeRune(r)
	if cells == 2 {
		f.grid.writeRune(filler)
	}
	f.mendRight()
	f.last = r
}

// makeRoom prepares for a character of so many cells, and returns the cells free in its row.
func (f *filter) makeRoom(cells int) int {
	g := f.grid
	col := g.nextCol()
	_, y := g.cursor()
	switch {
	case col+cells <= g.size.Cols:
		g.cutAt(col)
		return g.size.Cols - col
	case f.state.NoWrap || cells > g.size.Cols:
		if g.moveTo(g.size.Cols-1, y); cells == 1 {
			g.cutAt(g.size.Cols - 1)
		}
		return 1
	case col < g.size.Cols:
		g.writeRune(filler)
	}
	f.beforeLineFeed(true)
	return g.size.Cols
}

// mendRight blanks the second half of a wide character whose first was just overwritten.
func (f *filter) mendRight() {
	g := f.grid
	if col, y := g.cursor(); g.nextCol() == col && g.cell(col, y) == filler {
		g.command('X', 1)
	}
}

func (f *filter) combine(mark rune) {
	g := f.grid
	_, y := g.cursor()
	col := g.nextCol() - 1
	wide := col > 0 && g.cell(col, y) == filler
	if wide {
		col--
	}
	if col < 0 {
		return
	}
	g.moveTo(col, y)
	g.writeRune(f.clusters.join(g.cell(col, y), mark))
	if wide {
		g.writeRune(filler)
	}
}

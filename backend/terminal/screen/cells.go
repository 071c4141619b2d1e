package screen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"heed/backend/terminal/grapheme"
)

// A vt10x cell holds one rune, so some runes stand for more, or less.
const (
	// empty is a cell where nothing has been printed. A resize rewraps spaces, but not these.
	empty = '\x00'
	// filler is the second half of a wide character.
	filler = '\uffff'
	// firstCluster starts the plane whose runes stand for clusters.
	firstCluster = 0x100000
	maxClusters  = utf8.MaxRune + 1 - firstCluster
	// maxClusterBytes holds any real text. Further marks are dropped.
	maxClusterBytes = 128
	// sweepEvery is how many clusters are added before those that no cell holds any more are freed.
	sweepEvery = 4096
)

// row is one row's cells, a rune for each, without empty ones at the end unless it wraps.
type row struct {
	cells string
	// wraps is set when the line goes on in the next row.
	wraps bool
	// looks may go on past the cells.
	looks looks
}

// undimmed returns the cells, with spaces for those that are faint.
func (r row) undimmed() string {
	if !slices.ContainsFunc(r.looks, look.isDim) {
		return r.cells
	}
	cells := []rune(r.cells)
	for col := range cells {
		if r.looks.at(col).isDim() {
			cells[col] = ' '
		}
	}
	return string(cells)
}

// isNarrow may say no of a cluster that is.
func isNarrow(cell rune) bool {
	return cell < utf8.RuneSelf || (cell != filler && cell < firstCluster && grapheme.Width(cell) == 1)
}

func (r row) isBlank() bool { return !r.wraps && strings.TrimRight(r.cells, " "+string(empty)) == "" }

// cluster is the content of a cell that no one rune can stand for.
type cluster struct {
	text  string
	width int
}

// clusters gives each cluster a rune.
type clusters struct {
	all   []cluster
	runes map[cluster]rune
	free  []rune
	// added counts from the last sweep.
	added int
}

func (c *clusters) width(cell rune) int {
	switch {
	case cell < utf8.RuneSelf:
		return 1
	case cell == filler:
		return 0
	case cell >= firstCluster:
		return c.all[cell-firstCluster].width
	default:
		return grapheme.Width(cell)
	}
}

func (c *clusters) content(cell rune) string {
	switch {
	case cell == empty || cell == filler:
		return ""
	case cell >= firstCluster:
		return c.all[cell-firstCluster].text
	default:
		return string(cell)
	}
}

// add returns a cluster's rune, or a sign of missing text if every rune is taken.
func (c *clusters) add(content cluster) rune {
	cell, isKnown := c.runes[content]
	if isKnown {
		return cell
	}
	c.added++
	switch last := len(c.free) - 1; {
	case last >= 0:
		cell, c.free = c.free[last], c.free[:last]
		c.all[cell-firstCluster] = content
	case len(c.all) < maxClusters:
		cell = firstCluster + rune(len(c.all))
		c.all = append(c.all, content)
	case content.width == 2:
		return '〓'
	default:
		return utf8.RuneError
	}
	if c.runes == nil {
		c.runes = map[cluster]rune{}
	}
	c.runes[content] = cell
	return cell
}

// keep frees every cluster that none of the rows holds.
func (c *clusters) keep(rows []row) {
	kept := make([]cluster, len(c.all))
	for _, r := range rows {
		for _, cell := range r.cells {
			if cell >= firstCluster {
				kept[cell-firstCluster] = c.all[cell-firstCluster]
			}
		}
	}
	c.index(kept)
}

// index starts over with these clusters, of which those with no text are free.
func (c *clusters) index(all []cluster) {
	*c = clusters{all: all, runes: map[cluster]rune{}}
	for i, content := range all {
		if cell := firstCluster + rune(i); content.text == "" {
			c.free = append(c.free, cell)
		} else {
			c.runes[content] = cell
		}
	}
}

// text turns a row's cells into what they show, without trailing spaces.
func (c *clusters) text(cells string) string { return strings.TrimRight(c.spell(cells), " ") }

func (c *clusters) spell(cells string) string {
	if !strings.ContainsFunc(cells, func(r rune) bool { return r == empty || r >= utf8.RuneSelf }) {
		return cells
	}
	var text strings.Builder
	text.Grow(len(cells))
	isCovered := false
	for _, cell := range cells {
		switch {
		case isCovered:
		case cell == empty || cell == filler:
			text.WriteByte(' ')
		case cell >= firstCluster:
			text.WriteString(c.content(cell))
		default:
			text.WriteRune(cell)
		}
		isCovered = !isCovered && c.width(cell) == 2
	}
	return text.String()
}

// unpadded returns a wrapping row's cells, without a last column that was skipped for a wide character.
func (c *clusters) unpadded(r, next row) string {
	if first, _ := utf8.DecodeRuneInString(next.cells); c.width(first) == 2 {
		return strings.TrimSuffix(r.cells, string(empty))
	}
	return r.cells
}

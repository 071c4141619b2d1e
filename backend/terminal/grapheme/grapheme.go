// Package grapheme says which characters share a cell, and how wide that is. The page's
// model/graphemes.js has the same rules over the same table, and test/reattach compares the two.
//
// An emoji takes two cells however many code points spell it, as agents count. All other text
// takes the sum of its characters' widths, as shells count. That parts from Unicode's
// clusters where one would need more than two cells, as an Indic conjunct can.
package grapheme

import "slices"

//go:generate node ../../../test/reattach/tables.mjs

// The classes of characters, in the order of tables.mjs.
const (
	narrow = iota
	wide
	// mark takes no room: a combining mark, a format, or a Hangul syllable's vowel or final.
	mark
	// spacingMark takes a cell, but is drawn together with its letter.
	spacingMark
	narrowEmoji
	wideEmoji
	keycapBase
	flagHalf
	skinTone
	joiner
	emojiSelector
)

const (
	classBits = 4
	classMask = 1<<classBits - 1
)

func classOf(r rune) uint8 {
	const firstBox, lastBlock = 0x2500, 0x259f // agents draw with little else
	if (r > '9' && r < '©') || r == ' ' || (r >= firstBox && r <= lastBlock) {
		return narrow
	}
	after, _ := slices.BinarySearch(runs[:], uint32(r)<<classBits|classMask)
	return uint8(runs[after-1] & classMask)
}

// Cluster is what has been printed into one cell so far. The zero value is nothing, as after any control.
type Cluster struct {
	// Kind is the class that decides what can join next.
	Kind  uint8
	Width uint8
	// Joined counts the characters after the first, up to maxJoined.
	Joined uint8
}

// maxJoined is well above the longest emoji. Past it only marks join, so a chain of emoji cannot fill one cell.
const maxJoined = 15

// Next returns the cluster that a character ends, and whether that is this one, continued.
func (c Cluster) Next(r rune) (next Cluster, joins bool) {
	if c.Joined == maxJoined {
		c.Kind = mark
	}
	if next, joins = c.with(classOf(r)); joins {
		next.Joined = min(c.Joined+1, maxJoined)
	}
	return next, joins
}

func (c Cluster) with(class uint8) (next Cluster, joins bool) {
	switch class {
	case narrow, keycapBase:
		return Cluster{Kind: class, Width: 1}, false
	case wide:
		return Cluster{Kind: wide, Width: 2}, false
	case narrowEmoji, wideEmoji:
		if c.Kind == joiner || class == wideEmoji {
			return Cluster{Kind: wideEmoji, Width: 2}, c.Kind == joiner
		}
		return Cluster{Kind: narrowEmoji, Width: 1}, false
	case skinTone:
		return Cluster{Kind: wideEmoji, Width: 2}, c.isEmoji()
	case flagHalf:
		if c.Kind == flagHalf {
			return Cluster{Kind: wide, Width: 2}, true
		}
		return Cluster{Kind: flagHalf, Width: 1}, false
	case spacingMark:
		if c.Width == 1 {
			return Cluster{Kind: wide, Width: 2}, true
		}
		return Cluster{Kind: narrow, Width: 1}, false
	default:
		return c.withMark(class), true
	}
}

func (c Cluster) withMark(class uint8) Cluster {
	switch {
	case class == emojiSelector && c.Kind == keycapBase:
		return Cluster{Kind: wide, Width: 2}
	case !c.isEmoji():
		return Cluster{Kind: mark, Width: c.Width}
	case class == emojiSelector:
		return Cluster{Kind: wideEmoji, Width: 2}
	case class == joiner:
		return Cluster{Kind: joiner, Width: c.Width}
	default:
		return c
	}
}

func (c Cluster) isEmoji() bool { return c.Kind == narrowEmoji || c.Kind == wideEmoji }

// Width returns the cells that a character takes by itself.
func Width(r rune) int {
	alone, _ := Cluster{}.Next(r)
	return int(alone.Width)
}

// Cut parts a row's text at a column. A wide character that lies across that goes to the left.
func Cut(row string, column int) (left, right string) {
	var last Cluster
	cells := 0
	for i, r := range row {
		next, joins := last.Next(r)
		if joins {
			cells -= int(last.Width)
		} else if cells >= column {
			return row[:i], row[i:]
		}
		cells += int(next.Width)
		last = next
	}
	return row, ""
}

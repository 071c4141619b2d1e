// Package text makes what programs print fit to be shown or compared. It does no
// I/O, and knows nothing of terminals or agents.
package text

import (
	"strings"
	"unicode"
)

// Line returns s as one line of valid UTF-8, of at most limit characters. Each run of space,
// control characters and marks of writing direction becomes one space, or none at either end.
// A line that had to be cut ends in an ellipsis. The rest of s is not read, so it may be huge.
func Line(s string, limit int) string {
	var line []rune
	afterGap := false
	for _, r := range s {
		if isGap(r) {
			afterGap = true
			continue
		}
		if afterGap && len(line) > 0 {
			line = append(line, ' ')
		}
		afterGap = false
		line = append(line, r)
		if len(line) > limit {
			return string(line[:max(0, limit-1)]) + "…"
		}
	}
	return string(line)
}

// Lines is PrintableLines without marks of writing direction, which can make a command read as another, or space
// at either end. Past limit bytes it is cut, and ends in an ellipsis.
func Lines(s string, limit int) string {
	if len(s) > limit {
		s = strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return strings.TrimSpace(without(PrintableLines(s), func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }))
}

func isGap(r rune) bool {
	if r < unicode.MaxASCII {
		return r <= ' '
	}
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Printable returns s as valid UTF-8 without control characters, so that it cannot act on a terminal.
func Printable(s string) string { return without(s, unicode.IsControl) }

// PrintableLines is Printable, except that line ends and tabs stay.
func PrintableLines(s string) string {
	return without(s, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

// Flat is Printable with a space for each line end and tab. Unlike Line it keeps
// the length and the spacing, for a path or a command that the reader may copy.
func Flat(s string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(PrintableLines(s))
}

func without(s string, isDropped func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if isDropped(r) {
			return -1
		}
		return r
	}, s)
}

package text

import (
	"strings"
	"unicode"
)

// IsBoxDrawing reports whether r is one of the lines and blocks from which programs draw frames.
func IsBoxDrawing(r rune) bool { return '─' <= r && r <= '▟' }

// IsInvisible reports whether r is space, or takes no room at all.
func IsInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// Unbox drops the padding, borders and scrollbars at both ends of a screen's row.
func Unbox(row string) string {
	return strings.TrimFunc(row, func(r rune) bool {
		return r == ' ' || r == '\u00a0' || r == '|' || IsBoxDrawing(r)
	})
}

// IsContent reports whether Squeeze keeps r.
func IsContent(r rune) bool { return !IsInvisible(r) && !IsBoxDrawing(r) && !unicode.IsMark(r) }

// Squeeze drops the space and frames that a screen adds to a text, and the combining marks
// that it may lose. A squeezed text is found in the squeezed screen however it was wrapped.
func Squeeze(s string) string {
	return without(s, func(r rune) bool { return !IsContent(r) })
}

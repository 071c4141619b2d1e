package messages

import (
	"slices"
	"strings"
	"unicode/utf8"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/text"
	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/screen"
)

const (
	// promptSigns lack "!", which agents show while their box feeds a shell.
	promptSigns = "❯›>*"
	sideBars    = "│┃║▌"
	// tailLength is enough of a message's end to know it by, and fits any prompt box.
	tailLength = 12
)

// frame is how a prompt box is set off from the rest of the screen. Memos hold these numbers.
type frame uint8

const (
	noFrame frame = 0
	// ruled has a line above and below, signed a sign such as ">", and barred a bar on its left.
	ruled frame = 1 << iota
	signed
	barred
	// bare is a visible cursor on a line of its own.
	bare
)

// promptBox is what surrounds the cursor. Agents keep the cursor in their prompt
// box even when they hide it, for the sake of input methods, so no agent's layout need be known.
type promptBox struct {
	frame frame
	// before and after are the text on the cursor's row. Faint text after it, a placeholder, does not count.
	before, after string
	// crowded is set when other rows of the box hold text.
	crowded bool
}

func (p promptBox) looksEmpty() bool { return p.frame != noFrame && p.before == "" && !p.crowded }

func readPromptBox(snapshot screen.Snapshot) promptBox {
	row := snapshot.CursorRow
	left, _ := grapheme.Cut(snapshot.Lines[row], snapshot.CursorCol)
	_, right := grapheme.Cut(snapshot.Undimmed[row], snapshot.CursorCol)
	box := promptBox{before: unbar(left), after: unbar(right)}
	if sign, size := utf8.DecodeRuneInString(box.before); strings.ContainsRune(promptSigns, sign) {
		box.frame, box.before = signed, unbar(box.before[size:])
	}
	above, below := rowAt(snapshot.Lines, row-1), rowAt(snapshot.Lines, row+1)
	if isRule(above) && isRule(below) {
		box.frame |= ruled
		return box
	}
	if bar := strings.IndexAny(left, sideBars); bar >= 0 {
		box.frame |= barred
		_, size := utf8.DecodeRuneInString(left[bar:])
		for up := row - 1; strings.HasPrefix(rowAt(snapshot.Lines, up), left[:bar+size]); up-- {
			box.crowded = box.crowded || isText(snapshot.Lines[up])
		}
	}
	// Text under the cursor is more of a draft or of a menu; text beside and above it is a menu's last choice.
	box.crowded = box.crowded || isText(rowAt(snapshot.Undimmed, row+1)) || box.after != "" && isText(above)
	if box.frame == noFrame && snapshot.CursorVisible && box.after == "" && !isRule(below) {
		box.frame = bare
	}
	return box
}

// pastedLabel is what agents show in place of a long paste, such as "[Pasted text #1 +20 lines]" or "[Its first words... Pasted +20 lines]".
var pastedLabel = lazyregexp.New(`(?i)(?:\[|\.\.\.)paste[^\[\]]*\]$`)

// showsPaste reports whether the prompt box ends, at the cursor, with a text's tail or with a label for it.
func showsPaste(snapshot screen.Snapshot, tail string) bool {
	left, _ := grapheme.Cut(snapshot.Lines[snapshot.CursorRow], snapshot.CursorCol)
	shown := text.Squeeze(strings.Join(snapshot.Lines[:snapshot.CursorRow], "") + left)
	return (strings.HasSuffix(shown, tail) || pastedLabel().MatchString(shown)) && !readPromptBox(snapshot).looksEmpty()
}

// tailOf returns the end of a text, squeezed.
func tailOf(body string) string {
	var tail []rune
	for len(body) > 0 && len(tail) < tailLength {
		r, size := utf8.DecodeLastRuneInString(body)
		body = body[:len(body)-size]
		if text.IsContent(r) {
			tail = append(tail, r)
		}
	}
	slices.Reverse(tail)
	return string(tail)
}

// unbar drops the space, side bars and scrollbar around a row's text.
func unbar(row string) string {
	return strings.TrimFunc(row, func(r rune) bool { return text.IsInvisible(r) || strings.ContainsRune(sideBars+"█", r) })
}

// isRule allows a label within the line.
func isRule(row string) bool {
	first, _ := utf8.DecodeRuneInString(unbar(row))
	return text.IsBoxDrawing(first)
}

func isText(row string) bool { return unbar(row) != "" && !isRule(row) }

func rowAt(rows []string, at int) string {
	if at < 0 || at >= len(rows) {
		return ""
	}
	return rows[at]
}

// Package colours knows what a terminal's colours are: the built-in palettes, how a colour is written, and
// Ghostty's theme files. It does not know config.toml's syntax, nor how anything is drawn.
package colours

import (
	_ "embed" // for the names
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"heed/backend/sys/lazyregexp"
)

// A table of colours, as config.toml has them, has these entries, and those that IndexName gives.
const (
	Foreground    = "foreground"
	Background    = "background"
	Cursor        = "cursor"
	CursorText    = "cursorText"
	Selection     = "selection"
	SelectionText = "selectionText"
)

const paletteSize = 256

var ansiNames = []string{
	"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white",
	"brightBlack", "brightRed", "brightGreen", "brightYellow", "brightBlue", "brightMagenta", "brightCyan", "brightWhite",
}

// IndexName is the entry for one of the 256 indexed colours.
func IndexName(index int) string {
	if index < len(ansiNames) {
		return ansiNames[index]
	}
	return "color" + strconv.Itoa(index)
}

// Entries lists all that a table of colours may have, in the order in which they are written.
func Entries() []string {
	entries := []string{Foreground, Background, Cursor, CursorText, Selection, SelectionText}
	for index := range paletteSize {
		entries = append(entries, IndexName(index))
	}
	return entries
}

// IsEntry reports whether Entries has that name.
func IsEntry(name string) bool {
	if digits, isNumbered := strings.CutPrefix(name, "color"); isNumbered {
		index, err := strconv.ParseUint(digits, 10, 8)
		return err == nil && IndexName(int(index)) == name
	}
	return slices.Contains(ansiNames, name) || slices.Contains([]string{Foreground, Background, Cursor, CursorText, Selection, SelectionText}, name)
}

//go:embed names.txt
var x11Names string

var (
	hexColour = lazyregexp.New(`^(?:#|0x)?([0-9a-f]{3}|[0-9a-f]{6})$`)
	x11Colour = lazyregexp.New(`^rgb:([0-9a-f]{2})(?:[0-9a-f]{2})?/([0-9a-f]{2})(?:[0-9a-f]{2})?/([0-9a-f]{2})(?:[0-9a-f]{2})?$`)
	withAlpha = lazyregexp.New(`^#?[0-9a-f]{8}$`)
	plainName = lazyregexp.New(`^[a-z][a-z0-9]*$`)
)

// Parse gives a colour as #rrggbb. Its error is the fix.
func Parse(written string) (string, error) {
	spec := strings.ToLower(strings.TrimSpace(written))
	if match := hexColour().FindStringSubmatch(spec); match != nil {
		digits := match[1]
		if len(digits) == len("rgb") {
			digits = fmt.Sprintf("%c%[1]c%c%[2]c%c%[3]c", digits[0], digits[1], digits[2])
		}
		return "#" + digits, nil
	}
	if match := x11Colour().FindStringSubmatch(spec); match != nil {
		return "#" + strings.Join(match[1:], ""), nil
	}
	if name := strings.ReplaceAll(spec, " ", ""); plainName().MatchString(name) {
		if _, rest, found := strings.Cut(x11Names, "\n"+name+" "); found {
			return "#" + rest[:len("rrggbb")], nil
		}
	}
	if withAlpha().MatchString(spec) {
		return "", errors.New("a colour cannot be transparent, so use six hex digits, not eight")
	}
	return "", errors.New(`use six or three hex digits, such as "#1e1e2e", or an X11 name, such as "navy"`)
}

// IsDark reports whether a #rrggbb colour is nearer to black than to white. Anything else counts as black.
func IsDark(colour string) bool {
	rgb, _ := strconv.ParseUint(strings.TrimPrefix(colour, "#"), 16, 24)
	red, green, blue := rgb>>16, rgb>>8&0xff, rgb&0xff
	return 299*red+587*green+114*blue < 1000*128
}

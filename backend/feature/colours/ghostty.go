package colours

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/text"
)

// maxExcerpt keeps a message to a line or two.
const maxExcerpt = 60

// ghosttyKeys gives the entry for each of Ghostty's keys that holds one colour.
var ghosttyKeys = map[string]string{
	"foreground": Foreground, "background": Background, "cursor-color": Cursor, "cursor-text": CursorText,
	"selection-background": Selection, "selection-foreground": SelectionText,
}

// cellColours are values that stand for the colours of the cell beneath. Heed takes those of plain text.
var cellColours = map[string]string{"cell-foreground": Foreground, "cell-background": Background}

var (
	ghosttyKey = lazyregexp.New(`^[a-z][a-z0-9-]*$`)
	// Ghostty itself has no comments after a value, but people write them. A # before hex digits starts a colour.
	trailingComment = lazyregexp.New(`^(.*?[^\s=])\s+#.*$`)
)

// ghosttyFile is what a theme file, or a whole config, says about colours.
type ghosttyFile struct {
	// table holds #rrggbb, a key of cellColours, or nothing for a colour that is set back.
	table    map[string]string
	theme    reference
	includes []reference
}

// reference names another file.
type reference struct {
	name string
	line int
}

// parseGhostty passes over the keys that are not about colours. Its error starts with the line.
func parseGhostty(data []byte) (ghosttyFile, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return ghosttyFile{}, fmt.Errorf("line 1: %w", err)
	}
	file := ghosttyFile{table: map[string]string{}}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for index, line := range strings.Split(content, "\n") {
		if err := file.take(strings.TrimSpace(line), index+1); err != nil {
			return ghosttyFile{}, fmt.Errorf("line %d: %w", index+1, err)
		}
	}
	return file, nil
}

func (f *ghosttyFile) take(line string, number int) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	key, value, hasValue := strings.Cut(line, "=")
	key = strings.ReplaceAll(strings.ToLower(unquoted(key)), "_", "-")
	if !ghosttyKey().MatchString(key) {
		return fmt.Errorf("cannot read %s; a Ghostty file has only lines such as background = #1e1e2e, and comments", excerpt(line))
	}
	switch entry, isColour := ghosttyKeys[key]; {
	case !hasValue && (isColour || key == "palette" || key == "theme"): // as in a file that was cut off
		return fmt.Errorf("%s has no = and no value", key)
	case key == "theme":
		f.theme = reference{unquoted(value), number}
	case key == "config-file" && unquoted(value) != "":
		f.includes = append(f.includes, reference{unquoted(value), number})
	case key == "palette":
		return f.takePalette(unquoted(withoutComment(value)))
	case isColour:
		return f.takeColour(key, entry, unquoted(withoutComment(value)))
	default:
		return checkSpelling(key)
	}
	return nil
}

func (f *ghosttyFile) takePalette(value string) error {
	if value == "" {
		for index := range paletteSize {
			f.table[IndexName(index)] = ""
		}
		return nil
	}
	digits, colour, _ := strings.Cut(value, "=")
	digits = strings.TrimSpace(digits)
	index, err := strconv.ParseUint(digits, 10, 8) // first, or 010 would be octal
	if err != nil {
		index, err = strconv.ParseUint(digits, 0, 8)
	}
	if err != nil || unquoted(colour) == "" {
		return fmt.Errorf("palette cannot be %s: use a number from 0 to 255 and a colour, as in palette = 4=#89b4fa", excerpt(value))
	}
	return f.takeColour("palette "+digits, IndexName(int(index)), unquoted(colour))
}

func (f *ghosttyFile) takeColour(key, entry, value string) error {
	followsCell := cellColours[value] != "" && (strings.HasPrefix(entry, Cursor) || strings.HasPrefix(entry, Selection))
	if value == "" || followsCell {
		f.table[entry] = value
		return nil
	}
	colour, err := Parse(value)
	if err != nil {
		return fmt.Errorf("%s cannot be %s: %w", key, excerpt(value), err)
	}
	f.table[entry] = colour
	return nil
}

// checkSpelling catches a colour that would silently be lost. None of Ghostty's other keys is this near to one of these.
func checkSpelling(key string) error {
	const maxTypos = 2
	if len(key) > maxExcerpt {
		return nil
	}
	isNear := func(known string) bool { return text.EditDistance(key, known) <= maxTypos }
	for known := range ghosttyKeys {
		if isNear(known) {
			return fmt.Errorf("there is no key %s; did you mean %q?", excerpt(key), known)
		}
	}
	if isNear("palette") {
		return fmt.Errorf(`there is no key %s; did you mean "palette"?`, excerpt(key))
	}
	return nil
}

func withoutComment(value string) string {
	return trailingComment().ReplaceAllString(strings.TrimSpace(value), "$1")
}

func unquoted(value string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(value), `"'“”‘’`))
}

func excerpt(written string) string { return strconv.Quote(text.Line(written, maxExcerpt)) }

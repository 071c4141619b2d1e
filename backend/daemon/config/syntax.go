package config

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"heed/backend/api"
	"heed/backend/sys/lazyregexp"
)

// maxSkippedLines bounds the work on a file that is wrong throughout, since each one costs a parse.
const maxSkippedLines = 30

const generalFix = `write each setting as name = value, with text in "quotes"`

var (
	// statementStart matches a line that begins a setting or a table, and so continues no list.
	statementStart = lazyregexp.New(`^\s*(\[|[\w.-]+\s*=|"[^"]*"\s*=)`)
	bareColour     = lazyregexp.New(`^[^="]*=\s*#[0-9a-fA-F]{3,8}\b`)
	decimalComma   = lazyregexp.New(`^\d+,\d+$`)
	wordPattern    = lazyregexp.New(`[\w-]+`)
)

// syntaxError is a fault that makes the whole file unreadable.
type syntaxError struct {
	line    int
	message string
}

func (e *syntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

// explain words the parser's error. The parser notices a value that was left open only further down.
func explain(text string, err error) error {
	lines := strings.Split(text, "\n")
	line := 1
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeErr.Position()
	}
	line = min(line, len(lines))
	if start, found := firstUnreadLine(text); found && start < line {
		if closing := missingClose(lines[start-1], lines[line-1], lines[start:]); closing != "" {
			return &syntaxError{start, fmt.Sprintf("`%s` is not closed; add the missing %s", quoteLine(lines[start-1]), closing)}
		}
	}
	written := lines[line-1]
	cause := excerpt(strings.TrimPrefix(err.Error(), "toml: "))
	return &syntaxError{line, fmt.Sprintf("cannot read `%s` (%s); %s", quoteLine(written), cause, syntaxFix(written, cause))}
}

// firstUnreadLine returns the line on which the statement starts that the parser cannot finish.
func firstUnreadLine(text string) (line int, found bool) {
	doc := &document{text: text}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	offset := 0
	for parser.NextExpression() {
		offset = doc.nextLine(doc.locate(parser.Expression(), nil).end)
	}
	for written := range strings.Lines(text[offset:]) {
		if !isBlank(written) {
			return doc.lineOf(statement{start: offset}), parser.Error() != nil
		}
		offset += len(written)
	}
	return 0, false
}

func isBlank(written string) bool {
	written = strings.TrimSpace(written)
	return written == "" || written[0] == '#'
}

// missingClose returns what would end the value that the line opening begins, or "" if the fault lies inside that value.
// blamed is the line at which the parser gave up, and below holds all the lines after opening.
func missingClose(opening, blamed string, below []string) string {
	_, value, _ := strings.Cut(opening, "=")
	rest := strings.Join(below, "\n")
	for _, pair := range [][2]string{{`"""`, `"""`}, {"'''", "'''"}, {"[", "]"}, {"{", "}"}} {
		if !strings.HasPrefix(strings.TrimSpace(value), pair[0]) {
			continue
		}
		ranIntoStatement := pair[0] == "[" && statementStart().MatchString(blamed)
		if ranIntoStatement || isBlank(blamed) || !strings.Contains(rest, pair[1]) {
			return pair[1]
		}
	}
	return ""
}

func syntaxFix(written, cause string) string {
	key, value, _ := strings.Cut(written, "=")
	value, _, _ = strings.Cut(value, "#")
	value = strings.TrimSpace(value)
	switch {
	case strings.Contains(cause, "already"):
		return "keep only one of the two"
	case strings.Contains(strings.ToLower(cause), "utf-8"):
		return "save the file as UTF-8"
	case strings.Contains(strings.TrimSuffix(written, "\r"), "\r"):
		return "save the file with LF or CRLF line ends"
	case bareColour().MatchString(written):
		return `put the colour in quotes, as in "#1e1e2e", since # starts a comment`
	case strings.ContainsAny(written, "“”‘’"):
		return `use straight quotes (")`
	case groupedDigits().MatchString(value):
		return ungroupFix(value).Error()
	case decimalComma().MatchString(value):
		return "write the number with a point, as " + strings.ReplaceAll(value, ",", ".")
	case strings.ContainsAny(written, "\u00a0\u200b"):
		return "retype its spaces: one is not an ordinary space"
	case strings.Contains(written, `\`):
		return "put text with a backslash in 'single quotes'"
	case strings.HasPrefix(value, "[") && !strings.Contains(value, "]"):
		return "add the missing ]"
	}
	if s, err := find(new(api.Settings), strings.TrimSpace(key)); err == nil && value != "" {
		return valueFix(s, value)
	}
	return generalFix
}

// valueFix writes out the value that the user meant, or else says what the setting takes. It offers no other value, which might be copied.
func valueFix(s setting, written string) string {
	meant := strings.Trim(written, `"'`)
	if s.field.Kind() == reflect.Slice {
		meant = strings.NewReplacer(`"`, " ", "'", " ").Replace(written)
	}
	if err := s.assign(typedValue(s.field.Kind(), meant)); err != nil {
		return err.Error()
	}
	line := s.key + " = " + render(s.field.Interface())
	hasInnerQuotes := s.field.Kind() == reflect.String && strings.ContainsAny(meant, `"'`)
	if excerpt(line) != line || hasInnerQuotes {
		return generalFix
	}
	return "write it as " + line
}

// salvage reads what it can of a file with syntax errors, by passing over the lines
// that have them. Each setting that such a line seems to name is doubted.
func salvage(content string) *findings {
	lines := strings.Split(content, "\n")
	var skipped []string
	for range maxSkippedLines {
		doc, err := parse(strings.Join(lines, "\n"))
		if fault, ok := errors.AsType[*syntaxError](err); ok {
			skipped = append(skipped, lines[fault.line-1])
			lines[fault.line-1] = ""
			continue
		}
		f := doc.decode()
		for _, word := range wordPattern().FindAllString(strings.Join(skipped, " "), maxNames) {
			f.doubted[nearest(word)] = true
		}
		return f
	}
	return unreadable()
}

// unreadable is what Heed finds in a file that tells it nothing.
func unreadable() *findings {
	f := newFindings()
	for _, name := range Names() {
		f.doubted[name] = true
	}
	return f
}

package screentext

import (
	"slices"
	"strings"
	"unicode/utf8"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/text"
)

const (
	// errorRows is the most rows that an error takes with its details, not counting a dump.
	errorRows = 6
	// wrappedWidth is the fewest characters in a row that the next may continue.
	wrappedWidth = 60
)

// errorStart matches a row that is an error, and none that only mentions one. Its group leaves out the mark in front.
var errorStart = lazyregexp.New(`^(?:[✗✘✕✖×■⚠❌!⎿]\x{FE0F}? *)?(` +
	`(?:(?i:(?:api |http |fatal )?error|fatal|panic)|[\w.]+(?:Error|Exception))(?: ?[\[(].{1,40}?[\])]| \d{3})?: .+` +
	`|\[(?i:(?:api )?error)[\]:] .+` +
	`|(?:API [Ee]rror|(?:API [Rr]equest|Request|Connection) failed)(?:[:.]? *\(?\d{3}\b.*|: .+|\.?$))`)

var (
	// dumpRow matches a row of a stack trace or of JSON, of which any number may follow an error.
	dumpRow = lazyregexp.New(`^(?:at \S.*(?:\d|\))(?: \{)?$|"[\w-]+": |[{}\[\]],?$)`)
	// A Python traceback ends in an exception, below its last frame. With no message, only its name tells it from a word.
	tracebackFrame = lazyregexp.New(`^File ".+", line \d+`)
	tracebackEnd   = lazyregexp.New(`^(?:[A-Za-z_](?:\.?\w)*: .+|\w+(?:\.\w+)+|[A-Z]\w*[A-Z][a-z]+|Exception)$`)
)

// Failure returns the error in which the output ends, or "". An error that anything but its own
// details follows was got over, and one that a sentence leads up to is a quotation.
func (s Screen) Failure() string {
	rows := s.aboveInput()
	for at, left := len(rows)-1, errorRows; at >= 0 && left > 0; at-- {
		if isDump(rows[at]) {
			continue
		}
		left--
		if failure := errorIn(rows[:at], rows[at]); failure != "" && areDetails(rows[at:]) && !isQuoted(rows[:at], rows[at]) {
			return failure
		}
	}
	return ""
}

// errorIn returns the error that a row states, or "".
func errorIn(before []string, row string) string {
	words := text.Unbox(row)
	if match := errorStart().FindStringSubmatch(words); match != nil {
		return match[1]
	}
	for _, above := range slices.Backward(before) {
		if text.Unbox(above) == "" || indent(above) <= indent(row) {
			break
		}
		if tracebackFrame().MatchString(text.Unbox(above)) && words != "KeyboardInterrupt" {
			return tracebackEnd().FindString(words)
		}
	}
	return ""
}

func isDump(row string) bool { return dumpRow().MatchString(text.Unbox(row)) }

// aboveInput returns the rows up to the last one with text above the line at which the user types.
func (s Screen) aboveInput() []string {
	end := min(max(s.CursorRow, 0), len(s.Lines))
	// Some programs draw a cursor of their own, and leave the terminal's below their status lines.
	for at := end - 1; at >= max(0, end-belowChoices) && !s.hasText(end); at-- {
		isFramed := at > 0 && strings.Contains(s.Lines[at-1], "──")
		if isFramed && patterns().inputLine.MatchString(text.Unbox(s.Lines[at])) {
			end = at
		}
	}
	if s.hasText(end) && errorStart().MatchString(text.Unbox(s.Lines[end])) { // it has no newline
		end++
	}
	for end > 0 && !s.hasText(end-1) {
		end--
	}
	return s.Lines[:end]
}

func (s Screen) hasText(row int) bool { return row < len(s.Lines) && text.Unbox(s.Lines[row]) != "" }

// areDetails reports whether each row after the first is indented below it, is part of a dump, or continues a row that was wrapped.
func areDetails(rows []string) bool {
	for at := 1; at < len(rows); at++ {
		above := text.Unbox(rows[at-1])
		isWrapped := utf8.RuneCountInString(above) >= wrappedWidth && !strings.HasSuffix(above, ".")
		isBelow := indent(rows[at]) > indent(rows[0]) || indent(rows[at]) == indent(rows[0]) && isDump(rows[at])
		if text.Unbox(rows[at]) == "" || !isBelow && !isWrapped {
			return false
		}
	}
	return true
}

// isQuoted reports whether the text before a row ends in a colon. A traceback's last line of code may too, but it is indented.
func isQuoted(before []string, row string) bool {
	for _, above := range slices.Backward(before) {
		if words := text.Unbox(above); words != "" {
			return strings.HasSuffix(words, ":") && indent(above) <= indent(row) || strings.HasPrefix(words, "```")
		}
	}
	return false
}

func indent(row string) int {
	margin, _, _ := strings.Cut(row, text.Unbox(row))
	return utf8.RuneCountInString(margin)
}

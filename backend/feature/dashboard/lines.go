package dashboard

import (
	"slices"
	"strings"
	"unicode"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/text"
	"heed/backend/terminal/screen"
)

// maxLastLines reaches above a dialog's choices, to what it asks.
const maxLastLines = 12

const key = `(?:esc(?:ape)?|enter|return|tab|space|(?:(?:ctrl|shift|alt|option|cmd) ?[+-] ?)+\w+|[↑↓←→⇆⏎/?]+)`

var (
	// keyHint matches "Esc to cancel", "? for shortcuts" and "ctrl+f fullscreen", but not "Enter the name".
	keyHint = lazyregexp.New(`^(?:(?i:(?:press )?` + key + `(?:/` + key + `| again)* (?:to|for) .*)|` + key + `(?:/` + key + `)*:? \w+(?: \w+)?)$`)
	// keyInBrackets matches "(esc)", "(y)" and "(3s · esc to interrupt)" at a line's end.
	keyInBrackets = lazyregexp.New(`(?i) \((?:[a-z]|(?:[^()]*[ ,])?` + key + `(?: to [^()]*)?)\)$`)
	// tip matches the advice on itself that an agent prints while it works.
	tip = lazyregexp.New(`^\W*Tip: `)
	// part is one of the things that an agent sets side by side in a line, with the gap before it.
	part = lazyregexp.New(`(?: +[·•|] +| *)(\S+(?: [^ ·•|]\S*)*)`)
)

// reading is what a screen's last lines depend on.
type reading struct {
	revision           uint64
	isAgent, isBlocked bool
}

// lastLines leaves out blank lines, rules and frames. Of an agent it also leaves out the key hints, and
// the prompt box with all below it, which the cursor shows the place of unless a dialog is open.
func lastLines(shown screen.Snapshot, r reading) []string {
	rows := shown.Lines
	if r.isAgent && !r.isBlocked && shown.CursorRow < len(rows) && slices.ContainsFunc(rows[shown.CursorRow+1:], isDrawn) {
		rows = rows[:shown.CursorRow]
	}
	lines := []string{}
	for _, line := range slices.Backward(rows) {
		if len(lines) == maxLastLines {
			break
		}
		line = strings.TrimRightFunc(line, isPadding)
		if r.isAgent {
			line = withoutKeyHints(strings.TrimLeftFunc(line, isPadding))
		}
		if strings.ContainsFunc(line, isText) {
			lines = append(lines, line)
		}
	}
	slices.Reverse(lines)
	return lines
}

func withoutKeyHints(line string) string {
	if tip().MatchString(line) {
		return ""
	}
	var kept strings.Builder
	for _, match := range part().FindAllStringSubmatch(keyInBrackets().ReplaceAllString(line, ""), -1) {
		if !keyHint().MatchString(match[1]) {
			kept.WriteString(match[0])
		}
	}
	return strings.TrimLeft(kept.String(), " ·|")
}

func isDrawn(line string) bool { return line != "" }

func isText(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isPadding(r rune) bool { return unicode.IsSpace(r) || text.IsBoxDrawing(r) }

// Package screentext reads a screen as a person glancing at it would: does it ask
// something, does it say how to interrupt, has it changed? It knows the habits of
// programs in general, and no program's layout. It has no clock.
package screentext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"heed/backend/sys/text"
)

const (
	// dialogRows is how far above the last line of text a dialog is looked for.
	dialogRows = 24
	// choiceSpacing is the most rows that one choice takes, with its description.
	choiceSpacing = 4
	// belowChoices is the most rows of hints and status under a dialog's last choice.
	belowChoices = 8
)

// UnnamedQuestion stands for a question whose words cannot be found.
const UnnamedQuestion = "Waiting for an answer"

type questionPatterns struct {
	secretPrompt, yesNo, choice, yesOrNoChoice, pickPrompt, dialogHint, interruptHint, inputLine, framedChoice, indentedChoice *regexp.Regexp
}

var patterns = sync.OnceValue(func() questionPatterns {
	return questionPatterns{
		secretPrompt:   regexp.MustCompile(`(?i)[:：?>]$|pass`),
		yesNo:          regexp.MustCompile(`(?i)(?:[\[(]y(?:es)?[/,|]no?(?:[/,|].*)?[\])]|\(y\)es/\(n\)o.*|\by/n)\s*[:?>]*$`),
		choice:         regexp.MustCompile(`^([❯›>→●▶➜]\s*)?\(?\d{1,2}(?:[.)]|\s+\(([●○])\))\s+\S`),
		yesOrNoChoice:  regexp.MustCompile(`^([❯›>→●▶➜]\s*)?(?:Yes|No)\b()`),
		pickPrompt:     regexp.MustCompile(`(?i)(?:[:?]|(?:choice|choose|select|pick|option|number).*>)$`),
		dialogHint:     regexp.MustCompile(`(?i)\benter\b\W{0,3}(?:to )?(?:confirm|select|submit|accept|choose)\b`),
		interruptHint:  regexp.MustCompile(`(?i)\besc\b.{0,12}\b(?:interrupt|cancel|stop)\b`),
		framedChoice:   regexp.MustCompile(`[❯›●▶➜] ?\d[.)] \S`),
		indentedChoice: regexp.MustCompile(`^ +❯ \d\. `),
		inputLine:      regexp.MustCompile(`^[❯›>]($|\s)`),
	}
})

// Screen is what a terminal shows.
type Screen struct {
	Lines     []string
	CursorRow int
	// Secret is set while the terminal reads a line without echo.
	Secret bool
	// InEditor is set if the program has only a part of the screen, in an editor's terminal.
	InEditor bool
}

// Question returns what the screen asks of the user, or "".
func (s Screen) Question() string {
	cursorLine := ""
	if s.CursorRow >= 0 && s.CursorRow < len(s.Lines) {
		cursorLine = text.Unbox(s.Lines[s.CursorRow])
	}
	if s.Secret && patterns().secretPrompt.MatchString(cursorLine) || patterns().yesNo.MatchString(cursorLine) {
		return cursorLine
	}
	rows := bottomRows(s.Lines)
	first, isOpen := findChoices(rows, cursorLine)
	if !isOpen {
		if !slices.ContainsFunc(rows[max(0, len(rows)-belowChoices/2):], patterns().dialogHint.MatchString) {
			return ""
		}
		first = len(rows)
	}
	question := ""
	for _, row := range rows[:first] {
		if strings.HasSuffix(row, "?") {
			question = row
		}
	}
	return cmp.Or(question, UnnamedQuestion)
}

// IsAtInputLine reports whether the cursor is in a row that starts as a prompt box does.
func (s Screen) IsAtInputLine() bool {
	return s.CursorRow >= 0 && s.CursorRow < len(s.Lines) && patterns().inputLine.MatchString(text.Unbox(s.Lines[s.CursorRow]))
}

// ShowsPartOfDialog finds a selected choice anywhere in an editor, whose other windows can surround a dialog, and what
// a small pane leaves of one. A file or a draft may hold such text too, so this only confirms a request that is known.
func (s Screen) ShowsPartOfDialog() bool {
	if s.InEditor && slices.ContainsFunc(s.Lines, patterns().framedChoice.MatchString) {
		return true
	}
	// A prompt box's own mark is not indented.
	isAtChoice := s.IsAtInputLine() && patterns().indentedChoice.MatchString(s.Lines[s.CursorRow])
	rows := bottomRows(s.Lines)
	return isAtChoice || slices.ContainsFunc(rows[max(0, len(rows)-belowChoices/2):], func(row string) bool { return strings.HasPrefix(row, "Esc to cancel") })
}

// OffersInterrupt reports whether the foot of the screen says how to stop the work.
func (s Screen) OffersInterrupt() bool {
	rows := bottomRows(s.Lines)
	return slices.ContainsFunc(rows[max(0, len(rows)-belowChoices):], patterns().interruptHint.MatchString)
}

func bottomRows(lines []string) []string {
	var rows []string
	for _, line := range lines {
		if row := text.Unbox(line); row != "" {
			rows = append(rows, row)
		}
	}
	return rows[max(0, len(rows)-dialogRows):]
}

// findChoices returns the first row of the last list of choices, and whether it
// waits for a pick: one choice is marked, or the cursor asks right below. A
// list in an answer has neither, and has the program's input line under it.
func findChoices(rows []string, cursorLine string) (first int, isOpen bool) {
	last, count, marked := -1, 0, 0
	for at, row := range slices.Backward(rows) {
		match := patterns().choice.FindStringSubmatch(row)
		if match == nil {
			match = patterns().yesOrNoChoice.FindStringSubmatch(row)
		}
		if match == nil {
			if last < 0 && (len(rows)-at > belowChoices || patterns().inputLine.MatchString(row)) || last >= 0 && first-at >= choiceSpacing {
				break
			}
			continue
		}
		first, last, count = at, max(last, at), count+1
		if match[1] != "" || match[2] == "●" {
			marked++
		}
	}
	asksBelow := last == len(rows)-2 && last >= 0 && rows[last+1] == cursorLine && patterns().pickPrompt.MatchString(cursorLine)
	return first, count >= 2 && (marked == 1 || asksBelow)
}

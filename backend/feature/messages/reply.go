package messages

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"heed/backend/sys/text"
	"heed/backend/terminal"
	"heed/backend/terminal/screen"
)

const (
	// replyRows is how far back in the history a reply is looked for.
	replyRows = 2000
	// bullets are the marks with which agents begin each thing that they say or do.
	bullets = "●⏺•✦◆"
	// asideIndent is deeper than any text of a reply: rows that start beyond it are hints at the right edge.
	asideIndent = 40
	// A busy machine can catch the screen before or in its repaint, so it is read every replyPause, for up to replyPatience.
	replyPause, replyPatience = 100 * time.Millisecond, 3 * time.Second
)

// readReply takes an agent's last words from its screen, for when no hook gives them. It gives up when ctx ends.
func readReply(ctx context.Context, t *terminal.Terminal, prompt string) (words string, isRead bool) {
	var earlier string
	for deadline := time.Now().Add(replyPatience); ; earlier = words {
		rows := rowsAbovePromptBox(t)
		words = lastWords(rows, prompt)
		showsTurn := lastBullet(rows) >= 0 || len(afterEcho(rows, prompt)) < len(rows)
		if showsTurn && words != "" && words == earlier || time.Now().After(deadline) {
			return words, true
		}
		select {
		case <-time.After(replyPause):
		case <-ctx.Done():
			return "", false
		}
	}
}

func rowsAbovePromptBox(t *terminal.Terminal) []string {
	snapshot := t.Screen()
	end := snapshot.CursorRow
	for end > 0 && text.Squeeze(snapshot.Undimmed[end-1]) == "" { // a faint footer, such as the time taken
		end--
	}
	rows := snapshot.Lines[:end]
	if !snapshot.Alternate {
		history := t.Text(replyRows)
		rows = slices.Concat(history[:max(0, len(history)-len(screen.TrimBlank(snapshot.Lines)))], rows)
	}
	return rows
}

// lastWords picks from the rows above the prompt box.
func lastWords(rows []string, prompt string) string {
	rows = afterEcho(rows, prompt)
	if at := lastBullet(rows); at >= 0 {
		rows = underBullet(rows[at:])
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row string) bool {
		return row != "" && (text.Squeeze(row) == "" || indentOf(row) > asideIndent)
	})
	indent := asideIndent
	for _, row := range rows {
		if row != "" {
			indent = min(indent, indentOf(row))
		}
	}
	for i, row := range rows {
		rows[i] = strings.TrimRight(row[min(indent, len(row)):], " █")
	}
	return strings.Trim(strings.Join(rows, "\n"), "\n")
}

// afterEcho drops the rows up to the agent's copy of the prompt, if that can be found.
func afterEcho(rows []string, prompt string) []string {
	prompt = text.Squeeze(prompt[:min(len(prompt), maxPreview)])
	for at, row := range slices.Backward(rows) {
		start := strings.TrimLeft(text.Squeeze(row), promptSigns)
		if start == "" || !strings.HasPrefix(prompt, start) && !strings.HasPrefix(start, prompt) {
			continue
		}
		rest := prompt[min(len(start), len(prompt)):]
		for at++; rest != "" && at < len(rows) && strings.HasPrefix(rest, text.Squeeze(rows[at])); at++ {
			rest = rest[len(text.Squeeze(rows[at])):]
		}
		if rest == "" {
			return rows[at:]
		}
	}
	return rows
}

// lastBullet passes over bullets that are indented further than the first, as in a list.
func lastBullet(rows []string) int {
	last := -1
	for at, row := range rows {
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(row, " "))
		if strings.ContainsRune(bullets, first) && indentOf(row) < asideIndent && (last < 0 || indentOf(row) <= indentOf(rows[last])) {
			last = at
		}
	}
	return last
}

// underBullet returns the first row without its bullet, and the rows that are indented under it.
func underBullet(rows []string) []string {
	indent := indentOf(rows[0])
	_, size := utf8.DecodeRuneInString(rows[0][indent:])
	block := []string{rows[0][:indent] + " " + rows[0][indent+size:]}
	for _, row := range rows[1:] {
		if row != "" && indentOf(row) <= indent {
			break
		}
		block = append(block, row)
	}
	return block
}

func indentOf(row string) int { return len(row) - len(strings.TrimLeft(row, " ")) }

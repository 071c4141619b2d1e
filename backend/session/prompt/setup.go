package prompt

import (
	"strings"

	"github.com/kballard/go-shellquote"

	"heed/backend/sys/shellword"
)

// SetUpLine runs a worktree's set-up command, which is in the variable SetUpVariable. What is
// to run next follows it after an &&. Left of an &&, a `set -e` in that command would have no effect.
const (
	SetUpLine     = `. "$HEED_SETUP_SCRIPT"; heed_setup_succeeded`
	SetUpVariable = "HEED_SETUP"
)

// SetUp is what a set-up command that succeeded has left in its shell.
type SetUp struct {
	Folder           string `json:"folder"`
	ChangedVariables bool   `json:"changedVariables"`
}

// Remaining is the line without a set-up command that has succeeded, and so must not run again.
func (l Line) Remaining() string {
	if l.SetUp != nil && IsSetUp(l.Text) {
		return afterSetUp(l.Text)
	}
	return l.Text
}

// SetUpChangedVariables reports whether the line's set-up command has changed the shell, so that Environment is out of date.
func (l Line) SetUpChangedVariables() bool { return l.SetUp != nil && l.SetUp.ChangedVariables }

// IsSetUp reports whether a line starts with a worktree's set-up command.
func IsSetUp(line string) bool { return strings.Contains(line, SetUpLine) }

// afterSetUp returns what a line runs once its set-up command has succeeded, or "".
func afterSetUp(line string) string {
	// Run again may have put the whole line behind a cd.
	if _, evaluated, found := strings.Cut(line, " && eval "); found && strings.HasPrefix(line, "cd ") {
		line = withoutEval("eval " + evaluated)
	}
	_, rest, _ := strings.Cut(line, SetUpLine+" && ")
	return withoutEval(rest)
}

// withoutEval undoes the eval in which Heed wraps a line of several commands.
func withoutEval(line string) string {
	if words, _ := shellquote.Split(line); len(words) == 2 && line == shellword.Join("eval", words[1]) {
		return words[1]
	}
	return line
}

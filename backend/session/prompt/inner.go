package prompt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Inner follows an inner shell: one that the start-up files have run before the terminal's own showed
// a prompt, as with `exec script` or `exec zsh`. It prints no marks, so its lines are known only from the
// keys, and its prompt only by how it looks. It is part of a Memo.
type Inner struct {
	IsInFront bool `json:"isInFront,omitempty"`
	// Line is the latest one entered at a prompt, or empty if that is over or not known. Look is that of the prompt.
	Line string `json:"line,omitempty"`
	Look string `json:"look,omitempty"`
	// AtPrompts counts such lines. Others answer a question, or are typed ahead.
	AtPrompts int `json:"atPrompts,omitempty"`
	// Shown is what stood before the cursor when the draft began.
	Shown string `json:"shown,omitempty"`
}

// HasInnerInFront reports whether keys go to an inner shell.
func (s *Shell) HasInnerInFront() bool { return s.Inner.IsInFront && s.Phase == Starting }

// FollowOtherShell takes whether a shell other than the terminal's own is in front.
func (s *Shell) FollowOtherShell(isInFront bool) Step {
	isBack := isInFront && !s.Inner.IsInFront && s.Phase == Starting
	s.Inner.IsInFront = isInFront
	if isBack {
		s.Inner.Line, s.Inner.Shown = "", ""
		s.Leftover, s.draft = s.draft.lastCharacter(), draft{}
	}
	return Step{Returned: isBack}
}

// AwaitsInnerLine reports whether the next key may be the first of a line, so that SeeRow is worth a look at the screen.
// One key may have been the answer to a question.
func (s *Shell) AwaitsInnerLine() bool {
	return s.HasInnerInFront() && !s.draft.edited && len(s.draft.text) <= 1
}

// HasInnerDraft reports whether the user has begun a line at an inner shell's prompt.
func (s *Shell) HasInnerDraft() bool {
	return s.HasInnerInFront() && !s.AwaitsInnerLine() && LookOf(s.Inner.Shown) != ""
}

// SeeRow takes the text before the cursor. The step has Returned set if that looks like a prompt with nothing typed.
func (s *Shell) SeeRow(row string) Step {
	if !s.AwaitsInnerLine() || !s.draft.isEmpty() && strings.HasPrefix(row, s.Inner.Shown) {
		return Step{}
	}
	if s.Leftover != "" && strings.HasSuffix(row, s.Leftover) {
		row = ""
	}
	s.Inner.Shown, s.draft = row, draft{}
	return Step{Returned: LookOf(row) != ""}
}

func (s *Shell) enterInner() {
	inner := &s.Inner
	look := LookOf(inner.Shown)
	inner.Shown = ""
	if s.draft.isEmpty() {
		return
	}
	line := strings.TrimSpace(s.draft.line())
	if s.draft.mayStartWithSpace() {
		line = ""
	}
	s.innerLines = append(s.innerLines, line)
	if look != "" {
		inner.Line, inner.Look = line, look
		inner.AtPrompts++
	}
}

// changeMarks are what prompts add while a repository has changes.
const changeMarks = " ✗✘✔✓±●"

// LookOf reduces a prompt to what stays as the folder, the branch and the time change: its first word and its last
// sign, as in "ann $". One that ends in no sign is kept whole. The result is "" for a question, and for an empty row.
func LookOf(row string) string {
	row = strings.Trim(row, changeMarks)
	last, _ := utf8.DecodeLastRuneInString(row)
	if row == "" || strings.ContainsRune("?:.", last) || strings.Contains(strings.ToLower(row), "y/n") {
		return ""
	}
	if unicode.IsLetter(last) || unicode.IsDigit(last) {
		return row
	}
	first, _ := utf8.DecodeRuneInString(row)
	start := string(first)
	switch {
	case unicode.IsDigit(first):
		start = "0"
	case unicode.IsLetter(first):
		start = row[:len(row)-len(strings.TrimLeftFunc(row, unicode.IsLetter))]
	}
	return start + " " + string(last)
}

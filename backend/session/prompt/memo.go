package prompt

import (
	"cmp"
	"slices"

	"heed/backend/session/invocation"
)

// Memo is a Shell as the next daemon reads it, so no field or phase in it changes its meaning.
type Memo struct {
	Key     string `json:"key"`
	Phase   Phase  `json:"phase"`
	Prompts int    `json:"prompts"`
	Lines   int    `json:"lines"`
	Code    int    `json:"code"`
	Line    Line   `json:"line,omitzero"`
	// Environment is left out if it is the line's, and FirstEnvironment if it is the latest.
	Environment      *invocation.Environment `json:"environment,omitempty"`
	FirstEnvironment *invocation.Environment `json:"firstEnvironment,omitempty"`

	MarksOnlyPrompts bool   `json:"marksOnlyPrompts,omitempty"`
	Reporting        bool   `json:"reporting,omitempty"`
	Report           []byte `json:"report,omitempty"`

	TypedAhead bool      `json:"typedAhead,omitempty"`
	Leftover   string    `json:"leftover,omitempty"`
	Filled     bool      `json:"filled,omitempty"`
	Draft      draftMemo `json:"draft,omitzero"`
	Entered    draftMemo `json:"entered,omitzero"`
	Inner      Inner     `json:"inner,omitzero"`
}

type draftMemo struct {
	Text   []byte `json:"text,omitempty"`
	Edited bool   `json:"edited,omitempty"`
	Raw    bool   `json:"raw,omitempty"`
}

// Memo shares nothing with the shell that the shell would change.
func (s *Shell) Memo() Memo {
	memo := Memo{
		Key: s.Key, Phase: s.Phase, Prompts: s.Prompts, Lines: s.Lines, Code: s.Code, Line: s.Line, Inner: s.Inner,
		MarksOnlyPrompts: s.MarksOnlyPrompts, Reporting: s.Reporting, Report: slices.Clone(s.report),
		TypedAhead: s.TypedAhead, Leftover: s.Leftover, Filled: s.filled, Draft: s.draft.memo(), Entered: s.entered.memo(),
	}
	if s.Environment != s.Line.Environment {
		memo.Environment = s.Environment
	}
	if s.FirstEnvironment != s.Environment {
		memo.FirstEnvironment = s.FirstEnvironment
	}
	return memo
}

// Recall returns the shell that a memo describes.
func (memo Memo) Recall() Shell {
	s := Shell{
		Key: memo.Key, Phase: memo.Phase, Prompts: memo.Prompts, Lines: memo.Lines, Code: memo.Code, Line: memo.Line, Inner: memo.Inner,
		MarksOnlyPrompts: memo.MarksOnlyPrompts, Reporting: memo.Reporting, report: memo.Report,
		TypedAhead: memo.TypedAhead, Leftover: memo.Leftover, filled: memo.Filled, draft: memo.Draft.recall(), entered: memo.Entered.recall(),
	}
	s.Environment = cmp.Or(memo.Environment, s.Line.Environment)
	s.FirstEnvironment = cmp.Or(memo.FirstEnvironment, s.Environment)
	return s
}

func (d *draft) memo() draftMemo {
	return draftMemo{Text: slices.Clone(d.text), Edited: d.edited, Raw: d.raw}
}

func (memo draftMemo) recall() draft {
	return draft{text: memo.Text, edited: memo.Edited, raw: memo.Raw}
}

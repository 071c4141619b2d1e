package tracker

import (
	"time"

	"heed/backend/api"
	"heed/backend/sys/text"
)

// maxDetail is about what a banner shows, in characters.
const maxDetail = 200

// Verdict is what a source or a rule says of a process. The zero value says nothing. It is part of a Memo.
type Verdict struct {
	State  api.State  `json:"state"`
	Source api.Source `json:"source"`
	// Rule says why, for heed explain. Detail is the line on the tab.
	Rule   string `json:"rule,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Outcome makes an idle verdict an ending: finished, failed or interrupted. Rules repeat an ending until turns.go records it.
	Outcome api.Outcome `json:"outcome,omitempty"`
	// At is when the work began, the turn ended or the newest request was made. It is zero if the source cannot tell.
	At time.Time `json:"at,omitzero"`
	// Unexplained marks an agent that has stopped with no hook to say why.
	Unexplained bool `json:"unexplained,omitempty"`

	// held is set if a hold has kept this verdict from before.
	held bool
}

func (v Verdict) known() bool { return v.State != "" }

// active tells a verdict with news from one that only says "at rest".
func (v Verdict) active() bool {
	return v.State == api.StateWorking || v.State == api.StateBlocked || v.Outcome != ""
}

// FinishedBy reports whether this is a source's word that the turn ended normally.
func (v Verdict) FinishedBy(source api.Source) bool {
	return v.Outcome == api.OutcomeFinished && v.Source == source
}

// WithOutcome corrects an ending. The detail belonged to the old outcome, and is dropped.
func (v Verdict) WithOutcome(outcome api.Outcome) Verdict {
	v.Outcome, v.Detail = outcome, ""
	return v
}

func (v Verdict) isScreenRequest() bool {
	return v.State == api.StateBlocked && v.Source == api.SourceGuess
}

func ending(source api.Source, outcome api.Outcome, rule, detail string, at time.Time) Verdict {
	return Verdict{State: api.StateIdle, Source: source, Outcome: outcome, Rule: rule, Detail: asDetail(detail), At: at}
}

func (v Verdict) unexplained(since time.Time) Verdict {
	v.Unexplained, v.At = true, since
	return v
}

// blockedByScreen counts as a guess, even when one of the agent's own screen rules found it.
func blockedByScreen(detail string, at time.Time) Verdict {
	return Verdict{State: api.StateBlocked, Source: api.SourceGuess, Detail: asDetail(detail), At: at}
}

func asDetail(words string) string { return text.Line(words, maxDetail) }

package api

import (
	"fmt"
	"time"
)

// State is what is true of a terminal's program now.
type State string

// The states.
const (
	StateUnknown State = "unknown"
	StateWorking State = "working"
	StateBlocked State = "blocked"
	StateIdle    State = "idle"
)

// Attention is what the user has not yet seen.
type Attention string

// The kinds of attention.
const (
	AttentionNone       Attention = "none"
	AttentionFinished   Attention = "finished"
	AttentionNeedsInput Attention = "needs_input"
	AttentionFailed     Attention = "failed"
)

// Source is why Heed believes a state.
type Source string

// The sources.
const (
	SourceProgram Source = "program"
	SourceHook    Source = "hook"
	SourceTitle   Source = "title"
	SourceProcess Source = "process"
	SourceGuess   Source = "guess"
	SourceNone    Source = "none"
)

// Outcome is how a turn ended. Unlike attention, focus does not clear it.
type Outcome string

// The outcomes.
const (
	OutcomeNone        Outcome = "none"
	OutcomeFinished    Outcome = "finished"
	OutcomeFailed      Outcome = "failed"
	OutcomeInterrupted Outcome = "interrupted"
	// OutcomeEnded is a long command whose exit code the shell did not give.
	OutcomeEnded Outcome = "ended"
)

// Activity is a terminal's resolved status.
type Activity struct {
	State     State     `json:"state"`
	Attention Attention `json:"attention"`
	Source    Source    `json:"source"`
	// Detail is one line: what the agent is doing, asks or last said.
	Detail    string    `json:"detail"`
	ChangedAt time.Time `json:"changedAt"`
}

// ReportsIdle reports whether the program itself says that it is at rest. Only then may Heed act on it.
func (a Activity) ReportsIdle() bool {
	return a.State == StateIdle && (a.Source == SourceProgram || a.Source == SourceHook || a.Source == SourceTitle)
}

// PlainState is a state in the vocabulary of scripts and OSC 7770.
type PlainState string

// The plain states.
const (
	PlainBusy     PlainState = "busy"
	PlainIdle     PlainState = "idle"
	PlainAwaiting PlainState = "awaiting"
)

// Check refuses a word that is none of the plain states.
func (s PlainState) Check() error {
	if s != PlainBusy && s != PlainIdle && s != PlainAwaiting {
		return fmt.Errorf("%q is not a state: use busy, idle or awaiting", s)
	}
	return nil
}

// Report is a script's word on its own state, sent over the socket.
type Report struct {
	TerminalID string     `json:"terminalId"`
	State      PlainState `json:"state"`
}

// TokenReport is the body of POST /api/terminal-activity.
type TokenReport struct {
	TerminalID string `json:"terminalId"`
	Token      string `json:"token"`
	// State is running, idle or needs-input.
	State string `json:"state"`
}

// Explanation is a terminal's status with the evidence for it.
type Explanation struct {
	Terminal Terminal `json:"terminal"`
	// Focused is set while the user counts as watching, which keeps the terminal silent.
	Focused bool `json:"focused"`
	// Rule names what decides the state now.
	Rule string `json:"rule"`
	// Signals holds the most recent signals, oldest first.
	Signals []SignalRecord `json:"signals"`
}

// SignalRecord is one signal that the tracker used or dropped.
type SignalRecord struct {
	At     time.Time `json:"at"`
	Source Source    `json:"source"`
	Signal string    `json:"signal"`
	Used   bool      `json:"used"`
	// Reason names the rule that applied, or why the signal was dropped.
	Reason string `json:"reason"`
}

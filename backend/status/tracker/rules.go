package tracker

import (
	"time"

	"heed/backend/status/osc7501"
	"heed/backend/sys/lazyregexp"
)

// Rule is one row of the table in table.go. Its functions change nothing.
type Rule struct {
	// Name is shown by heed explain. Without one, the verdict names its own reason.
	Name    string
	Applies func(Facts) bool
	// From and Until, where set, limit the rule to a stretch of time. The tracker wakes for both.
	From, Until func(Facts) time.Time
	// Gives is nil for a hold, which leaves the dot as it is. Any part of the table can have holds.
	Gives func(Facts) Verdict
}

// Rules is how one agent differs from what the table expects. The zero value takes every report at its word.
type Rules struct {
	// Own is the agent's part of the table.
	Own []Rule
	// Correct rewrites an OSC 7501 report that is known to mislead. Cancelled says that Esc or Ctrl-C came just before.
	Correct func(report osc7501.Report, cancelled bool) osc7501.Report
	// VagueRequests are what the agent's OSC 7501 report says in place of a request that is too long for it.
	VagueRequests []string
	// Housekeeping adds to the slash commands that look like a turn, but leave nothing to read.
	Housekeeping []string
	// BareHousekeeping lists those that do so only alone on their line. Further words are a prompt.
	BareHousekeeping []string

	// OwnWork is set for an agent whose OSC 7501 reports also tell of other terminals' conversations, each under its id. It matches
	// the screen while the conversation on show has a turn under way. The reports then count only until a hook speaks, and only
	// for a turn that a line submitted here began, or that this screen has shown.
	OwnWork lazyregexp.Pattern

	// SilentKeys is set if no hook tells that the user has approved, denied or interrupted. A key then answers
	// the requests once the screen asks nothing. It ends the turn if the output stops and the title shows no state.
	SilentKeys bool
	// TurnsOverlap is set if a subagent's events differ from the agent's own only in their Turn.
	TurnsOverlap bool
	// TitleSpins is set if a working title is animated, so that one that stands still has expired.
	TitleSpins bool

	// Dialogs and FailureLine are the screen rules. They are matched against the screen's lines, joined by newlines.
	Dialogs []Dialog
	// The last match of FailureLine counts. Text in its groups is why the turn failed; a match with none is a later reply.
	// With or without one, a guessed turn fails if the screen ends in what looks like an error.
	FailureLine lazyregexp.Pattern
	// Busy matches the screen while the agent or a subagent works: see busy.go. Ready, which needs it, matches the prompt box.
	Busy, Ready lazyregexp.Pattern
}

// Dialog is a request that the agent shows on its screen and reports nowhere else.
type Dialog struct {
	// Name is shown by heed explain, and Detail on the tab, unless Pattern has a group named detail that matches some text.
	Name, Detail string
	// When limits the search to the times when the dialog can be open, since a conversation can quote any text.
	When    func(Facts) bool
	Pattern lazyregexp.Pattern
}

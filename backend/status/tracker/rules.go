package tracker

import "regexp"

// Rules names the holes in one agent's reports, and what closes them. The zero
// value takes every report at its word.
type Rules struct {
	// Correct rewrites an OSC 7501 report that is known to mislead.
	Correct func(Report) Report
	// DoneIgnoresChildren: OSC 7501 says done while subagents still work. Hooks count them.
	DoneIgnoresChildren bool
	// FalseStarts: it says working for an instant whenever a conversation opens.
	FalseStarts bool
	// FalseFinishes: it may say done for an instant between a prompt and its working.
	FalseFinishes bool

	// SilentKeys: no hook follows an approval, a denial or an interrupt, or says
	// that a finished turn goes on. Where the title has no say, the user's key
	// and what the output then does decide.
	SilentKeys bool
	// SilentFailure: every ending but an error has a hook, so a title that comes to rest without one means an error.
	SilentFailure bool
	// FinishHidesInterrupt: the hook for a finished turn also follows Esc.
	FinishHidesInterrupt bool
	// AsksReviewer: a request may go to a model in place of the user, so it counts only once the title stops working.
	AsksReviewer bool

	// TitleSpins: a working title is animated, so one that stands still has expired.
	TitleSpins bool
	// TitleBlinks: a blocked title alternates with the working one.
	TitleBlinks bool
	// TitleHidesRequests: the title is the same at rest and at a request.
	TitleHidesRequests bool

	Dialogs []Dialog
	// FailureLine is a screen rule for errors. Its last match counts: with text in
	// its group, the turn failed for that reason; with none, a reply came later.
	// It applies to a failure with no reason, and to a finish that only a title or a guess tells of.
	FailureLine *regexp.Regexp
}

// Dialog is a screen rule: a request that nothing else reports.
type Dialog struct {
	// Name is shown by heed explain, and Detail on the tab.
	Name, Detail string
	When         Occasion
	// Pattern is matched against the screen's lines, joined by newlines.
	Pattern *regexp.Regexp
}

// Occasion limits when a Dialog is looked for, since a conversation can quote any text.
type Occasion int

// The occasions.
const (
	BeforeFirstTurn Occasion = iota
	AfterTurn
	// WhenTitleRests applies while the title is the only source.
	WhenTitleRests
	// DuringTurn applies unless the program reports its own status.
	DuringTurn
)

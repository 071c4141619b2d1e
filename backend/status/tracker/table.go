package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/api"
)

// table gives a process its verdict. It has five parts, which are tried from top to
// bottom. In each part, the first rule that applies and is within its From and Until
// replaces the verdict so far. A rule with no Name keeps the name that its verdict came with.
func table(own []Rule) [5][]Rule { return [...][]Rule{sources, silentEndings, own, holds, screenRules} }

// 1. What the strongest source says: OSC 7501, then hooks and the title, then a guess.
var sources = []Rule{{
	// "the program says blocked", and the like, from program.go.
	Applies: func(f Facts) bool { return f.program.verdict.known() },
	Gives:   programVerdict,
}, {
	// "a hook reports a request", unless the title has since turned to work or to rest. An agent
	// whose title also rests at a request has a rule of its own that brings this verdict back.
	Applies: func(f Facts) bool { return f.Request().known() && !f.title.movedOnSince(f.Request().At) },
	Gives:   Facts.Request,
}, {
	// A title cannot tell one request from the next, so this verdict has no time and calls the user only once.
	Name:    "the title shows a request",
	Applies: func(f Facts) bool { return f.Title() == api.StateBlocked && !f.wasStoppedByHook() },
	Gives: func(f Facts) Verdict {
		return Verdict{State: api.StateBlocked, Source: api.SourceTitle, Detail: f.hooks.work.Detail}
	},
}, {
	// "a hook reports work"
	Applies: func(f Facts) bool { return f.hooks.work.known() },
	Gives:   func(f Facts) Verdict { return f.hooks.work },
}, {
	// "a subagent still works"
	Applies: func(f Facts) bool { return f.endedBy(api.SourceHook) && f.Subagents() > 0 },
	Gives:   WaitForSubagents,
}, {
	// "a hook reports the end of the turn", and the other endings from hooks.go and title.go.
	Applies: func(f Facts) bool { return f.endedBy(api.SourceHook) || f.endedBy(api.SourceTitle) },
	Gives:   func(f Facts) Verdict { return f.ending },
}, {
	Name: "the title shows it",
	Applies: func(f Facts) bool {
		return f.Title() == api.StateWorking || f.Title() == api.StateIdle && !f.hooks.heard
	},
	Gives: func(f Facts) Verdict { return Verdict{State: f.Title(), Source: api.SourceTitle, At: f.title.since} },
}, {
	Name:    "no turn is under way",
	Applies: func(f Facts) bool { return f.hooks.heard },
	Gives:   gives(api.StateIdle, api.SourceHook),
}, {
	// The guesses begin here. They are reached only while no source above has spoken.
	Name:    "the screen asks a question",
	Applies: func(f Facts) bool { return f.screen.question != "" },
	From:    func(f Facts) time.Time { return f.screen.questionAt.Add(questionDelay) },
	Gives:   func(f Facts) Verdict { return blockedByScreen(f.screen.question, f.screen.nextQuestionAt) },
}, {
	// A bell or a desktop notification.
	Applies: func(f Facts) bool { return f.endedBy(api.SourceGuess) && f.screen.question == "" },
	From:    func(f Facts) time.Time { return f.ending.At.Add(alertDelay) },
	Gives:   func(f Facts) Verdict { return f.ending },
}, {
	Name:    "the screen went still",
	Applies: func(f Facts) bool { return f.guess.working && f.screen.question == "" },
	From:    guessEndsAt,
	Gives:   guessedEnding,
}, {
	Name:    "the screen keeps changing after a submitted line",
	Applies: func(f Facts) bool { return f.guess.working },
	Gives:   gives(api.StateWorking, api.SourceGuess),
}, {
	Name:    "nothing suggests work",
	Applies: func(f Facts) bool { return f.guess.rested || f.kind == Agent },
	Gives:   gives(api.StateIdle, api.SourceGuess),
}}

// 2. Most agents send no hook when a turn is interrupted, denied or given up. These rules notice that.
// Those in busy.go come first, for an agent whose screen says whether it works.
var silentEndings = slices.Concat(busyRules, []Rule{{
	Name:    "an error, then no more output",
	Applies: func(f Facts) bool { return f.hooks.trouble.known() && f.hooksInTurn() && f.Source != api.SourceProgram },
	From:    func(f Facts) time.Time { return f.quietAt(f.hooks.trouble.At, retryStillness) },
	Gives:   func(f Facts) Verdict { return f.hooks.trouble },
}, {
	Name: "the title came to rest with no hook",
	Applies: func(f Facts) bool {
		return f.hooksSayWorking() && f.Title() == api.StateIdle && f.title.since.After(f.At)
	},
	Gives: func(f Facts) Verdict {
		return cmp.Or(f.hooks.trouble, interrupted(f)).unexplained(latest(f.title.since, f.hooks.activeAt))
	},
}, {
	Name:    "the output stopped after housekeeping",
	Applies: func(f Facts) bool { return f.hooksSayWorking() && f.hooks.tidying && f.Title() != api.StateWorking },
	From:    func(f Facts) time.Time { return f.quietAt(f.hooks.activeAt, tidyStillness) },
	Gives:   interrupted,
}, {
	Name: "the output stopped after the user's key",
	Applies: func(f Facts) bool {
		return f.hooksSayWorking() && f.goesByOutput() && f.keyMayHaveStopped()
	},
	From:  func(f Facts) time.Time { return f.quietAt(f.hooks.keys.stopAt, stillness) },
	Gives: interrupted,
}, unseenStop, {
	Name:    hooksNeverEnded,
	Applies: func(f Facts) bool { return f.mayNeverEnd() && !f.screen.hinted && f.screen.question == "" },
	From:    func(f Facts) time.Time { return latest(f.outputAt, f.hooks.activeAt).Add(stall) },
	Gives:   unreportedEnding,
}, {
	// An agent that shows no animation, as for a screen reader, is believed.
	Name: "the agent went still with no hook",
	Applies: func(f Facts) bool {
		return f.hooksSayWorking() && f.animatedAt.After(f.At) && (f.goesByOutput() || f.Title() == api.StateIdle)
	},
	From:  func(f Facts) time.Time { return latest(f.outputAt, f.hooks.activeAt).Add(stall) },
	Gives: interrupted,
}})

// 3. The agent's own rules come here. They are Rules.Own in its file in package agent, and may undo parts 1 and 2.

// 4. Holds. An ending that may yet be taken back or explained leaves the dot as it is.
var holds = []Rule{{
	Name:    "the reason for the stop may follow",
	Applies: func(f Facts) bool { return f.Unexplained && f.turn.open },
	Until:   func(f Facts) time.Time { return f.At.Add(reasonGrace) },
}, {
	Name:    "the agent may pick up its subagent's result",
	Applies: func(f Facts) bool { return f.FinishedBy(api.SourceHook) && f.hooks.childStopAt.After(f.At) },
	Until:   func(f Facts) time.Time { return f.hooks.childStopAt.Add(followUpGrace) },
}, {
	Name:    "the title still shows work",
	Applies: func(f Facts) bool { return f.FinishedBy(api.SourceHook) && f.Title() == api.StateWorking },
}, {
	Name: "the title has only just come to rest",
	Applies: func(f Facts) bool {
		return f.Outcome == api.OutcomeFinished && f.Source != api.SourceProgram && f.Title() == api.StateIdle
	},
	Until: func(f Facts) time.Time { return f.title.since.Add(restGrace) },
}, {
	Name:    "the output goes on",
	Applies: func(f Facts) bool { return f.FinishedBy(api.SourceHook) && f.goesByOutput() },
	Until:   Facts.afterglowEndsAt,
}, {
	Name: "a queued prompt may follow",
	Applies: func(f Facts) bool {
		return f.Outcome == api.OutcomeFinished && f.Source != api.SourceProgram && f.turn.queued
	},
	Until: func(f Facts) time.Time { return f.At.Add(queueGrace) },
}, {
	Name: "a dialog or an error may yet be drawn",
	Applies: func(f Facts) bool {
		return f.turn.open && f.Source != api.SourceGuess && (f.mayHideError() || f.mayHideDialog())
	},
	Until: func(f Facts) time.Time { return latest(f.At, f.hooks.activeAt).Add(paintDelay) },
}}

// 5. The agent's screen rules, for what it shows and never reports. Each looks at the
// verdict so far, and where it applies it overrides any source.
var screenRules = []Rule{{
	Name:    "screen rule for errors",
	Applies: func(f Facts) bool { return f.mayHideError() && f.screen.failure != "" },
	Gives:   func(f Facts) Verdict { return ending(f.Source, api.OutcomeFailed, "", f.screen.failure, f.At) },
}, {
	// "screen rule NAME", for one of Rules.Dialogs whose When holds.
	Applies: func(f Facts) bool { return f.openDialog().known() },
	Gives:   Facts.openDialog,
}, {
	Name:    "the question may only be repainted",
	Applies: func(f Facts) bool { return f.shown.isScreenRequest() && f.State != api.StateBlocked },
	Until:   func(f Facts) time.Time { return f.screen.repaintUntil },
}}

func gives(state api.State, source api.Source) func(Facts) Verdict {
	return func(Facts) Verdict { return Verdict{State: state, Source: source} }
}

func interrupted(f Facts) Verdict {
	return ending(api.SourceHook, api.OutcomeInterrupted, "", "", f.now)
}

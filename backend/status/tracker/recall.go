package tracker

import (
	"cmp"
	"slices"
	"time"

	"heed/backend/status/osc7501"
)

// Recall returns a tracker that carries on from a memo. RulesOf gives an agent's rules by its pid, or nil.
// Every wait for silence begins anew, since nobody has listened since the memo was written.
func Recall(memo Memo, rulesOf func(pid int) *Rules, now time.Time) *Tracker {
	t := New(now)
	t.status = Status{Activity: memo.Activity, StateSince: memo.StateSince, Turn: memo.Turn, Outcome: memo.Outcome, LastMessage: memo.LastMessage}
	t.status.MayBeHousekeeping = memo.MayBeHousekeeping
	t.restDetail, t.lastVerdict = memo.RestDetail, memo.LastVerdict
	t.status.StartedAt, t.status.EndedAt, t.hungUp = memo.StartedAt, memo.CalledAt, memo.HungUp
	t.terminal = terminal{
		now: now, knownAt: now, unread: true, lookedAt: now, outputAt: now, runAt: now,
		lastKey: memo.LastKey, keyAt: memo.KeyAt, cancelAt: memo.CancelAt,
		line: typedLine{start: memo.Typed, isUnsure: memo.IsUnsure, menuOpen: memo.MenuOpen},
	}
	t.command = commandLine{name: memo.Command, startedAt: memo.CommandStartedAt, endedAt: memo.CommandEndedAt, exempt: memo.CommandIsExempt}
	for _, described := range memo.Processes {
		p := described.recall(cmp.Or(rulesOf(described.PID), &Rules{}), now)
		t.processes = append(t.processes, p)
		if described.IsFront {
			t.front = p
		}
		if described.IsSpeaker {
			t.speaker, t.status.Subagents = p, len(p.hooks.children)
		}
	}
	return t
}

func (memo processMemo) recall(rules *Rules, now time.Time) *process {
	began, screen := memo.Turn, memo.Screen
	p := &process{
		pid: memo.PID, name: memo.Name, kind: memo.Kind, rules: rules, isAgent: memo.IsAgent, paused: memo.IsPaused, goneAt: when(memo.IsGone, now, 0),
		shown: memo.Shown, ending: memo.Ending, hasFinished: memo.HasFinished, expectsReport: memo.ExpectsReport,
		promptAt: memo.PromptAt, housekeepingAt: memo.HousekeepingAt, isHousekeepingUnsure: memo.IsHousekeepingUnsure, quitKeyAt: memo.QuitKeyAt,
		turn: turn{
			number: began.Number, open: began.Open, openedAt: began.OpenedAt, closedAt: began.ClosedAt,
			queued: began.Queued, asked: began.Asked, askedAt: began.AskedAt, announced: began.Announced,
		},
		program: programSource{
			records: memo.Program.Records[:min(len(memo.Program.Records), osc7501.MaxRecords)], verdict: memo.Program.Verdict,
			restedAs: memo.Program.RestedAs, failure: memo.Program.Failure, clearedAt: when(memo.Program.Cleared, now, 0),
		},
		signedOffAs: memo.Program.SignedOffAs,
		shared: sharedRecords{
			all: memo.Shared.All, own: memo.Shared.Own, claimedAt: memo.Shared.ClaimedAt,
			left: memo.Shared.Left, leftAt: memo.Shared.LeftAt, showsWork: memo.Shared.ShowsWork,
		},
		hooks: memo.Hooks.recall(now),
		title: titleSource{state: memo.Title.State, since: memo.Title.Since, frameAt: now, stale: memo.Title.Stale, progress: memo.Title.Progress},
		guess: guessSource{
			armed: screen.Armed, working: screen.Working, rested: screen.Rested, announced: screen.Announced,
			steps: screen.Steps, lastAt: now, wideAt: now,
		},
		screen: screenFacts{question: screen.Question, questionAt: screen.QuestionAt, hinted: screen.Hinted, busy: busyFacts{state: screen.Busy}},
	}
	for _, dialog := range rules.Dialogs {
		if slices.Contains(screen.Dialogs, dialog.Name) {
			p.screen.dialogs = append(p.screen.dialogs, dialog)
		}
	}
	return p
}

func (memo hooksMemo) recall(now time.Time) hookSource {
	h := hookSource{
		heard: memo.Heard, plain: memo.Plain, work: memo.Work, trouble: memo.Trouble, lastMessage: memo.LastMessage, lastFailed: memo.LastFailed,
		activeAt: now, turnID: memo.TurnID, prompted: memo.Prompted, tidying: memo.Tidying, endsTurns: memo.EndsTurns, owesEnding: memo.OwesEnding, askedAt: memo.AskedAt,
		keys: dialogKeys{moved: memo.Moved, answerAt: memo.AnswerAt, stopAt: memo.StopAt}, childStopAt: memo.ChildStopAt,
	}
	for _, r := range memo.Requests {
		h.requests = append(h.requests, request{subject: r.Subject, detail: r.Detail, whole: r.Whole, at: r.At, answered: r.Answered})
	}
	for _, id := range memo.Subagents {
		h.children = append(h.children, child{id: id, heardAt: now})
	}
	return h
}

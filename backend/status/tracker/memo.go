package tracker

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/osc7501"
	"heed/backend/terminal/input"
)

// maxMemoMessage keeps a memo small. The whole message has gone to the tracker's listeners long before.
const maxMemoMessage = 16 << 10

// Memo is what another tracker needs to carry on: what the dot shows, and what each process has said and will
// not say again. It leaves out when output came, since time with no daemon must not count as silence.
// Another build reads it, so no field or constant in it changes its meaning.
type Memo struct {
	Activity    api.Activity `json:"activity"`
	StateSince  time.Time    `json:"stateSince"`
	Turn        int          `json:"turn"`
	Outcome     api.Outcome  `json:"outcome"`
	LastMessage string       `json:"lastMessage,omitempty"`
	RestDetail  string       `json:"restDetail,omitempty"`
	LastVerdict Verdict      `json:"lastVerdict,omitzero"`
	StartedAt   time.Time    `json:"startedAt,omitzero"`
	CalledAt    time.Time    `json:"calledAt,omitzero"`
	HungUp      bool         `json:"hungUp,omitempty"`

	MayBeHousekeeping bool `json:"mayBeHousekeeping,omitempty"`

	LastKey  input.Class `json:"lastKey,omitempty"`
	KeyAt    time.Time   `json:"keyAt,omitzero"`
	CancelAt time.Time   `json:"cancelAt,omitzero"`
	Typed    string      `json:"typed,omitempty"`
	IsUnsure bool        `json:"isUnsure,omitempty"`
	MenuOpen bool        `json:"menuOpen,omitempty"`

	Command          string    `json:"command,omitempty"`
	CommandStartedAt time.Time `json:"commandStartedAt,omitzero"`
	CommandEndedAt   time.Time `json:"commandEndedAt,omitzero"`
	CommandIsExempt  bool      `json:"commandIsExempt,omitempty"`

	Processes []processMemo `json:"processes,omitempty"`
}

type processMemo struct {
	PID       int    `json:"pid"`
	Name      string `json:"name"`
	Kind      Kind   `json:"kind"`
	IsFront   bool   `json:"isFront,omitempty"`
	IsSpeaker bool   `json:"isSpeaker,omitempty"`
	IsAgent   bool   `json:"isAgent,omitempty"`
	IsPaused  bool   `json:"isPaused,omitempty"`
	IsGone    bool   `json:"isGone,omitempty"`

	Shown          Verdict   `json:"shown,omitzero"`
	Ending         Verdict   `json:"ending,omitzero"`
	HasFinished    bool      `json:"hasFinished,omitempty"`
	PromptAt       time.Time `json:"promptAt,omitzero"`
	HousekeepingAt time.Time `json:"housekeepingAt,omitzero"`
	QuitKeyAt      time.Time `json:"quitKeyAt,omitzero"`

	IsHousekeepingUnsure bool `json:"isHousekeepingUnsure,omitempty"`
	ExpectsReport        bool `json:"expectsReport,omitempty"`

	Turn    turnMemo    `json:"turn,omitzero"`
	Program programMemo `json:"program,omitzero"`
	Shared  sharedMemo  `json:"shared,omitzero"`
	Hooks   hooksMemo   `json:"hooks,omitzero"`
	Title   titleMemo   `json:"title,omitzero"`
	Screen  screenMemo  `json:"screen,omitzero"`
}

type turnMemo struct {
	Number    int       `json:"number"`
	Open      bool      `json:"open,omitempty"`
	OpenedAt  time.Time `json:"openedAt,omitzero"`
	ClosedAt  time.Time `json:"closedAt,omitzero"`
	Queued    bool      `json:"queued,omitempty"`
	Asked     bool      `json:"asked,omitempty"`
	AskedAt   time.Time `json:"askedAt,omitzero"`
	Announced bool      `json:"announced,omitempty"`
}

type programMemo struct {
	Records  osc7501.Records `json:"records,omitempty"`
	Verdict  Verdict         `json:"verdict,omitzero"`
	RestedAs osc7501.State   `json:"restedAs,omitempty"`
	Failure  Verdict         `json:"failure,omitzero"`
	Cleared  bool            `json:"cleared,omitempty"`

	SignedOffAs osc7501.State `json:"signedOffAs,omitempty"`
}

type sharedMemo struct {
	All       osc7501.Records `json:"all,omitempty"`
	Own       []string        `json:"own,omitempty"`
	ClaimedAt time.Time       `json:"claimedAt,omitzero"`
	Left      string          `json:"left,omitempty"`
	LeftAt    time.Time       `json:"leftAt,omitzero"`
	ShowsWork bool            `json:"showsWork,omitempty"`
}

type hooksMemo struct {
	Heard       bool          `json:"heard,omitempty"`
	Plain       bool          `json:"plain,omitempty"`
	EndsTurns   bool          `json:"endsTurns,omitempty"`
	OwesEnding  bool          `json:"owesEnding,omitempty"`
	Work        Verdict       `json:"work,omitzero"`
	Trouble     Verdict       `json:"trouble,omitzero"`
	LastMessage string        `json:"lastMessage,omitempty"`
	LastFailed  bool          `json:"lastFailed,omitempty"`
	TurnID      string        `json:"turnId,omitempty"`
	Prompted    bool          `json:"prompted,omitempty"`
	Tidying     bool          `json:"tidying,omitempty"`
	Requests    []requestMemo `json:"requests,omitempty"`
	AskedAt     time.Time     `json:"askedAt,omitzero"`
	Moved       bool          `json:"moved,omitempty"`
	AnswerAt    time.Time     `json:"answerAt,omitzero"`
	StopAt      time.Time     `json:"stopAt,omitzero"`
	Subagents   []string      `json:"subagents,omitempty"`
	ChildStopAt time.Time     `json:"subagentStopAt,omitzero"`
}

type requestMemo struct {
	Subject  string    `json:"subject,omitempty"`
	Detail   string    `json:"detail,omitempty"`
	Whole    string    `json:"whole,omitempty"`
	At       time.Time `json:"at"`
	Answered bool      `json:"answered,omitempty"`
}

type titleMemo struct {
	State    api.State `json:"state,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Stale    bool      `json:"stale,omitempty"`
	Progress bool      `json:"progress,omitempty"`
}

// screenMemo holds what the screen last showed, and what was guessed from it.
type screenMemo struct {
	Question   string    `json:"question,omitempty"`
	QuestionAt time.Time `json:"questionAt,omitzero"`
	Dialogs    []string  `json:"dialogs,omitempty"`
	Hinted     bool      `json:"hinted,omitempty"`
	Busy       api.State `json:"busy,omitempty"`
	Armed      bool      `json:"armed,omitempty"`
	Working    bool      `json:"working,omitempty"`
	Rested     bool      `json:"rested,omitempty"`
	Announced  bool      `json:"announced,omitempty"`
	Steps      int       `json:"steps,omitempty"`
}

// Memo describes the tracker for Recall.
func (t *Tracker) Memo() Memo {
	memo := Memo{
		Activity: t.status.Activity, StateSince: t.status.StateSince, Turn: t.status.Turn, Outcome: t.status.Outcome,
		LastMessage: shortened(t.status.LastMessage), RestDetail: t.restDetail, LastVerdict: t.lastVerdict, CalledAt: t.status.EndedAt, HungUp: t.hungUp,
		MayBeHousekeeping: t.status.MayBeHousekeeping, StartedAt: t.status.StartedAt,
		LastKey: t.lastKey, KeyAt: t.keyAt, CancelAt: t.cancelAt, Typed: t.line.start, IsUnsure: t.line.isUnsure, MenuOpen: t.line.menuOpen,
		Command: t.command.name, CommandStartedAt: t.command.startedAt, CommandEndedAt: t.command.endedAt, CommandIsExempt: t.command.exempt,
	}
	for _, p := range t.processes {
		described := p.memo()
		described.IsFront, described.IsSpeaker = p == t.front, p == t.speaker
		memo.Processes = append(memo.Processes, described)
	}
	return memo
}

func shortened(message string) string { return message[:min(len(message), maxMemoMessage)] }

func (p *process) memo() processMemo {
	memo := processMemo{
		PID: p.pid, Name: p.name, Kind: p.kind, IsAgent: p.isAgent, IsPaused: p.paused, IsGone: p.gone(),
		Shown: p.shown, Ending: p.ending, HasFinished: p.hasFinished, ExpectsReport: p.expectsReport,
		PromptAt: p.promptAt, HousekeepingAt: p.housekeepingAt, IsHousekeepingUnsure: p.isHousekeepingUnsure, QuitKeyAt: p.quitKeyAt,
		Turn: turnMemo{
			Number: p.turn.number, Open: p.turn.open, OpenedAt: p.turn.openedAt, ClosedAt: p.turn.closedAt,
			Queued: p.turn.queued, Asked: p.turn.asked, AskedAt: p.turn.askedAt, Announced: p.turn.announced,
		},
		Program: programMemo{
			Records: slices.Clone(p.program.records), Verdict: p.program.verdict, Failure: p.program.failure,
			RestedAs: p.program.restedAs, Cleared: !p.program.clearedAt.IsZero(), SignedOffAs: p.signedOffAs,
		},
		Shared: sharedMemo{
			All: slices.Clone(p.shared.all), Own: slices.Clone(p.shared.own), ClaimedAt: p.shared.claimedAt,
			Left: p.shared.left, LeftAt: p.shared.leftAt, ShowsWork: p.shared.showsWork,
		},
		Hooks: p.hooks.memo(),
		Title: titleMemo{State: p.title.state, Since: p.title.since, Stale: p.title.stale, Progress: p.title.progress},
		Screen: screenMemo{
			Question: p.screen.question, QuestionAt: p.screen.questionAt, Hinted: p.screen.hinted, Busy: p.screen.busy.state,
			Armed: p.guess.armed, Working: p.guess.working, Rested: p.guess.rested, Announced: p.guess.announced, Steps: p.guess.steps,
		},
	}
	for _, dialog := range p.screen.dialogs {
		memo.Screen.Dialogs = append(memo.Screen.Dialogs, dialog.Name)
	}
	return memo
}

func (h *hookSource) memo() hooksMemo {
	memo := hooksMemo{
		Heard: h.heard, Plain: h.plain, Work: h.work, Trouble: h.trouble, LastMessage: shortened(h.lastMessage), LastFailed: h.lastFailed,
		TurnID: h.turnID, Prompted: h.prompted, Tidying: h.tidying, EndsTurns: h.endsTurns, OwesEnding: h.owesEnding, AskedAt: h.askedAt,
		Moved: h.keys.moved, AnswerAt: h.keys.answerAt, StopAt: h.keys.stopAt, ChildStopAt: h.childStopAt,
	}
	for _, r := range h.requests {
		memo.Requests = append(memo.Requests, requestMemo{Subject: r.subject, Detail: r.detail, Whole: r.whole, At: r.at, Answered: r.answered})
	}
	for _, c := range h.children {
		memo.Subagents = append(memo.Subagents, c.id)
	}
	return memo
}

package resume

import (
	"time"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/status/monitor"
)

// Memo is a State as the next daemon reads it, so that an agent which lives on can still be resumed as it was started.
type Memo struct {
	Offer    offerMemo     `json:"offer,omitzero"`
	Resuming *Conversation `json:"resuming,omitempty"`
	Run      *runMemo      `json:"run,omitempty"`
	Reports  reports       `json:"reports,omitzero"`

	OfferedCommand Command `json:"offeredCommand,omitzero"`
	// WaitingCommand has not been typed yet. IsLineUnderWay is set from when a line is typed until it is over.
	WaitingCommand *Command `json:"waitingCommand,omitempty"`
	IsLineUnderWay bool     `json:"isLineUnderWay,omitempty"`

	LineFolder string `json:"lineFolder,omitempty"`
	Changed    string `json:"changed,omitempty"`
	ChangedAt  int    `json:"changedAt,omitempty"`
	SetAccount string `json:"setAccount,omitempty"`
	SetUnknown string `json:"setUnknown,omitempty"`
}

type offerMemo struct {
	Conversation *Conversation `json:"conversation,omitempty"`
	SameShell    bool          `json:"sameShell,omitempty"`
	Lines        int           `json:"lines,omitempty"`
	AfterExit    bool          `json:"afterExit,omitempty"`
}

type runMemo struct {
	Agent    string                 `json:"agent"`
	Program  string                 `json:"program,omitempty"`
	Report   *report                `json:"report,omitempty"`
	Observed invocation.Observation `json:"observed"`
	Lines    int                    `json:"lines"`
	Resumed  *Conversation          `json:"resumed,omitempty"`

	// These are from the last status with the agent in front.
	PID               int       `json:"pid"`
	State             api.State `json:"state"`
	Turn              int       `json:"turn"`
	Headless          bool      `json:"headless,omitempty"`
	Conversation      string    `json:"conversation,omitempty"`
	ConversationEmpty bool      `json:"conversationEmpty,omitempty"`
	AgentCwd          string    `json:"agentCwd,omitempty"`
	Cwd               string    `json:"cwd,omitempty"`

	Title      string    `json:"title,omitempty"`
	AutoTitle  string    `json:"autoTitle,omitempty"`
	OwnName    string    `json:"ownName,omitempty"`
	Difference string    `json:"difference,omitempty"`
	Displaced  offerMemo `json:"displaced,omitzero"`
	HasWorked  bool      `json:"hasWorked,omitempty"`
	LeftAt     time.Time `json:"leftAt,omitzero"`
	QuitKeyAt  time.Time `json:"quitKeyAt,omitzero"`
}

// Memo describes the state for Recall.
func (s *State) Memo() Memo {
	memo := Memo{
		Offer: s.conversations.offer.memo(), Resuming: s.conversations.resuming, Run: s.conversations.run.memo(),
		Reports:        s.conversations.reports.clone(),
		OfferedCommand: s.commands.offer, IsLineUnderWay: s.slot.IsBusy() && !s.slot.IsWaiting(),
		LineFolder: s.history.folder, Changed: s.history.changed, ChangedAt: s.history.changedAt,
		SetAccount: s.history.setAccount, SetUnknown: s.history.setUnknown,
	}
	if s.commands.isWaiting() {
		memo.WaitingCommand = new(s.commands.latest.command)
	}
	return memo
}

// Recall takes on what an earlier daemon knew. If a command still waits for the prompt, it returns that for Offers.Run.
func (s *State) Recall(memo Memo) *Attempt {
	s.conversations.offer = memo.Offer.recall()
	s.conversations.resuming, s.conversations.run = ofKnownAgent(memo.Resuming), memo.Run.recall()
	s.conversations.reports = memo.Reports
	s.commands.offer = memo.OfferedCommand
	s.history.folder = memo.LineFolder
	s.history.changed, s.history.changedAt = memo.Changed, memo.ChangedAt
	s.history.setAccount, s.history.setUnknown = memo.SetAccount, memo.SetUnknown
	if memo.WaitingCommand != nil {
		return s.commands.begin(*memo.WaitingCommand)
	}
	if memo.IsLineUnderWay {
		s.slot.Begin(nil)
		s.slot.MarkGiven()
	}
	return nil
}

// ofKnownAgent drops what an older build, put back after an update, could not make sense of.
func ofKnownAgent(conversation *Conversation) *Conversation {
	if conversation == nil || conversation.provider() == nil {
		return nil
	}
	return conversation
}

func (o conversationOffer) memo() offerMemo {
	return offerMemo{Conversation: o.conversation, SameShell: o.sameShell, Lines: o.lines, AfterExit: o.afterExit}
}

func (memo offerMemo) recall() conversationOffer {
	return conversationOffer{conversation: ofKnownAgent(memo.Conversation), sameShell: memo.SameShell, lines: memo.Lines, afterExit: memo.AfterExit}
}

func (r *agentRun) memo() *runMemo {
	if r == nil {
		return nil
	}
	return &runMemo{
		Agent: r.observed.Provider.ID, Program: programOf(r.observed.Provider), Report: r.report,
		Observed: r.observed, Lines: r.lines, Resumed: r.resumed,
		PID: r.status.AgentPID, State: r.status.State, Turn: r.status.Turn, Headless: r.status.Headless,
		Conversation: r.status.ConversationID, ConversationEmpty: r.status.ConversationEmpty, AgentCwd: r.status.AgentCwd, Cwd: r.status.Cwd,
		Title: r.title, AutoTitle: r.autoTitle, OwnName: r.ownName, Difference: r.difference, Displaced: r.displaced.memo(),
		HasWorked: r.hasWorked, LeftAt: r.leftAt, QuitKeyAt: r.quitKeyAt,
	}
}

func (memo *runMemo) recall() *agentRun {
	if memo == nil || providerOf(memo.Agent, memo.Program) == nil {
		return nil
	}
	observed := memo.Observed
	observed.Provider = providerOf(memo.Agent, memo.Program)
	status := monitor.Status{
		Agent: observed.Provider, AgentPID: memo.PID, AgentArgv: observed.Argv, AgentCwd: memo.AgentCwd, Cwd: memo.Cwd,
		Headless: memo.Headless, ConversationID: memo.Conversation, ConversationEmpty: memo.ConversationEmpty,
	}
	status.State, status.Turn = memo.State, memo.Turn
	run := &agentRun{
		observed: observed, plan: invocation.NewPlan(observed), status: status, lines: memo.Lines, resumed: ofKnownAgent(memo.Resumed),
		title: memo.Title, autoTitle: memo.AutoTitle, ownName: memo.OwnName, difference: memo.Difference, displaced: memo.Displaced.recall(),
		hasWorked: memo.HasWorked, leftAt: memo.LeftAt, quitKeyAt: memo.QuitKeyAt, report: memo.Report,
	}
	run.planReported()
	return run
}

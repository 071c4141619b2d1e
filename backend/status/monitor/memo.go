package monitor

import (
	"maps"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
)

// Memo is what the next daemon needs to carry on with a terminal's status. Nothing can rebuild it,
// since programs report only changes. Another build reads it, so no field changes its meaning.
type Memo struct {
	Tracker      tracker.Memo `json:"tracker"`
	EarlierTurns int          `json:"earlierTurns,omitempty"`
	// Unannounced is a call to the user that has not gone out.
	Unannounced api.Attention `json:"unannounced,omitempty"`
	Front       programMemo   `json:"front"`
	Others      []programMemo `json:"others,omitempty"`
	Cwd         string        `json:"cwd,omitempty"`
	Exited      bool          `json:"exited,omitempty"`
	Tmux        *tmuxMemo     `json:"tmux,omitempty"`
	Limit       usageLimit    `json:"limit,omitzero"`
}

type programMemo struct {
	PID        int          `json:"pid"`
	Birth      int64        `json:"birth"`
	Parent     int          `json:"parent"`
	Group      int          `json:"group"`
	Name       string       `json:"name"`
	Kind       tracker.Kind `json:"kind"`
	Paused     bool         `json:"paused,omitempty"`
	IsOwnShell bool         `json:"isOwnShell,omitempty"`
	Relay      string       `json:"relay,omitempty"`
	Within     string       `json:"within,omitempty"`
	SubmitAt   time.Time    `json:"submitAt,omitzero"`
	Title      string       `json:"title,omitempty"`
	TitleState api.State    `json:"titleState,omitempty"`
	Cwd        string       `json:"cwd,omitempty"`

	Agent        string    `json:"agent,omitempty"`
	IsLocal      bool      `json:"isLocal,omitempty"`
	Headless     bool      `json:"headless,omitempty"`
	Folder       string    `json:"folder,omitempty"`
	MakesFolder  bool      `json:"makesFolder,omitempty"`
	OwnFolder    string    `json:"ownFolder,omitempty"`
	Argv         []string  `json:"argv,omitempty"`
	Server       int       `json:"server,omitempty"`
	KnownByTitle bool      `json:"knownByTitle,omitempty"`
	OwnHooks     bool      `json:"ownHooks,omitempty"`
	HasReported  bool      `json:"hasReported,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	IsFresh      bool      `json:"isFresh,omitempty"`
	PromptAt     time.Time `json:"promptAt,omitzero"`
}

// MemoWriter is told when a monitor's Memo has changed. Now may call Memo, and Soon must not wait.
type MemoWriter interface {
	Now()
	Soon()
}

// memoState says how soon the memo must be written.
type memoState struct {
	writer MemoWriter
	// isStale is set by any change. hasNews is set by one that no program would repeat.
	isStale, hasNews bool
	unannounced      api.Attention
}

// KeepMemo must be called before Bind.
func (m *Monitor) KeepMemo(writer MemoWriter) { m.memo.writer = writer }

// Announced says that the user has been called, so that the next daemon does not call again.
func (m *Monitor) Announced(attention api.Attention) {
	m.update(func(time.Time) {
		if m.memo.unannounced == attention {
			m.memo.unannounced, m.memo.hasNews = "", true
		}
	})
}

// writeMemo lets go of the lock while it writes news, which is before anyone hears of it.
func (m *Monitor) writeMemo(now time.Time) {
	due := m.memo
	m.memo.isStale, m.memo.hasNews = false, false
	switch {
	case due.writer == nil:
	case due.hasNews && !m.isOverRateLimit(now):
		m.mu.Unlock()
		defer m.mu.Lock()
		due.writer.Now()
	case due.hasNews || due.isStale:
		due.writer.Soon()
	}
}

// Memo describes the monitor for Recall.
func (m *Monitor) Memo() Memo {
	m.mu.Lock()
	defer m.mu.Unlock()
	memo := Memo{Tracker: m.tracker.Memo(), EarlierTurns: m.earlierTurns, Front: m.front.memo(), Cwd: m.cwd, Exited: m.exited, Limit: m.limit}
	if m.memo.unannounced == m.currentStatus().Attention {
		memo.Unannounced = m.memo.unannounced
	}
	if m.tmux != nil {
		memo.Tmux = m.tmux.memo()
	}
	for _, pid := range slices.Sorted(maps.Keys(m.programs)) {
		if p := m.programs[pid]; p != m.front {
			memo.Others = append(memo.Others, p.memo())
		}
	}
	return memo
}

func (p *program) memo() programMemo {
	memo := programMemo{
		PID: p.pid, Birth: p.birth, Parent: p.parent, Group: p.group, Name: p.name, Kind: p.kind, Paused: p.paused,
		IsOwnShell: p.isOwnShell, Relay: p.relay, Within: p.within, SubmitAt: p.submitAt, Title: p.title, TitleState: p.titleState, Cwd: p.cwd,
		IsLocal: p.isLocalAgent(), Headless: p.launch.Headless, Folder: p.launch.Folder, Argv: p.argv,
		MakesFolder: p.launch.MakesFolder, OwnFolder: p.ownFolder,
		Server: p.server, KnownByTitle: p.knownByTitle, OwnHooks: p.ownHooks, HasReported: p.hasReported,
		Conversation: p.conversation.id, IsFresh: p.conversation.fresh, PromptAt: p.conversation.promptAt,
	}
	if p.agent != nil {
		memo.Agent = p.agent.ID
	}
	return memo
}

func (memo programMemo) recall() *program {
	p := &program{
		pid: memo.PID, birth: memo.Birth, parent: memo.Parent, group: memo.Group, name: memo.Name, kind: memo.Kind, paused: memo.Paused,
		isOwnShell: memo.IsOwnShell, relay: memo.Relay, within: memo.Within, submitAt: memo.SubmitAt, title: memo.Title, titleState: memo.TitleState, cwd: memo.Cwd,
		agent: agent.ByID(memo.Agent), argv: memo.Argv, server: memo.Server, knownByTitle: memo.KnownByTitle, ownHooks: memo.OwnHooks, hasReported: memo.HasReported,
		conversation: conversation{id: memo.Conversation, fresh: memo.IsFresh, promptAt: memo.PromptAt},
	}
	if memo.IsLocal {
		p.launch = agent.Launch{Provider: p.agent, Headless: memo.Headless, Folder: memo.Folder, MakesFolder: memo.MakesFolder}
		p.ownFolder = memo.OwnFolder
	}
	return p
}

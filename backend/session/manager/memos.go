package manager

import (
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/layout"
	"heed/backend/session/record"
	"heed/backend/session/resume"
	"heed/backend/sys/memo"
)

// The keys of the manager's memos. A terminal has three, since its parts change at different rates.
const (
	layoutKey = "layout.1"
	closedKey = "closed.1"
	entryKey  = "terminal.1/"
	statusKey = "status.1/"
	screenKey = "screen.1/"
)

// maxEndedInMemo is for a script that waits for a command which ended just before a restart.
const maxEndedInMemo = 32

type layoutMemo struct {
	Tabs          []api.Tab      `json:"tabs"`
	SelectedTabID string         `json:"selectedTabId"`
	Appearance    api.Appearance `json:"appearance"`
}

// closedMemo tells of the terminals that are gone.
type closedMemo struct {
	Tabs  []closedTabMemo `json:"tabs"`
	Ended []api.Terminal  `json:"ended"`
}

type closedTabMemo struct {
	Tab   record.Tab   `json:"tab"`
	Index int          `json:"index"`
	Spot  *layout.Spot `json:"spot,omitempty"`
}

type entryMemo struct {
	Token string `json:"token"`
	PID   int    `json:"pid"`
	// Argv is what was run, which for a shell has more than its launch.
	Argv        []string `json:"argv"`
	WorkspaceID string   `json:"workspaceId,omitempty"`
	Cwd         string   `json:"cwd"`
	PWD         string   `json:"pwd,omitempty"`
	Name        string   `json:"name,omitempty"`
	AutoTitle   string   `json:"autoTitle,omitempty"`
	Muted       bool     `json:"muted,omitempty"`
	// Stays is set for a terminal that has ended, and is to stay open.
	Stays bool `json:"stays,omitempty"`
	// Retry is set if the shell has failed to start. The next daemon tries again.
	Retry *record.Terminal `json:"retry,omitempty"`

	Facts  facts.Memo  `json:"facts"`
	Resume resume.Memo `json:"resume"`
}

// entryMemos keep one terminal's memos in step. They are set before its program starts, and write nothing until it is listed.
type entryMemos struct {
	entry, status, screen *memo.Writer
	screenRevision        atomic.Uint64
	takesPastes           atomic.Bool
}

func (e *Entry) keepMemos() {
	whenListed := func(describe func() any) func() any {
		return func() any {
			if !isClosed(e.listed) || !e.wasAdmitted() {
				return nil
			}
			return describe()
		}
	}
	memos := e.manager.Memos
	e.memos.entry = memos.Writer(entryKey+e.ID, whenListed(func() any { return e.memo() }))
	e.memos.status = memos.Writer(statusKey+e.ID, whenListed(func() any { return e.Monitor.Memo() }))
	e.memos.screen = memos.Writer(screenKey+e.ID, whenListed(func() any { return e.Terminal.Memo() }))
}

func (e *Entry) wasAdmitted() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.tabID != ""
}

func (m *entryMemos) each(do func(*memo.Writer)) {
	for _, writer := range []*memo.Writer{m.entry, m.status, m.screen} {
		do(writer)
	}
}

// followPasteMode saves that mode before anything acts on it. An agent sets it once, and gets no message if a crash loses it.
func (e *Entry) followPasteMode() {
	if isOn := e.Terminal.Modes().BracketedPaste; e.memos.takesPastes.Swap(isOn) != isOn && isOn {
		e.memos.screen.Promptly()
	}
}

// followScreen costs next to nothing, since it follows every read.
func (e *Entry) followScreen() {
	if revision := e.Terminal.MemoRevision(); e.memos.screenRevision.Swap(revision) != revision {
		e.memos.screen.Soon()
	}
}

func (e *Entry) memo() entryMemo {
	e.mu.Lock()
	described := entryMemo{
		Token: e.Token, PID: e.Terminal.PID(), Argv: e.Terminal.Argv(), WorkspaceID: e.workspaceID, Cwd: e.facts.Published.Cwd, PWD: *e.folder.pwd.Load(),
		Name: e.notes.Name, AutoTitle: e.notes.AutoTitle, Muted: e.notes.Muted, Stays: e.stays,
		Facts: e.facts.Memo(), Resume: e.resumable.Memo(),
	}
	hasFailedToStart := e.facts.HasFailedToStart()
	e.mu.Unlock()
	if hasFailedToStart {
		described.Retry = new(e.record())
	}
	return described
}

func (m *Manager) describeLayoutMemo() any {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.hasAdopted { // if this daemon dies now, the next needs all of the last one's tabs
		return nil
	}
	return layoutMemo{Tabs: m.layout.Tabs(), SelectedTabID: m.layout.Selected(), Appearance: m.appearance}
}

func (m *Manager) describeClosedMemo() any {
	m.mu.Lock()
	defer m.mu.Unlock()
	described := closedMemo{Ended: append([]api.Terminal{}, m.ended[max(0, len(m.ended)-maxEndedInMemo):]...)}
	for _, closed := range m.closedTabs {
		described.Tabs = append(described.Tabs, closedTabMemo{Tab: closed.record, Index: closed.index, Spot: closed.spot})
	}
	return described
}

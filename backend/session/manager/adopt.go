package manager

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/layout"
	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
	"heed/backend/sys/lookup"
	"heed/backend/sys/mapped"
	"heed/backend/sys/memo"
	"heed/backend/sys/pty"
	"heed/backend/terminal"
)

// closedSnapshot starts the key under which a closed terminal's history is handed over.
const closedSnapshot = "closed/"

// Inheritance is what an earlier daemon has left, besides its programs and memos.
type Inheritance struct {
	// Snapshots come from Detach. There are none after a crash.
	Snapshots map[string]*mapped.Bytes
	// History gives a terminal's saved scrollback.
	History func(terminalID string) []byte
}

// adoption is what an entry opens with if its program was started by an earlier daemon.
type adoption struct {
	memo     entryMemo
	snapshot *mapped.Bytes
	// isHeld is false for a program that had ended, and whose pty was closed.
	isHeld bool
	// unhandled is output that the last daemon had read, and may not have dealt with.
	unhandled []byte
}

// Adopt opens the terminals whose programs an earlier daemon started, as they were. It comes before any other
// terminal opens, and CatchUp must follow. A program that it has no memo of gets a plain tab, so none is left unseen.
func (m *Manager) Adopt(left Inheritance) {
	var tabs layoutMemo
	if m.Memos.Recall(layoutKey, &tabs) {
		m.SetAppearance(tabs.Appearance)
	}
	m.recallClosed(left.Snapshots)
	held := m.Programs.Unclaimed()
	ids := slices.Concat(held, m.Memos.Names(entryKey))
	slices.Sort(ids)
	ids = slices.Compact(ids)
	taken := make([]*Entry, len(ids))
	onAllCores(ids, func(i int, id string) { taken[i] = m.takeOver(id, slices.Contains(held, id), left) })
	entries := map[string]*Entry{}
	for i, id := range ids {
		entries[id] = taken[i]
	}
	for _, tab := range tabs.Tabs {
		m.adoptTab(tab, entries)
	}
	for _, id := range ids {
		if entry := entries[id]; entry != nil {
			m.adoptTab(api.Tab{ID: NewID(), WorkspaceID: entry.workspaceID, Root: api.Pane{TerminalID: id}}, entries)
		}
	}
	_ = m.ChangeTab(tabs.SelectedTabID, api.TabChange{Selected: true}) // without that tab, the first is selected
	m.mu.Lock()
	m.hasAdopted = true
	m.mu.Unlock()
	for _, prefix := range []string{entryKey, statusKey, screenKey} {
		for _, id := range m.Memos.Names(prefix) {
			if m.ByID(id) == nil && !slices.Contains(held, id) {
				m.Memos.Drop(prefix + id)
			}
		}
	}
}

// Remembers reports whether a terminal is open, or has a program that is left for the next daemon.
func (m *Manager) Remembers(id string) bool {
	return m.ByID(id) != nil || m.Memos.Recall(entryKey+id, &struct{}{})
}

func (m *Manager) recallClosed(snapshots map[string]*mapped.Bytes) {
	var closed closedMemo
	m.Memos.Recall(closedKey, &closed)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = closed.Ended
	for _, tab := range closed.Tabs {
		history := map[string][]byte{}
		for _, saved := range tab.Tab.Terminals {
			history[saved.ID] = snapshots[closedSnapshot+saved.ID].Copy()
		}
		m.closedTabs = append(m.closedTabs, closedTab{record: tab.Tab, index: tab.Index, spot: tab.Spot, history: history})
	}
}

// takeOver runs one entry, so that a pane which fails costs no other. It returns nil for that, and for a terminal that was being closed.
func (m *Manager) takeOver(id string, isHeld bool, left Inheritance) *Entry {
	var recalled entryMemo
	if !m.Memos.Recall(entryKey+id, &recalled) || len(recalled.Facts.Launch.Argv) == 0 {
		recalled = entryMemo{Facts: facts.Memo{
			Launch: facts.Launch{Argv: []string{"unknown"}, Folder: m.Environment.Home()},
			Shell:  prompt.Memo{Code: prompt.UnknownCode},
		}}
	}
	if recalled.Retry != nil {
		m.Programs.Release(id)
		isHeld = false
		if retry := m.entryFrom(*recalled.Retry, left.History(id)); m.run(retry) == nil {
			return retry
		}
	}
	if !isHeld && !recalled.Facts.Exited {
		return nil
	}
	entry := m.recallEntry(id, recalled, isHeld, left)
	if err := m.run(entry); err != nil {
		m.reportUnseen(err)
		return nil
	}
	return entry
}

func (m *Manager) reportUnseen(cause error) {
	m.Report("adopt", fmt.Errorf("a terminal's program still runs, but cannot be shown (%w). `heed daemon restart` tries again", cause))
}

func (m *Manager) recallEntry(id string, recalled entryMemo, isHeld bool, left Inheritance) *Entry {
	with := opening{size: terminal.Size{Cols: defaultCols, Rows: defaultRows}, adoption: &adoption{memo: recalled, snapshot: left.Snapshots[id], isHeld: isHeld}}
	if len(recalled.Argv) > 0 { // or else there was no memo
		with.workspaceID = &recalled.WorkspaceID
	}
	if with.adoption.snapshot == nil {
		with.history = left.History(id)
	}
	entry := m.newEntry(id, facts.Launch{}, with)
	entry.Token = cmp.Or(recalled.Token, entry.Token)
	entry.workspaceID, entry.stays = recalled.WorkspaceID, recalled.Stays
	entry.notes = Notes{Name: recalled.Name, AutoTitle: recalled.AutoTitle, Muted: recalled.Muted}
	entry.facts.Recall(recalled.Facts)
	entry.facts.Published.Cwd = lookup.Mend(recalled.Cwd)
	entry.folder.pwd.Store(new(lookup.Mend(cmp.Or(recalled.PWD, recalled.Cwd))))
	m.guard.Run(func() { entry.opening.attempt = entry.resumable.Recall(recalled.Resume) })
	return entry
}

// adoptTab takes the tab's entries out of those that are left, and leaves out a pane that has none.
func (m *Manager) adoptTab(tab api.Tab, left map[string]*Entry) {
	var entries []*Entry
	var ids []string
	root := layout.Rewrite(tab.Root, func(leaf api.Pane) *api.Pane {
		entry := left[leaf.TerminalID]
		if entry == nil {
			return nil
		}
		left[entry.ID] = nil
		entries, ids = append(entries, entry), append(ids, entry.ID)
		return &leaf
	})
	if root == nil {
		return
	}
	tab.Root = *root
	if !slices.Contains(ids, tab.ActiveTerminalID) {
		tab.ActiveTerminalID = ids[0]
	}
	if err := m.admit(entries, func() error { return m.layout.InsertChecked(tab, math.MaxInt, ids) }); err != nil {
		m.reportUnseen(err)
		return
	}
	for _, entry := range entries {
		if entry.opening.adoption == nil {
			entry.restoreMark(entry.opening.saved)
		}
	}
}

// adopt is spawn for a program that already runs.
func (e *Entry) adopt(options terminal.Options) (err error) {
	memos, recalled := e.manager.Memos, e.opening.adoption
	options.Argv, options.Handover = recalled.memo.Argv, recalled.snapshot
	recalled.snapshot = nil
	options.Memo = &terminal.Memo{}
	memos.Recall(screenKey+e.ID, options.Memo)
	e.Terminal, err = terminal.Open(options, func(pty.Size) (*pty.Pty, error) {
		if !recalled.isHeld {
			return pty.Ended(recalled.memo.PID, recalled.memo.Facts.ExitCode)
		}
		held, err := e.manager.Programs.Adopt(e.ID)
		if err == nil {
			recalled.unhandled = held.Unhandled
		}
		return held, err
	})
	if err != nil {
		return err
	}
	var status monitor.Memo
	if memos.Recall(statusKey+e.ID, &status) {
		e.Monitor.Recall(status, e.Terminal, e.facts.Launch.IsShell)
		e.recallStatus(e.Monitor.Status())
	} else {
		e.Monitor.Bind(e.Terminal, e.facts.Launch.IsShell)
	}
	return nil
}

// recallStatus looks at an agent's start again only if a crash came before that was in the memo.
func (e *Entry) recallStatus(status monitor.Status) {
	e.mu.Lock()
	pid, _ := status.LocalAgent()
	isNewAgent := pid != 0 && !e.resumable.IsFollowing(pid)
	e.mu.Unlock()
	change := monitor.Change{Status: status}
	if !isNewAgent {
		change.Previous = status
	}
	e.followStatus(change)
}

// CatchUp lets the adopted terminals notice what has ended. Call it once the hooks that waited for this daemon have been taken.
func (m *Manager) CatchUp() {
	defer close(m.caughtUp)
	for _, entry := range m.Entries() {
		if entry.opening.adoption == nil {
			continue
		}
		entry.Monitor.CatchUp()
		entry.read(func() {
			for _, pid := range entry.resumable.Senders() {
				entry.watchExit(pid)
			}
		})
		if attempt := entry.opening.attempt; attempt != nil {
			go entry.Offers.Run(attempt)
		}
	}
}

// Detach is Stop for when the programs live on. Keep gets the snapshots for the next daemon's Adopt, several at a time.
func (m *Manager) Detach(keep func(key string, snapshot io.WriterTo)) {
	m.mu.Lock()
	close(m.stopped)
	for _, closed := range m.closedTabs {
		for id, history := range closed.history {
			keep(closedSnapshot+id, bytes.NewReader(history))
		}
	}
	m.mu.Unlock()
	m.ending.Wait()
	m.subscribers.wait()
	onAllCores(m.Entries(), func(_ int, entry *Entry) {
		snapshot := entry.Terminal.Detach()
		entry.memos.each(func(writer *memo.Writer) {
			writer.Now()
			writer.Close()
		})
		keep(entry.ID, snapshot)
	})
}

// onAllCores is for the work of a restart, during which keys wait.
func onAllCores[T any](items []T, work func(index int, item T)) {
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for next := int(taken.Add(1)) - 1; next < len(items); next = int(taken.Add(1)) - 1 {
				work(next, items[next])
			}
		})
	}
	workers.Wait()
}

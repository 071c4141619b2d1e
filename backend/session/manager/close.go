package manager

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/layout"
	"heed/backend/session/record"
	"heed/backend/session/resume"
	"heed/backend/sys/memo"
)

// maxClosedTabs bounds the scrollback that is kept in memory for reopening.
const maxClosedTabs = 10

type closedTab struct {
	record record.Tab
	index  int
	// spot is set for one pane of several.
	spot    *layout.Spot
	history map[string][]byte
}

// Close ends a terminal. Its programs get a hang-up, and are killed if they stay.
func (m *Manager) Close(entry *Entry) {
	m.mu.Lock()
	tab, index, err := m.layout.Tab(entry.tabID)
	m.mu.Unlock()
	if err != nil {
		return
	}
	alone := api.Tab{WorkspaceID: entry.Info().WorkspaceID, Root: api.Pane{TerminalID: entry.ID}}
	spot := layout.SpotOf(tab, entry.ID)
	if spot == nil {
		alone.ID = tab.ID
	}
	m.close(closedTab{record: record.Tab{Tab: alone}, index: index, spot: spot}, []*Entry{entry})
}

// Panes lists the terminals of a tab.
func (m *Manager) Panes(tabID string) ([]*Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	tab, _, err := m.layout.Tab(tabID)
	if err != nil {
		return nil, err
	}
	return m.entriesOf(tab), nil
}

// CloseTab ends every terminal of a tab.
func (m *Manager) CloseTab(id string) error {
	m.mu.Lock()
	tab, index, err := m.layout.Tab(id)
	entries := m.entriesOf(tab)
	m.mu.Unlock()
	if err == nil {
		m.close(closedTab{record: record.Tab{Tab: tab}, index: index}, entries)
	}
	return err
}

func (m *Manager) close(closed closedTab, entries []*Entry) {
	closed.history = map[string][]byte{}
	for _, entry := range entries {
		saved := entry.record()
		if resume.CutOffReason(entry.Info()) != "" { // or else any reason is from an earlier stop
			saved.Conversation = saved.Conversation.CutOffByClosing()
		}
		closed.record.Terminals = append(closed.record.Terminals, saved)
	}
	for _, entry := range entries {
		closed.history[entry.ID] = entry.Terminal.SavedHistory()
	}
	m.remove(entries, &closed)
}

// Discard ends a terminal of Heed's own, which nobody would want to reopen.
func (m *Manager) Discard(entry *Entry) { m.remove([]*Entry{entry}, nil) }

func (m *Manager) remove(entries []*Entry, reopenable *closedTab) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return m.entries[e.ID] != e })
	if len(entries) == 0 || isClosed(m.stopped) {
		return
	}
	if reopenable != nil {
		m.closedTabs = appendBounded(m.closedTabs, *reopenable, maxClosedTabs)
	}
	var events []api.Event
	var changes []Change
	var tabIDs []string
	for _, entry := range entries {
		changes = append(changes, entry.markClosed())
		events = append(events, api.Event{Type: api.EventClosed, TerminalID: entry.ID})
		delete(m.entries, entry.ID)
		m.layout.Remove(entry.tabID, entry.ID)
		m.followWorkspaces(entry.tabID)
		tabIDs = append(tabIDs, entry.tabID)
		m.Programs.Release(entry.ID) // at once, or a crash would bring the terminal back
		m.ending.Go(entry.end)
	}
	m.Publish(append([]api.Event{m.layoutEvent()}, events...)...)
	for _, change := range changes {
		m.subscribers.changed(change)
	}
	m.layoutChanged(tabIDs...)
	m.closedMemo.Soon()
}

// markClosed stops the entry from publishing, and returns its last change.
func (e *Entry) markClosed() Change {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.facts.IsOpen = false
	info := e.info()
	return Change{Entry: e, Terminal: info, Previous: info, Status: e.facts.Status, Closed: true}
}

// appendBounded adds an item to a list, and drops the oldest that are over the limit.
func appendBounded[T any](list []T, item T, limit int) []T {
	list = append(list, item)
	return slices.Delete(list, 0, max(0, len(list)-limit))
}

// Reopen brings back the tab or pane that was closed last, with new shells, and returns its active terminal.
// A pane whose tab is gone becomes a tab.
func (m *Manager) Reopen() (*Entry, error) {
	m.mu.Lock()
	if len(m.closedTabs) == 0 {
		m.mu.Unlock()
		return nil, apierr.Conflict("there is no closed tab to reopen")
	}
	last := len(m.closedTabs) - 1
	closed := m.closedTabs[last]
	m.closedTabs = slices.Delete(m.closedTabs, last, last+1)
	m.mu.Unlock()

	tab, oldIDs := closed.record.Reopened(NewID)
	history := func(id string) []byte { return closed.history[oldIDs[id]] }
	entry, err := m.restore(tab, history, nil, func(ids []string) error {
		if closed.spot != nil && m.layout.PutBack(*closed.spot, ids[0]) == nil {
			return nil
		}
		return m.layout.InsertChecked(tab.Tab, closed.index, ids)
	})
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.closedTabs = append(m.closedTabs, closed)
		return nil, err
	}
	for id, oldID := range oldIDs {
		m.passChildren(oldID, id)
		m.passSpots(oldID, id)
	}
	m.passSpots(closed.record.ID, tab.ID)
	return entry, nil
}

// passSpots lets the closed panes find their tab or their neighbour under its new id.
func (m *Manager) passSpots(oldID, newID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, closed := range m.closedTabs {
		if closed.spot != nil {
			m.closedTabs[i].spot = closed.spot.Renamed(oldID, newID)
		}
	}
	m.closedMemo.Soon()
}

// end follows the release of the entry's program.
func (e *Entry) end() {
	e.memos.each((*memo.Writer).Drop)
	if e.Monitor != nil {
		e.Monitor.Close()
	}
	if e.Terminal != nil {
		e.Terminal.Close()
	}
}

// Stop ends every terminal and waits for them. Subscribers hear no more, and the tabs do not count as closed.
func (m *Manager) Stop() {
	m.mu.Lock()
	close(m.stopped)
	for _, entry := range m.entries {
		entry.markClosed()
		m.Programs.Release(entry.ID)
		m.ending.Go(entry.end)
	}
	clear(m.entries)
	m.layout = layout.Layout{}
	m.mu.Unlock()
	m.ending.Wait()
	m.subscribers.wait()
}

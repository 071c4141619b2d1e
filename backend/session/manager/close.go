package manager

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/layout"
)

// maxClosedTabs bounds the scrollback that is kept in memory for reopening.
const maxClosedTabs = 10

type closedTab struct {
	record  TabRecord
	index   int
	history map[string][]byte
}

// Close ends a terminal. Its programs get a hang-up, and are killed if they stay.
func (m *Manager) Close(entry *Entry) {
	m.mu.Lock()
	tab, index, err := m.layout.Tab(entry.tabID)
	m.mu.Unlock()
	if err == nil {
		m.close(api.Tab{WorkspaceID: tab.WorkspaceID, Root: api.Pane{TerminalID: entry.ID}}, index, []*Entry{entry})
	}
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
		m.close(tab, index, entries)
	}
	return err
}

func (m *Manager) close(tab api.Tab, index int, entries []*Entry) {
	closed := closedTab{record: recordOf(tab, entries), index: index, history: map[string][]byte{}}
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
	if len(entries) == 0 {
		return
	}
	if reopenable != nil {
		m.closedTabs = append(slices.Delete(m.closedTabs, 0, max(0, len(m.closedTabs)+1-maxClosedTabs)), *reopenable)
	}
	var events []api.Event
	for _, entry := range entries {
		delete(m.entries, entry.ID)
		m.layout.Remove(entry.tabID, entry.ID)
		events = append(events, api.Event{Type: api.EventClosed, TerminalID: entry.ID})
		m.subscribers.changed(Change{Entry: entry, Terminal: entry.view, Previous: entry.view, Status: entry.status, Closed: true})
		m.ending.Go(entry.end)
	}
	m.Publish(append([]api.Event{m.layoutChanged()}, events...)...)
}

// Reopen brings back the tab that was closed last, with new shells, and returns its active terminal.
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

	record, history := closed.record.withNewIDs(closed.history)
	entry, err := m.Restore(record, closed.index, func(id string) []byte { return history[id] })
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.closedTabs = append(m.closedTabs, closed)
	}
	return entry, err
}

func (e *Entry) end() {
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
		m.ending.Go(entry.end)
	}
	clear(m.entries)
	m.layout = layout.Layout{}
	m.mu.Unlock()
	m.ending.Wait()
	m.subscribers.wait()
}

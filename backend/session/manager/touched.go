package manager

import (
	"maps"
	"slices"

	"heed/backend/session/record"
)

// Touch says that a client has changed a terminal.
func (m *Manager) Touch(entry *Entry) {
	entry.memos.entry.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.touched[entry.tabID] = true
}

// ForgetTouched is TakeTouched for a caller that has no use for the changes.
func (m *Manager) ForgetTouched() {
	m.layoutMemo.Now()
	m.closedMemo.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.touched)
}

// TakeTouched writes the layout's memos, and describes the tabs that have been opened, closed, rearranged
// or touched since the last call. Unlike Records, it takes no longer for all the other tabs.
func (m *Manager) TakeTouched() record.Changes {
	m.layoutMemo.Now()
	m.closedMemo.Now()
	m.mu.Lock()
	changes := record.Changes{SelectedTabID: m.layout.Selected()}
	var entries [][]*Entry
	for index, tab := range m.layout.Tabs() {
		if m.touched[tab.ID] {
			delete(m.touched, tab.ID)
			changes.Placed = append(changes.Placed, record.Placed{Index: index, Tab: record.Tab{Tab: tab}})
			entries = append(entries, m.entriesOf(tab))
		}
	}
	changes.Closed = slices.Sorted(maps.Keys(m.touched))
	clear(m.touched)
	savesCommands := m.settings.SaveScrollback
	m.mu.Unlock()

	for i := range changes.Placed {
		for _, entry := range entries[i] {
			entry.memos.entry.Now() // it holds the terminal's workspace
		}
		changes.Placed[i].Tab.Terminals = storable(changes.Placed[i].Tab.Tab, entries[i], savesCommands)
	}
	return changes
}

package manager

import "heed/backend/api"

// Layout returns the tabs in order.
func (m *Manager) Layout() api.Layout {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.describeLayout()
}

func (m *Manager) describeLayout() api.Layout {
	return api.Layout{Tabs: m.layout.Tabs(), SelectedTabID: m.layout.Selected(), Reopenable: len(m.closedTabs)}
}

// layoutChanged tells the subscribers, and returns the event for clients. The caller holds the lock.
func (m *Manager) layoutChanged() api.Event {
	m.subscribers.layoutChanged()
	described := m.describeLayout()
	return api.Event{Type: api.EventLayout, Layout: &described}
}

// ChangeTab moves, selects or rearranges a tab. It does not check that a workspace exists.
func (m *Manager) ChangeTab(id string, change api.TabChange) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.layout.Change(id, change); err != nil {
		return err
	}
	m.Publish(m.layoutChanged())
	if change.WorkspaceID != nil {
		tab, _, _ := m.layout.Tab(id)
		for _, entry := range m.entriesOf(tab) {
			entry.workspaceID = tab.WorkspaceID
			entry.refresh(Change{})
		}
	}
	return nil
}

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

// layoutEvent needs the manager's lock.
func (m *Manager) layoutEvent() api.Event {
	described := m.describeLayout()
	return api.Event{Type: api.EventLayout, Layout: &described}
}

// layoutChanged needs the manager's lock.
func (m *Manager) layoutChanged(tabIDs ...string) {
	for _, id := range tabIDs {
		m.touched[id] = true
	}
	m.layoutMemo.Soon()
	m.subscribers.layoutChanged()
}

// ChangeTab moves, selects or rearranges a tab. It does not check that a workspace exists.
func (m *Manager) ChangeTab(id string, change api.TabChange) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	before, _, _ := m.layout.Tab(id)
	if err := m.layout.Change(id, change); err != nil {
		return err
	}
	changed := []string{id}
	if change.Index != nil || change.WorkspaceID != nil {
		changed = append(changed, m.gatherFamilies()...)
	}
	m.Publish(m.layoutEvent())
	m.layoutChanged(changed...)
	// A tab that only changes its place in the list leaves the panes from other workspaces in those.
	if change.WorkspaceID != nil && (change.Index == nil || *change.WorkspaceID != before.WorkspaceID) {
		tab, _, _ := m.layout.Tab(id)
		for _, entry := range m.entriesOf(tab) {
			entry.update(func() { entry.workspaceID = tab.WorkspaceID })
		}
	}
	return nil
}

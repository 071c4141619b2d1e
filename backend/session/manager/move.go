package manager

import (
	"slices"

	"heed/backend/api"
)

// A terminal keeps its workspace when its pane moves into a tab of another, so that removing or merging a worktree
// still acts on that worktree's own terminals. A tab is listed in a workspace that at least one of its terminals is in.

// MovePanes moves running terminals between tabs, and returns the tab that they are then in.
func (m *Manager) MovePanes(move api.PaneMove) (api.Tab, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	alone := api.Tab{ID: NewID()}
	if entry := m.entries[move.TerminalID]; entry != nil {
		alone.WorkspaceID = entry.Info().WorkspaceID
	}
	from, to, err := m.layout.Move(move, alone)
	if err != nil {
		return api.Tab{}, err
	}
	m.followWorkspaces(from.ID)
	changed := append(m.gatherFamilies(), from.ID, to.ID)
	m.Publish(m.layoutEvent())
	m.layoutChanged(changed...)
	for _, entry := range m.entriesOf(to) {
		entry.update(func() { entry.tabID = to.ID })
	}
	return to, nil
}

// LeaveWorkspace takes a terminal out of its workspace. The other panes of its tab stay in theirs.
func (m *Manager) LeaveWorkspace(entry *Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[entry.ID] != entry {
		return
	}
	entry.update(func() { entry.workspaceID = "" })
	m.followWorkspaces(entry.tabID)
	changed := append(m.gatherFamilies(), entry.tabID)
	m.Publish(m.layoutEvent())
	m.layoutChanged(changed...)
}

// followWorkspaces moves a tab that has no terminal of its own workspace left. It needs the manager's lock.
func (m *Manager) followWorkspaces(tabID string) {
	tab, _, err := m.layout.Tab(tabID)
	if err != nil {
		return
	}
	entries := m.entriesOf(tab)
	if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Info().WorkspaceID == tab.WorkspaceID }) {
		_ = m.layout.Change(tabID, api.TabChange{WorkspaceID: new(entries[0].Info().WorkspaceID)}) // the tab exists
	}
}

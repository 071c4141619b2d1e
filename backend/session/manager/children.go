package manager

import (
	"math"

	"heed/backend/api"
	"heed/backend/session/layout"
)

// A terminal's children are those that its agent has opened. They are listed under it, and owe it nothing else.

// placeUnder is the index for the tab of a new child: after the tabs of its parent's
// family, or last if they are in another workspace. It needs the manager's lock.
func (m *Manager) placeUnder(parent api.Terminal, workspaceID string) int {
	place := math.MaxInt
	if parent.ID == "" || parent.WorkspaceID != workspaceID {
		return place
	}
	family := map[string]bool{}
	for index, tab := range m.layout.Tabs() {
		for _, id := range layout.Terminals(tab.Root) {
			if id == parent.ID || family[m.entries[id].Info().ParentID] {
				family[id] = true
				place = index + 1
			}
		}
	}
	return place
}

// gatherFamilies stores the tabs in the order in which they are listed, each followed by its children's, so that
// these stay where they are shown when it closes. It returns the tabs that it moved, and needs the manager's lock.
func (m *Manager) gatherFamilies() (moved []string) {
	tabs := m.layout.Tabs()
	tabOf := map[string]api.Tab{}
	for _, tab := range tabs {
		for _, id := range layout.Terminals(tab.Root) {
			tabOf[id] = tab
		}
	}
	children := map[string][]api.Tab{}
	for _, tab := range tabs {
		var parent api.Tab
		for _, entry := range m.entriesOf(tab) { // the first that was not opened from this same tab decides
			if other := tabOf[entry.Info().ParentID]; other.ID != tab.ID {
				parent = other
				break
			}
		}
		if parent.WorkspaceID != tab.WorkspaceID {
			parent.ID = ""
		}
		children[parent.ID] = append(children[parent.ID], tab)
	}
	place := 0
	var gather func(parentID string)
	gather = func(parentID string) {
		for _, tab := range children[parentID] {
			if tabs[place].ID != tab.ID {
				_ = m.layout.Change(tab.ID, api.TabChange{Index: &place}) // the tab exists, and any place will do
				tabs, moved = m.layout.Tabs(), append(moved, tab.ID)
			}
			place++
			gather(tab.ID)
		}
	}
	gather("") // tabs that are their own ancestors, through their panes, are left at the end
	return moved
}

// passChildren gives a terminal's children to the one that takes its place under a new id.
func (m *Manager) passChildren(oldID, newID string) {
	for _, entry := range m.Entries() {
		if entry.Info().ParentID == oldID {
			entry.update(func() { entry.facts.ParentID = newID })
			m.Touch(entry)
		}
	}
}

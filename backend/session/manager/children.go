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

// passChildren gives a terminal's children to the one that takes its place under a new id.
func (m *Manager) passChildren(oldID, newID string) {
	for _, entry := range m.Entries() {
		if entry.Info().ParentID == oldID {
			entry.update(func() { entry.facts.ParentID = newID })
			m.Touch(entry)
		}
	}
}

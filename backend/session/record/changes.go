package record

import "slices"

// Changes is what has happened to some tabs, among any number of others.
type Changes struct {
	// Placed holds the tabs that are new or different, in order.
	Placed        []Placed `json:"placed,omitempty"`
	Closed        []string `json:"closed,omitempty"`
	SelectedTabID string   `json:"selectedTabId"`
}

// Placed is a tab and its place among all tabs.
type Placed struct {
	Index int `json:"index"`
	Tab   Tab `json:"tab"`
}

// ApplyTo returns the tabs after the changes.
func (c Changes) ApplyTo(tabs []Tab) []Tab {
	tabs = slices.DeleteFunc(slices.Clone(tabs), func(tab Tab) bool {
		return slices.Contains(c.Closed, tab.ID) || slices.ContainsFunc(c.Placed, func(placed Placed) bool { return placed.Tab.ID == tab.ID })
	})
	for _, placed := range c.Placed {
		tabs = slices.Insert(tabs, min(max(placed.Index, 0), len(tabs)), placed.Tab)
	}
	return tabs
}

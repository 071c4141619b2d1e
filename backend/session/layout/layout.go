// Package layout keeps the order of tabs and the splits inside them. It knows
// terminals only by id, does no I/O, and is not safe for concurrent use.
package layout

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Layout is the tabs in order. The zero value has none.
type Layout struct {
	tabs     []api.Tab
	selected string
}

// Tabs returns the tabs in order, never nil.
func (l *Layout) Tabs() []api.Tab { return append([]api.Tab{}, l.tabs...) }

// Selected is the id of the tab that was shown last.
func (l *Layout) Selected() string { return l.selected }

// Tab finds a tab and its place by id.
func (l *Layout) Tab(id string) (api.Tab, int, error) {
	index := slices.IndexFunc(l.tabs, func(tab api.Tab) bool { return tab.ID == id })
	if index < 0 {
		return api.Tab{}, 0, apierr.NotFound("no tab has the id %q", id)
	}
	return l.tabs[index], index, nil
}

// TabOf returns the tab that holds a terminal, or the zero value.
func (l *Layout) TabOf(terminalID string) api.Tab {
	for _, tab := range slices.Backward(l.tabs) {
		if slices.Contains(Terminals(tab.Root), terminalID) {
			return tab
		}
	}
	return api.Tab{}
}

// Insert puts a tab at index, or last if there are fewer.
func (l *Layout) Insert(tab api.Tab, index int) {
	if terminals := Terminals(tab.Root); !slices.Contains(terminals, tab.ActiveTerminalID) {
		tab.ActiveTerminalID = terminals[0]
	}
	l.tabs = slices.Insert(l.tabs, min(index, len(l.tabs)), tab)
	if l.selected == "" {
		l.selected = tab.ID
	}
}

// InsertChecked is Insert for a tab from a file, which must hold exactly the given terminals, all of them new.
func (l *Layout) InsertChecked(tab api.Tab, index int, terminals []string) error {
	if err := checkPanes(tab.Root, terminals); err != nil {
		return err
	}
	_, _, err := l.Tab(tab.ID)
	isTabInUse := err == nil
	for i, id := range terminals {
		isRepeated := slices.Index(terminals, id) != i
		if isTabInUse || isRepeated || l.TabOf(id).ID != "" {
			return apierr.Conflict("the ids of tab %q are in use", tab.ID)
		}
	}
	l.Insert(tab, index)
	return nil
}

// Split halves a terminal's pane, and makes the added terminal the active one.
func (l *Layout) Split(tabID, beside, added string, direction api.Direction) error {
	tab, index, err := l.Tab(tabID)
	if err != nil {
		return err
	}
	if !slices.Contains(Terminals(tab.Root), beside) {
		return apierr.NotFound("terminal %s was closed", beside)
	}
	halves := &api.Pane{Split: direction, Ratio: 0.5, First: &api.Pane{TerminalID: beside}, Second: &api.Pane{TerminalID: added}}
	tab.Root = *replaceLeaf(tab.Root, beside, halves)
	tab.ActiveTerminalID = added
	tab.Zoomed = false
	l.tabs[index] = tab
	return nil
}

// Remove takes out a terminal's pane, and its tab with the last pane.
func (l *Layout) Remove(tabID, terminalID string) {
	tab, index, err := l.Tab(tabID)
	if err != nil {
		return
	}
	rest := replaceLeaf(tab.Root, terminalID, nil)
	if rest == nil {
		l.removeTab(index)
		return
	}
	if tab.ActiveTerminalID == terminalID {
		before := slices.Index(Terminals(tab.Root), terminalID) - 1
		tab.ActiveTerminalID, tab.Zoomed = Terminals(*rest)[max(before, 0)], false
	}
	tab.Root, tab.Zoomed = *rest, tab.Zoomed && rest.First != nil
	l.tabs[index] = tab
}

func (l *Layout) removeTab(index int) {
	wasSelected := l.tabs[index].ID == l.selected
	l.tabs = slices.Delete(l.tabs, index, index+1)
	switch {
	case len(l.tabs) == 0:
		l.selected = ""
	case wasSelected:
		l.selected = l.tabs[min(index, len(l.tabs)-1)].ID
	}
}

// Change applies all of a change or, with an error, none of it.
func (l *Layout) Change(tabID string, change api.TabChange) error {
	tab, index, err := l.Tab(tabID)
	if err != nil {
		return err
	}
	if err := check(tab, change); err != nil {
		return err
	}
	assign(&tab.Root, change.Root)
	assign(&tab.WorkspaceID, change.WorkspaceID)
	assign(&tab.ActiveTerminalID, change.ActiveTerminalID)
	assign(&tab.Zoomed, change.Zoomed)
	l.tabs = slices.Delete(l.tabs, index, index+1)
	assign(&index, change.Index)
	l.Insert(tab, index)
	if change.Selected {
		l.selected = tabID
	}
	return nil
}

func check(tab api.Tab, change api.TabChange) error {
	terminals := Terminals(tab.Root)
	if change.Index != nil && *change.Index < 0 {
		return apierr.Invalid("a tab's index cannot be %d", *change.Index)
	}
	if active := change.ActiveTerminalID; active != nil && !slices.Contains(terminals, *active) {
		return apierr.Conflict("terminal %q is not in this tab", *active)
	}
	if change.Root == nil {
		return nil
	}
	return checkPanes(*change.Root, terminals)
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

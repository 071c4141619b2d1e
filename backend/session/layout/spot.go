package layout

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Spot is where a pane was in a tab with others. Memos hold it.
type Spot struct {
	TabID string `json:"tabId"`
	// Beside holds the terminals in the other half of its split.
	Beside  []string      `json:"beside"`
	Split   api.Direction `json:"split"`
	Ratio   float64       `json:"ratio"`
	IsFirst bool          `json:"isFirst"`
}

// SpotOf returns nil for a tab's only pane.
func SpotOf(tab api.Tab, terminalID string) *Spot {
	for pane := tab.Root; pane.First != nil; {
		own, other := pane.Second, pane.First
		isFirst := slices.Contains(Terminals(*pane.First), terminalID)
		if isFirst {
			own, other = other, own
		}
		if own.TerminalID == terminalID {
			return &Spot{TabID: tab.ID, Beside: Terminals(*other), Split: pane.Split, Ratio: pane.Ratio, IsFirst: isFirst}
		}
		pane = *own
	}
	return nil
}

// Renamed returns the spot after a tab or a terminal has come back under a new id.
func (s Spot) Renamed(oldID, newID string) *Spot {
	if s.TabID == oldID {
		s.TabID = newID
	}
	if i := slices.Index(s.Beside, oldID); i >= 0 {
		s.Beside = slices.Replace(slices.Clone(s.Beside), i, i+1, newID)
	}
	return &s
}

// PutBack gives a spot to a terminal, and makes that the active one. If none of
// its neighbours is left in the tab, it takes the same side of the whole tab.
func (l *Layout) PutBack(spot Spot, terminalID string) error {
	tab, index, err := l.Tab(spot.TabID)
	if err != nil {
		return err
	}
	tab.Root = spot.fill(tab.Root, terminalID)
	if err := checkShape(tab.Root); err != nil {
		return apierr.Conflict("the pane's old place cannot be used: %w", err)
	}
	tab.ActiveTerminalID, tab.Zoomed = terminalID, false
	l.tabs[index] = tab
	return nil
}

// fill splits the smallest pane that holds all the neighbours.
func (s Spot) fill(pane api.Pane, terminalID string) api.Pane {
	switch inFirst, inSecond := s.hasNeighbourIn(pane.First), s.hasNeighbourIn(pane.Second); {
	case inFirst && !inSecond:
		pane.First = new(s.fill(*pane.First, terminalID))
		return pane
	case inSecond && !inFirst:
		pane.Second = new(s.fill(*pane.Second, terminalID))
		return pane
	}
	halves := api.Pane{Split: s.Split, Ratio: s.Ratio, First: &pane, Second: &api.Pane{TerminalID: terminalID}}
	if s.IsFirst {
		halves.First, halves.Second = halves.Second, halves.First
	}
	return halves
}

func (s Spot) hasNeighbourIn(pane *api.Pane) bool {
	return pane != nil && slices.ContainsFunc(Terminals(*pane), func(id string) bool { return slices.Contains(s.Beside, id) })
}

package layout

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Move carries out all of a move or, with an error, none of it. It returns the tabs that the panes have left
// and joined, as they were before and are after it. A pane that becomes a tab takes that tab's id and workspace from alone.
func (l *Layout) Move(move api.PaneMove, alone api.Tab) (from, to api.Tab, err error) {
	from, moved, err := l.source(move)
	if err != nil {
		return from, to, err
	}
	if err := l.checkTarget(move, moved); err != nil {
		return from, to, err
	}
	ids := Terminals(moved)
	if move.Beside == "" && from.Root.First == nil { // it is a tab already
		err = l.Change(from.ID, api.TabChange{Index: move.Index})
		return from, from, err
	}
	takesSelection := l.selected == from.ID && slices.Contains(ids, from.ActiveTerminalID)
	_, index, _ := l.Tab(from.ID)
	for _, id := range ids {
		l.Remove(from.ID, id)
	}
	if move.Beside == "" {
		alone.Root = moved
		index++
		assign(&index, move.Index)
		l.Insert(alone, index)
	} else {
		l.halve(move.Beside, moved, move.Side)
	}
	to, index, _ = l.Tab(l.TabOf(ids[0]).ID)
	if takesSelection || (to.ID == from.ID && from.ActiveTerminalID == move.TerminalID) {
		l.tabs[index].ActiveTerminalID = from.ActiveTerminalID
	}
	if takesSelection {
		l.selected = to.ID
	}
	return from, l.tabs[index], nil
}

func (l *Layout) source(move api.PaneMove) (from api.Tab, moved api.Pane, err error) {
	if (move.TerminalID == "") == (move.TabID == "") {
		return from, moved, apierr.Invalid("give either the terminalId or the tabId to move")
	}
	if move.TabID != "" {
		from, _, err = l.Tab(move.TabID)
		return from, from.Root, err
	}
	if from = l.TabOf(move.TerminalID); from.ID == "" {
		err = apierr.NotFound("no terminal has the id %q", move.TerminalID)
	}
	return from, api.Pane{TerminalID: move.TerminalID}, err
}

func (l *Layout) checkTarget(move api.PaneMove, moved api.Pane) error {
	switch {
	case move.Index != nil && *move.Index < 0:
		return apierr.Invalid("a tab's index cannot be %d", *move.Index)
	case move.Beside == "" && (move.TabID != "" || move.Side != ""):
		return apierr.Invalid("this move needs the terminal to put the panes beside")
	case move.Beside == "":
		return nil
	case !slices.Contains([]api.Edge{api.EdgeLeft, api.EdgeRight, api.EdgeUp, api.EdgeDown}, move.Side):
		return apierr.Invalid("a side is left, right, up or down, not %q", move.Side)
	case slices.Contains(Terminals(moved), move.Beside):
		return apierr.Invalid("a pane cannot be put beside itself")
	case l.TabOf(move.Beside).ID == "":
		return apierr.NotFound("no terminal on this machine has the id %q, and panes cannot move between machines", move.Beside)
	}
	return nil
}

// halve gives one side of a terminal's pane to others.
func (l *Layout) halve(beside string, added api.Pane, side api.Edge) {
	halves := &api.Pane{Split: api.DirectionRight, Ratio: 0.5, First: &api.Pane{TerminalID: beside}, Second: &added}
	if side == api.EdgeUp || side == api.EdgeDown {
		halves.Split = api.DirectionDown
	}
	if side == api.EdgeLeft || side == api.EdgeUp {
		halves.First, halves.Second = halves.Second, halves.First
	}
	tab, index, _ := l.Tab(l.TabOf(beside).ID)
	tab.Root, tab.Zoomed = *replaceLeaf(tab.Root, beside, halves), false
	l.tabs[index] = tab
}

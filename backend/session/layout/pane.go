package layout

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Panes are never changed in place, so a tree can be shared with whoever was sent it.

// minRatio keeps a pane from being dragged to nothing.
const minRatio = 0.02

// Terminals lists the terminals under a pane, left to right and top to bottom.
func Terminals(pane api.Pane) []string {
	if pane.First == nil || pane.Second == nil {
		return []string{pane.TerminalID}
	}
	return append(Terminals(*pane.First), Terminals(*pane.Second)...)
}

// Rewrite replaces each leaf with what replace gives. Nil removes the leaf, and its sibling takes the room.
func Rewrite(pane api.Pane, replace func(leaf api.Pane) *api.Pane) *api.Pane {
	if pane.First == nil || pane.Second == nil {
		return replace(pane)
	}
	pane.First, pane.Second = Rewrite(*pane.First, replace), Rewrite(*pane.Second, replace)
	switch {
	case pane.First == nil:
		return pane.Second
	case pane.Second == nil:
		return pane.First
	}
	return &pane
}

func replaceLeaf(pane api.Pane, terminalID string, with *api.Pane) *api.Pane {
	return Rewrite(pane, func(leaf api.Pane) *api.Pane {
		if leaf.TerminalID == terminalID {
			return with
		}
		return &leaf
	})
}

// CheckDirection refuses what is not a direction.
func CheckDirection(direction api.Direction) error {
	if direction != api.DirectionRight && direction != api.DirectionDown {
		return apierr.Invalid("a split goes right or down, not %q", direction)
	}
	return nil
}

func checkPanes(root api.Pane, terminals []string) error {
	if err := checkShape(root); err != nil {
		return err
	}
	if !slices.Equal(slices.Sorted(slices.Values(terminals)), slices.Sorted(slices.Values(Terminals(root)))) {
		return apierr.Conflict("the panes must hold exactly this tab's terminals, %v", terminals)
	}
	return nil
}

func checkShape(pane api.Pane) error {
	if pane.TerminalID != "" && pane.First == nil && pane.Second == nil {
		return nil
	}
	if pane.TerminalID != "" || pane.First == nil || pane.Second == nil {
		return apierr.Invalid("a pane holds either a terminalId, or first and second")
	}
	if err := CheckDirection(pane.Split); err != nil {
		return err
	}
	if pane.Ratio < minRatio || pane.Ratio > 1-minRatio {
		return apierr.Invalid("a split's ratio lies between %v and %v, not at %v", minRatio, 1-minRatio, pane.Ratio)
	}
	if err := checkShape(*pane.First); err != nil {
		return err
	}
	return checkShape(*pane.Second)
}

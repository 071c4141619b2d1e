package hosts

import (
	"errors"
	"reflect"
	"slices"

	"heed/backend/api"
	"heed/backend/session/layout"
)

// maxListed bounds a host's workspaces, hooks and problems.
const maxListed = 2000

var errIllFormed = errors.New("tabs or workspaces that make no sense")

// idsOfLayout gives the ids of the tabs, and all others that they mention.
func idsOfLayout(arranged api.Layout) (tabs, mentioned []string, err error) {
	var terminals []string
	for _, tab := range arranged.Tabs {
		if !isTree(tab.Root) {
			return nil, nil, errIllFormed
		}
		panes := layout.Terminals(tab.Root)
		if !slices.Contains(panes, tab.ActiveTerminalID) {
			return nil, nil, errIllFormed
		}
		tabs, terminals = append(tabs, tab.ID), append(terminals, panes...)
		mentioned = append(mentioned, tab.WorkspaceID)
	}
	if len(terminals) > api.MaxTerminals || hasTwins(tabs) || hasTwins(terminals) {
		return nil, nil, errIllFormed
	}
	return tabs, slices.Concat(mentioned, terminals, []string{arranged.SelectedTabID}), nil
}

func isTree(pane api.Pane) bool {
	if pane.TerminalID != "" {
		return pane.First == nil && pane.Second == nil
	}
	return pane.First != nil && pane.Second != nil && isTree(*pane.First) && isTree(*pane.Second)
}

func idsOfWorkspaces(workspaces []api.Workspace) (own, mentioned []string, err error) {
	for _, workspace := range workspaces {
		own = append(own, workspace.ID)
		mentioned = append(mentioned, workspace.ParentID, workspace.MergingID)
	}
	if len(own) > maxListed || hasTwins(own) {
		return nil, nil, errIllFormed
	}
	return own, mentioned, nil
}

func hasTwins(ids []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids)
}

// oneOf takes a word that this Heed does not know, as from a later one, for the first of those that it does.
func oneOf[Word comparable](word Word, known ...Word) Word {
	if slices.Contains(known, word) {
		return word
	}
	return known[0]
}

func knownAttention(attention api.Attention) api.Attention {
	return oneOf(attention, api.AttentionNone, api.AttentionFinished, api.AttentionNeedsInput, api.AttentionFailed)
}

func knownActivity(activity api.Activity) api.Activity {
	activity.State = oneOf(activity.State, api.StateUnknown, api.StateWorking, api.StateBlocked, api.StateIdle)
	activity.Attention = knownAttention(activity.Attention)
	activity.Source = oneOf(activity.Source, api.SourceNone, api.SourceProgram, api.SourceHook, api.SourceTitle, api.SourceProcess, api.SourceGuess)
	return activity
}

// fillLists makes each missing list or map in a value an empty one. An older Heed leaves out those that it does not know, and clients count on them.
func fillLists(value reflect.Value) {
	switch value.Kind() { //nolint:exhaustive // no other kind holds a list
	case reflect.Pointer:
		if !value.IsNil() {
			fillLists(value.Elem())
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			if field.CanSet() {
				fillLists(field)
			}
		}
	case reflect.Slice:
		if value.IsNil() {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
		for i := range value.Len() {
			fillLists(value.Index(i))
		}
	case reflect.Map:
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
	}
}

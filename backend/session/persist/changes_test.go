package persist

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/session/record"
)

const sampleChanges = `
{"version":1,"serial":1,"closed":["a"]}
{"version":1,"serial":2,"placed":[{"index":0,"tab":{"id":"c"}}],"selectedTabId":"c"}
{"version":1,"serial":3,"placed":[{"index":0,"tab":{"id":"cut sh
{"version":1,"serial":4,"placed":[{"index":9,"tab":{"id":"a"}}],"closed":["b"],"selectedTabId":"a"}`

func sampleTabs() tabsFile {
	return tabsFile{Serial: 1, Tabs: []record.Tab{{Tab: api.Tab{ID: "a"}}, {Tab: api.Tab{ID: "b"}}}}
}

func TestChangesThatTheFileLacksAreAppliedAndATornOneIsSkipped(t *testing.T) {
	got := applyChanges(sampleTabs(), []byte(sampleChanges))
	var ids []string
	for _, tab := range got.Tabs {
		ids = append(ids, tab.ID)
	}
	if !slices.Equal(ids, []string{"c", "a"}) || got.SelectedTabID != "a" || got.Serial != 4 {
		t.Errorf("got %v and %+v", ids, got)
	}
}

func FuzzApplyChanges(f *testing.F) {
	f.Add([]byte(sampleChanges))
	f.Fuzz(func(t *testing.T, lines []byte) {
		once := applyChanges(sampleTabs(), lines)
		if twice := applyChanges(once, lines); len(twice.Tabs) != len(once.Tabs) || twice.Serial != once.Serial {
			t.Errorf("applied again, %+v became %+v", once, twice)
		}
	})
}

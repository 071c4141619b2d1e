package app

import (
	"path/filepath"
	"reflect"
	"testing"

	"heed/backend/testkit"
)

func TestEachWindowKeepsItsOwnSidebar(t *testing.T) {
	folder := t.TempDir()
	open := func(number int) *Bridge { return &Bridge{window: &window{sidebar: newSidebarMemory(folder, number)}} }
	expect := func(number int, want SidebarLayout) {
		t.Helper()
		if got := open(number).RecallSidebar(); !reflect.DeepEqual(got, want) {
			t.Errorf("window %d has %#v, want %#v", number, got, want)
		}
	}
	untouched := SidebarLayout{Folded: []string{}}
	expect(1, untouched)

	first := SidebarLayout{Width: 250, Folded: []string{"host:box"}}
	testkit.Must(t, open(1).RememberSidebar(first))
	testkit.Must(t, open(2).RememberSidebar(SidebarLayout{Width: 400}))
	expect(1, first)
	expect(2, SidebarLayout{Width: 400, Folded: []string{}})

	testkit.WriteFile(t, filepath.Join(folder, "sidebar.json"), `{"version": 1, "data": {"width": "wide"}}`)
	expect(1, untouched)
}

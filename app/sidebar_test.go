package app

import (
	"path/filepath"
	"reflect"
	"testing"

	"heed/backend/testkit"
)

func TestAWindowStartsWithTheSidebarThatWasChangedLast(t *testing.T) {
	folder := t.TempDir()
	open := func() *Bridge { return &Bridge{window: &window{sidebar: newSidebarMemory(folder)}} }
	expect := func(want SidebarLayout) {
		t.Helper()
		if got := open().RecallSidebar(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
	untouched := SidebarLayout{Folded: []string{}}
	expect(untouched)

	first, second := open(), open()
	testkit.Must(t, second.RememberSidebar(SidebarLayout{Width: 400}))
	last := SidebarLayout{Width: 250, Folded: []string{"host:box"}}
	testkit.Must(t, first.RememberSidebar(last))
	expect(last)

	testkit.WriteFile(t, filepath.Join(folder, "sidebar.json"), `{"version": 1, "data": {"width": "wide"}}`)
	expect(untouched)
}

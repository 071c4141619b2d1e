package app

import (
	"path/filepath"
	"testing"

	"heed/backend/testkit"
)

func TestMaximisingKeepsTheSizeToReturnTo(t *testing.T) {
	folder := t.TempDir()
	testkit.Must(t, newSizeMemory(folder, 1).remember(size{900, 600, false}))
	testkit.Must(t, newSizeMemory(folder, 1).remember(size{2560, 1440, true}))
	if got, want := newSizeMemory(folder, 1).recall().size, (size{900, 600, true}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStoredSize(t *testing.T) {
	standard := size{defaultWidth, defaultHeight, false}
	for content, want := range map[string]size{
		`{"version":1,"data":{"width":900,"height":600,"maximised":true}}`: {900, 600, true},
		`{"version":1,"data":{"width":3,"height":600}}`:                    standard,
		`{"version":1,"data":{"width":900,"height":99999999}}`:             standard,
		`{"version":1,"da`: standard,
	} {
		folder := t.TempDir()
		testkit.WriteFile(t, filepath.Join(folder, "window.json"), content)
		if got := newSizeMemory(folder, 1).recall().size; got != want {
			t.Errorf("%s gives %v, want %v", content, got, want)
		}
	}
}

func TestEachWindowHasItsOwnSizeAndTab(t *testing.T) {
	folder := t.TempDir()
	first, second := newSizeMemory(folder, 1), newSizeMemory(folder, 2)
	testkit.Must(t, first.remember(size{900, 600, false}, "a"))
	testkit.Must(t, second.remember(size{700, 1200, false}, "b", "c"))
	if got, want := [2]lastRun{first.recall(), second.recall()}, [2]lastRun{{size{900, 600, false}, "a"}, {size{700, 1200, false}, "b"}}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

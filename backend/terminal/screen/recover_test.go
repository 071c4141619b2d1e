package screen

import (
	"bytes"
	"log"
	"slices"
	"testing"

	"heed/backend/terminal/vt"
)

// breakGrids makes the next use of a grid panic.
func (s *Screen) breakGrids() {
	s.filter.main = nil
	s.filter.grid = nil
}

func TestAPanicCostsTheScreenItsTextAndIsToldOfOnce(t *testing.T) {
	size := vt.Size{Cols: 10, Rows: 3}
	for name, use := range map[string]func(*Screen){
		"text":     func(s *Screen) { s.Write([]byte("x")) },
		"escape":   func(s *Screen) { s.Write([]byte("\x1bD")) },
		"CSI":      func(s *Screen) { s.Write([]byte("\x1b[2J")) },
		"Resize":   func(s *Screen) { s.Resize(vt.Size{Cols: s.filter.state.Size.Cols + 1, Rows: 3}) },
		"Align":    func(s *Screen) { s.Align(1, 1) },
		"Cursor":   func(s *Screen) { s.Cursor() },
		"Snapshot": func(s *Screen) { s.Snapshot() },
		"MainText": func(s *Screen) { s.MainText() },
		"Replay":   func(s *Screen) { s.Replay() },
	} {
		s := New(size, 0)
		told := 0
		s.OnRebuild(func(any) { told++ })
		s.Write([]byte("before"))
		for range 2 {
			s.breakGrids()
			use(s)
		}
		s.Write([]byte("after"))
		if got := s.Snapshot().Lines; !slices.Equal(got, []string{"after", "", ""}) {
			t.Errorf("%s: the screen is %q", name, got)
		}
		if told != 1 {
			t.Errorf("%s: told of %d times", name, told)
		}
	}
}

func TestModesAndLaterOutputOutliveAPanic(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(new(bytes.Buffer))
	s := New(vt.Size{Cols: 10, Rows: 3}, 0)
	s.Write([]byte("\x1b[?1049h"))
	s.breakGrids()
	s.Write([]byte("lost\x1b[?25lkept"))
	if got := s.Snapshot(); !got.Alternate || got.CursorVisible || got.Lines[0] != "kept" {
		t.Errorf("the screen is %+v", got)
	}
	s.breakGrids()
	s.Resize(vt.Size{Cols: 5, Rows: 4})
	if got := s.Snapshot(); !got.Alternate || len(got.Lines) != 4 {
		t.Errorf("after a resize the screen is %+v", got)
	}
}

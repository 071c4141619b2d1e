package vt

import (
	"slices"
	"testing"
)

// shown keeps what a scanner passes on to the journal and to views.
type shown struct {
	Discard

	data []byte
}

func (s *shown) Show(piece Piece)  { s.data = append(s.data, piece.Data...) }
func (s *shown) Flash(data []byte) { s.data = append(s.data, data...) }

func TestAResumeReportIsAnEventAndNeverShown(t *testing.T) {
	for _, end := range []string{"\x1b\\", "\a"} {
		host := &shown{}
		events := NewScanner(Size{Cols: 80, Rows: 24}, host).Scan([]byte("a\x1b]7577;pid=1:mac=00"+end+"b"), nil)
		if string(host.data) != "ab" || !slices.Equal(events, []Event{{Resume, "pid=1:mac=00"}}) {
			t.Errorf("showed %q, with the events %v", host.data, events)
		}
	}
}

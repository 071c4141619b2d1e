package terminal

import (
	"errors"
	"os"
	"testing"

	"heed/backend/terminal/journal"
)

// FuzzSavedHistory tries data as a file and, since the checksum stops most of those, as the output in one.
func FuzzSavedHistory(f *testing.F) {
	sample, err := os.ReadFile("testdata/history-v1")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample, uint16(80), uint16(24))
	f.Add([]byte("世\x1b[2;3r\x1b[?6;1049;1003h\x1b[6n\x1b(0"), uint16(1), uint16(4))
	f.Fuzz(func(t *testing.T, data []byte, cols, rows uint16) {
		wrapped := encodeHistory([]journal.Chunk{{Size: Size{Cols: int(cols), Rows: int(rows)}, Data: data}})
		for _, saved := range [][]byte{data, wrapped} {
			history, err := decodeHistory(saved)
			if err != nil && !errors.Is(err, ErrHistoryDamaged) && !errors.Is(err, ErrHistoryNewer) {
				t.Fatalf("unnamed error %v", err)
			}
			restored := newTerminal(Options{Size: Size{Cols: 20, Rows: 5}}, history)
			if modes, col := restored.Modes(), restored.Screen().CursorCol; modes != (Modes{}) || col != 0 {
				t.Fatalf("the new shell starts in column %d with %+v", col, modes)
			}
		}
	})
}

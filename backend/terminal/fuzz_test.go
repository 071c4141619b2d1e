package terminal

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"reflect"
	"slices"
	"testing"

	"heed/backend/sys/mapped"
	"heed/backend/terminal/journal"
)

// FuzzSavedHistory tries data as a file and, since the checksum stops most of those, as the output in one.
func FuzzSavedHistory(f *testing.F) {
	sample, err := os.ReadFile("testdata/history-v1")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample, uint16(80), uint16(24))
	f.Add(blankTerminal(Options{Size: Size{Cols: 5, Rows: 5}}).SavedHistory(), uint16(80), uint16(24))
	f.Add([]byte("世\x1b[2;3r\x1b[?6;1049;1003h\x1b[6n\x1b(0"), uint16(1), uint16(4))
	f.Fuzz(func(t *testing.T, data []byte, cols, rows uint16) {
		chunks := []journal.Chunk{{Size: Size{Cols: int(cols), Rows: int(rows)}, Data: data}}
		entry := newEntry(chunks, chunks[0])
		for _, saved := range [][]byte{data, append([]byte("heed-history 1\n"), entry.output...), entry.appendTo(historyHeader())} {
			restored, err := fromHistory(Options{Size: Size{Cols: 20, Rows: 5}, History: saved})
			if err != nil && !errors.Is(err, ErrHistoryDamaged) && !errors.Is(err, ErrHistoryNewer) {
				t.Fatalf("unnamed error %v", err)
			}
			if err != nil {
				continue
			}
			restored.loadHistory()
			if modes, col := restored.Modes(), restored.Screen().CursorCol; modes != (Modes{}) || col != 0 {
				t.Fatalf("the new shell starts in column %d with %+v", col, modes)
			}
		}
	})
}

// FuzzHandover cuts output anywhere, and expects a handover at the cut to change nothing.
func FuzzHandover(f *testing.F) {
	for cut := range uint16(60) {
		f.Add([]byte("a\x1b[2mb\x1b[me\u0301世\x1b[3g\x1bH\r\twraps around\x1b7\x1b[2;4r\x1b[?1049h\x1b(0q\x1b[3b\x1b]4;1;#123\a\x1b[?1049l\n\n\nx"), cut*2)
	}
	f.Add([]byte("0\x1b(0A\x1b[b"), uint16(5))
	f.Fuzz(func(t *testing.T, data []byte, cut uint16) {
		options := Options{Size: Size{Cols: 8, Rows: 5}, Report: func(_ string, cause error) { t.Fatal(cause) }}
		at := min(int(cut), len(data))
		kept := offline(options)
		kept.scanner.Scan(data[:at], nil)
		kept.Screen()
		options.Handover = Bytes(kept.snapshot())
		moved := takeOver(options)
		if moved == nil {
			t.Fatal("the handover was refused")
		}
		moved.input.replies = maxQueuedReplies
		wantEvents, events := kept.scanner.Scan(data[at:], nil), moved.scanner.Scan(data[at:], nil)
		if !reflect.DeepEqual(moved.Screen(), kept.Screen()) || !slices.Equal(moved.Text(99), kept.Text(99)) || !slices.Equal(events, wantEvents) {
			t.Fatalf("got %+v, want %+v", moved.Screen(), kept.Screen())
		}
	})
}

// offline is a terminal with no pty, which therefore answers no query.
func offline(options Options) *Terminal {
	t := blankTerminal(options)
	t.input.replies = maxQueuedReplies
	return t
}

// FuzzDamagedHandover gives data a right checksum, which would stop most of it.
func FuzzDamagedHandover(f *testing.F) {
	options := Options{Size: Size{Cols: 8, Rows: 5}}
	seed := offline(options)
	seed.scanner.Scan([]byte("text\x1b[?1049hmore\x1b["), nil)
	seed.Screen()
	sound := Bytes(seed.snapshot()).Data
	f.Add(sound[:len(sound)-crc32.Size])
	f.Fuzz(func(_ *testing.T, data []byte) {
		options.Handover = &mapped.Bytes{Data: binary.BigEndian.AppendUint32(slices.Clone(data), checksum(data))}
		if moved := takeOver(options); moved != nil {
			moved.input.replies = maxQueuedReplies
			moved.takeRead([]byte("m\r\n"), nil)
			moved.Screen()
			moved.Text(99)
		}
	})
}

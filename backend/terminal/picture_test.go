package terminal

import (
	"strings"
	"testing"

	"heed/backend/terminal/vt"
)

func TestAPictureAndATrimmedReplayHaveTheKeyboard(t *testing.T) {
	frame := []byte("\x1b[5;1H" + strings.Repeat("\x1b[m", 1000) + "spinner")
	for _, stage := range []struct {
		end   string
		flags int
	}{{"", 1}, {"\x1b[?1049l", 7}, {"\x1b[?1049l\x1b[<u", 0}} {
		term := offline(Options{Size: Size{Cols: 20, Rows: 5}})
		term.inject([]byte("\x1b[>7u\x1b[>4;2m\x1b[?1049h\x1b[>1u"))
		for range 800 { // more than the alternate screen keeps
			term.inject(frame)
			term.trimAndPublish()
		}
		term.inject([]byte(stage.end))
		var replay []byte
		reader := term.journal.NewReader()
		for chunk, ok := reader.Next(); ok; chunk, ok = reader.Next() {
			replay = append(replay, chunk.Data...)
		}
		if len(replay) >= 800*len(frame) {
			t.Fatal("nothing was trimmed")
		}
		for _, output := range [][]byte{replay, term.follower.parseAll().Picture(term.journal.State())} {
			view := vt.NewScanner(term.Size(), vt.Discard{})
			view.Inject(output)
			if got := view.State().Keyboard; got.Flags() != stage.flags || got.Level != 2 {
				t.Errorf("after %q a view has %+v", stage.end, got)
			}
		}
	}
}

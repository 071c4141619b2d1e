package screen_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"heed/backend/sys/text"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

func show(output string) *screen.Screen {
	s := screen.New(vt.Size{Cols: 10, Rows: 3}, 100)
	s.Write([]byte(output))
	return s
}

type picture struct {
	lines    string
	col, row int
}

func pictureOf(s *screen.Screen) picture {
	snapshot := s.Snapshot()
	return picture{strings.Join(screen.TrimBlank(snapshot.Lines), "|"), snapshot.CursorCol, snapshot.CursorRow}
}

// traps are inputs that vt10x alone gets wrong.
func traps() map[string]picture {
	return map[string]picture{
		"ab\x1b[>1uc\x1b[?ud\x1b[<ue":       {"abcde", 5, 0},
		"世界a":                               {"世界a", 5, 0},
		"123456789世":                        {"123456789|世", 2, 1},
		"世界\ra":                             {"a 界", 1, 0},
		"世界\x1b[2Ga":                        {" a界", 2, 0},
		"e\u0301\u0302x👍\ufe0f":             {"e\u0301\u0302x👍\ufe0f", 4, 0},
		"abc\r\x1b[-5@\x1b[-5P":             {"abc", 0, 0},
		"\x1b[9999999999Ia":                 {"         a", 9, 0},
		"kept\x1b[?1049l":                   {"kept", 0, 0},
		"a\x1b[?1049hb\x1b7\x1b[?1049l":     {"a", 1, 0},
		"=\x1b[5b":                          {"======", 6, 0},
		"\x1b[;5Ha":                         {"    a", 5, 0},
		"ac\b\x1b[4hb":                      {"abc", 2, 0},
		"\x1b)0a\x0eq\x0fq":                 {"a─q", 3, 0},
		"a\r\nbc\b\b\x1b[1J":                {"| c", 0, 1},
		"0123456789\x1b[K":                  {"0123456789", 9, 0},
		"\x1b[?7l0123456789ab":              {"012345678b", 9, 0},
		"\x1bktitle\x1b[2;3r\x1b[3H\x1b[9A": {"title", 0, 1},
	}
}

func TestFilterMendsWhatVt10xGetsWrong(t *testing.T) {
	for output, want := range traps() {
		bytewise := show("")
		for i := range len(output) {
			bytewise.Write([]byte{output[i]})
		}
		if whole, cut := pictureOf(show(output)), pictureOf(bytewise); whole != want || cut != want {
			t.Errorf("%q gave %v whole and %v byte by byte, want %v", output, whole, cut, want)
		}
	}
}

func TestSnapshotTellsFaintTextAndModes(t *testing.T) {
	got := show("\x1b[?1049h\x1b[?25l> \x1b[2mTry\x1b[22;5;38;2;2;2;2m it").Snapshot()
	if got.Lines[0] != "> Try it" || got.Undimmed[0] != ">     it" || got.CursorVisible || !got.Alternate {
		t.Errorf("got %+v", got)
	}
}

func TestRowsThatScrollOffTheMainScreenAreRemembered(t *testing.T) {
	for output, want := range map[string][]string{
		"1\r\n2\r\n3\r\n0123456789ab":               {"1", "2", "3", "0123456789", "ab"},
		"1\r\n2\r\nbar\x1b[1;2r\x1b[2H\r\n3":        {"1", "2", "3", "bar"},
		"bar\r\n1\r\n2\x1b[2;3r\x1b[3H\r\n3":        {"bar", "2", "3"},
		"1\x1b[?1049h\na\nb\nc\nd\x1b[?1049l":       {"1"},
		"1\r\n2\r\n3\r\n4\x1b[H\x1b[2J\x1b[3Jclear": {"clear"},
	} {
		if got := show(output).MainText(); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", output, got, want)
		}
	}
}

func TestResizeLosesNoText(t *testing.T) {
	s := show("abc世界defghij\r\n$ ")
	before := pictureOf(s)
	s.Resize(vt.Size{Cols: 4, Rows: 2})
	if got, want := s.MainText(), []string{"abc", "世界", "defg", "hij", "$"}; !slices.Equal(got, want) {
		t.Errorf("narrow: %q, want %q", got, want)
	}
	s.Resize(vt.Size{Cols: 10, Rows: 3})
	if got := pictureOf(s); got != before {
		t.Errorf("back: %v, want %v", got, before)
	}
}

func TestWidenedAlternateScreenKeepsItsTextAndGainsTabStops(t *testing.T) {
	s := show("\x1b[?1049hab")
	s.Resize(vt.Size{Cols: 30, Rows: 3})
	s.Write([]byte("\t\tc"))
	if got, want := pictureOf(s), (picture{"ab              c", 17, 0}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAlignMovesTheTextWithTheCursor(t *testing.T) {
	s := show("1\r\n2\r\n3\r\n$ ")
	s.Align(2, 1)
	if got, want := pictureOf(s), (picture{"3|$", 2, 1}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	s.Align(0xffff, 0xffff)
	if got, want := s.MainText(), []string{"1", "2", "3", "$"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzFilter(f *testing.F) {
	for output := range traps() {
		f.Add(output, uint8(len(output)), uint8(3))
	}
	f.Fuzz(func(t *testing.T, output string, cols, rows uint8) {
		s, size := show(output), vt.Size{Cols: 1 + int(cols%20), Rows: 1 + int(rows%6)}
		s.Resize(size)
		s.Align(int(rows%8), int(cols%8))
		s.Write([]byte(output))
		got := s.Snapshot()
		if len(got.Lines) != size.Rows || got.CursorCol >= size.Cols || got.CursorRow >= size.Rows {
			t.Fatalf("%+v does not fit %v", got, size)
		}
		for _, line := range slices.Concat(got.Lines, s.MainText()) {
			if !utf8.ValidString(line) || line != text.Printable(line) {
				t.Fatalf("%q is not text", line)
			}
		}
	})
}

func BenchmarkWriteLines(b *testing.B) {
	lines := []byte(strings.Repeat("\x1b[32m"+strings.Repeat("x", 80)+"\x1b[0m\r\n", 50))
	s := screen.New(vt.Size{Cols: 120, Rows: 36}, screen.ReflowRows)
	b.SetBytes(int64(len(lines)))
	for b.Loop() {
		s.Write(lines)
	}
}

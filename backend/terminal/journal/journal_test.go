package journal_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal/journal"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

var size = vt.Size{Cols: 80, Rows: 24}

// recorder scans output into a journal, a pty's read at a time, and trims at once.
type recorder struct {
	vt.Discard
	*journal.Journal

	scanner *vt.Scanner
}

func newRecorder() *recorder {
	r := &recorder{Journal: journal.New(size, 10_000)}
	r.scanner = vt.NewScanner(size, r)
	return r
}

func (r *recorder) Show(piece vt.Piece) { r.Append(piece) }

func (r *recorder) print(output string) {
	for read := range slices.Chunk([]byte(output), 4095) {
		r.scanner.Scan(read, nil)
		r.Trim(func(uint64) bool { return true })
	}
}

func (r *recorder) resize(cols int) {
	r.scanner.State().Resize(vt.Size{Cols: cols, Rows: size.Rows})
	r.Resize(r.scanner.State())
	r.Trim(func(uint64) bool { return true })
}

func lines(from, to int, suffix string) string {
	var text strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&text, "line %0200d%s\r\n", n, suffix)
	}
	return text.String()
}

// read returns all that is left, with each new width in braces. A scrollback of zero means no jumps.
func read(r *journal.Reader, scrollback int) string {
	var text strings.Builder
	for cols := size.Cols; ; {
		if scrollback > 0 {
			r.Jump(scrollback)
		}
		chunk, ok := r.Next()
		if !ok {
			return text.String()
		}
		if chunk.Size.Cols != cols {
			cols = chunk.Size.Cols
			fmt.Fprintf(&text, "{%d}", cols)
		}
		text.Write(chunk.Data)
	}
}

func TestOutputAndResizesStayInOrder(t *testing.T) {
	r := newRecorder()
	r.print("a")
	r.resize(70)
	r.resize(60)
	r.print("b\x1b[?1049hc")
	r.resize(50)
	r.print("d\x1b[?1049le")
	if got, want := read(r.NewReader(), 1), "a{70}{60}b\x1b[?1049hc{50}d\x1b[?1049le"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTrimKeepsWholeLinesAndTheStateInForce(t *testing.T) {
	r := newRecorder()
	left := r.NewReader()
	all := lines(0, 21_000, "")
	r.print("\x1b[?2004h\x1b[31m" + all)
	state, kept, _ := strings.Cut(read(r.NewReader(), 0), "line ")
	if !strings.Contains(state, "\x1b[?2004h\x1b[0;31m") || !strings.HasSuffix(all, "\nline "+kept) {
		t.Errorf("replay starts %q, then %.20q", state, kept)
	}
	if limit := journal.MainBytes(10_000); len(kept) > limit || len(kept) < limit*9/10 || !left.Lost() {
		t.Errorf("kept %d bytes; the reader left behind is lost: %v", len(kept), left.Lost())
	}
}

func TestLargerScrollbackKeepsMore(t *testing.T) {
	r := newRecorder()
	r.SetScrollback(30_000)
	all := lines(0, 21_000, "")
	if r.print(all); read(r.NewReader(), 30_000) != all {
		t.Error("lines were lost")
	}
}

func TestJumpSkipsOnlyPlainLinesThatWouldLeaveTheScrollback(t *testing.T) {
	r := newRecorder()
	r.print(lines(0, 2000, "") + "\x1b[H" + lines(2000, 4000, ""))
	got := read(r.NewReader(), 100)
	if !strings.Contains(got, lines(1900, 2000, "")+"\x1b[H") || !strings.HasSuffix(got, lines(3876, 4000, "")) {
		t.Error("a jump took lines that would have stayed")
	}
	if count := strings.Count(got, "\n"); count > 1000 {
		t.Errorf("read %d of 4000 lines", count)
	}

	r = newRecorder()
	unskippable := lines(0, 2000, "\x1b[A")
	if r.print(unskippable); read(r.NewReader(), 100) != unskippable {
		t.Error("a jump took output that moves the cursor up")
	}
}

func TestRedrawIsAskedForOnlyWhenATrimCanShow(t *testing.T) {
	repaints := strings.Repeat("\x1b[H"+strings.Repeat("frame", 200), 4300)
	for name, test := range map[string]struct {
		output string
		want   bool
	}{
		"nothing trimmed":       {"\x1b[?1049hframe", false},
		"scrolled away":         {lines(0, 21_000, ""), false},
		"on the main screen":    {repaints, true},
		"on the other screen":   {"\x1b[?1049h" + repaints, true},
		"other screen was left": {"\x1b[?1049h" + repaints + "\x1b[?1049l", false},
		"other screen is newer": {lines(0, 21_000, "") + "\x1b[?1049hframe", false},
	} {
		r := newRecorder()
		r.print(test.output)
		reader := r.NewReader()
		if read(reader, 10_000); reader.Mend() != test.want || reader.Mend() {
			t.Errorf("%s: want %v, once", name, test.want)
		}
	}
}

func TestResizesAloneAreBounded(t *testing.T) {
	r := newRecorder()
	for i := range 12_000 {
		r.resize(1 + i%2)
	}
	if kept := strings.Count(read(r.NewReader(), 0), "{"); kept > 11_000 {
		t.Errorf("kept %d resizes", kept)
	}
}

func TestHistoryLeavesOutTheAlternateScreenButNotItsModes(t *testing.T) {
	r := newRecorder()
	r.print("before\x1b[?1049h\x1b[?2004hsecret\x1b[?1049lafter")
	var history strings.Builder
	for _, chunk := range r.History(100)() {
		history.Write(chunk.Data)
	}
	if got := history.String(); !strings.HasPrefix(got, "before") || !strings.HasSuffix(got, "after") || strings.Contains(got, "secret") || !strings.Contains(got, "?2004h") {
		t.Errorf("got %q", got)
	}
}

func TestPackingSavesMemoryAndChangesNothingThatIsRead(t *testing.T) {
	plain, packed := newRecorder(), newRecorder()
	followers := map[*recorder]*journal.Reader{plain: plain.NewReader(), packed: packed.NewReader()}
	pack := func() {
		for packed.Pack(packed.End()) {
			continue
		}
	}
	// Each step stops inside a segment, and together they are trimmed on both screens.
	for step := range 8 {
		output := lines(step*3500, (step+1)*3500, "\x1b[A\x1b[B") + "\x1b[?1049h" + lines(0, 2000, "") + "\x1b[?1049l$ "
		plain.print(output)
		packed.print(output)
		pack()
		if read(followers[packed], 0) != read(followers[plain], 0) {
			t.Fatalf("a reader got other output in step %d", step)
		}
	}
	if !reflect.DeepEqual(packed.History(10_000)(), plain.History(10_000)()) {
		t.Error("the history differs")
	}
	if read(packed.NewReader(), 0) != read(plain.NewReader(), 0) {
		t.Error("the replay differs")
	}

	before := testkit.LiveHeap()
	for plain.Pack(plain.End()) {
		continue
	}
	if saved := before - testkit.LiveHeap(); saved < journal.MainBytes(10_000) {
		t.Errorf("packing saved %d bytes", saved)
	}
	runtime.KeepAlive(followers)
}

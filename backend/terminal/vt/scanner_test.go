package vt_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/terminal/vt"
)

var size = vt.Size{Cols: 80, Rows: 24}

// result is all that a scanner gave out.
type result struct {
	Main, Alternate, Shown, Flashed, Replies []byte
	Events                                   []vt.Event
	Unskippable                              bool
	// Restore describes the final state.
	Restore string
}

func (r *result) Show(piece vt.Piece) {
	r.Shown = append(r.Shown, piece.Data...)
	r.Unskippable = r.Unskippable || !piece.Plain
	if piece.Alternate {
		r.Alternate = append(r.Alternate, piece.Data...)
	} else {
		r.Main = append(r.Main, piece.Data...)
	}
}

func (r *result) Flash(data []byte) { r.Flashed = append(r.Flashed, data...) }
func (r *result) Reply(data []byte) { r.Replies = append(r.Replies, data...) }

// Cursor's column is how much was shown, which proves that the scanner flushed first.
func (r *result) Cursor() (col, row int) { return len(r.Shown), 6 }

func scan(parts ...string) (*result, *vt.State) {
	r := &result{}
	scanner := vt.NewScanner(size, r)
	scanner.SetAppearance(api.Appearance{
		Foreground: "#aabbcc", Background: "#010203", Palette: []string{"#000000", "#ff8000"}, CellWidth: 9, CellHeight: 20,
	})
	for _, part := range parts {
		r.Events = scanner.Scan([]byte(part), r.Events)
	}
	r.Restore = string(scanner.State().Restore(vt.State{}))
	return r, scanner.State()
}

func eventCases() map[string][]vt.Event {
	one := func(kind vt.Kind, text string) []vt.Event { return []vt.Event{{Kind: kind, Text: text}} }
	longest := strings.Repeat("x", vt.MaxString-len("2;"))
	return map[string][]vt.Event{
		"\x1b]7501;state=blocked:kind=auth\x1b\\": one(vt.Status, "state=blocked:kind=auth"),
		"\x1b]7501;?\a":                      nil,
		"\x1b]7770;state=busy\a":             one(vt.Plain, "busy"),
		"\x1b]7770;other=1;state=idle\x1b\\": one(vt.Plain, "idle"),
		"\x1b]7770;busy\a":                   nil,
		"\x1b]0;✳ a;b\a":                     one(vt.Title, "✳ a;b"),
		"\x1b]2;a\u009b6n\xff\nb\a":          one(vt.Title, "a6n\ufffdb"),
		"\x1b]1;icon\a":                      nil,
		"\x1b]2;" + longest + "\a":           one(vt.Title, longest),
		"\x1b]2;" + longest + "x\a":          nil,
		"\x1b]2;cancelled\x18":               nil,
		"\x1b]9;4;1;50\a":                    one(vt.Progress, "1;50"),
		"\x1b]9;9;/tmp\a":                    nil,
		"\x1b]9;3 files changed\a":           one(vt.Notification, "3 files changed"),
		"\x1b]777;notify;Build;done\a":       one(vt.Notification, "Build: done"),
		"\x1b]99;i=1:p=body:e=1;aGk=\x1b\\":  one(vt.Notification, "hi"),
		"\x1b]99;i=1:p=?;\x1b\\":             nil,
		"\x1b]133;D;0\a":                     one(vt.ShellMark, "D;0"),
		"\x1b]7;file://box/a%20b#c\a":        one(vt.Cwd, ""),
		"\x1b]7;file:///100%\a":              one(vt.Cwd, ""),
		"\x1b]7;https://example.com/\a":      nil,
		"a\ab":                               one(vt.Bell, ""),
		"\x1b]2;a\a\x1b[22;0t\x1b]2;b\a\x1b[23;0t\x1b[23;0t": slices.Concat(
			one(vt.Title, "a"), one(vt.Title, "b"), one(vt.Title, "a")),
	}
}

func TestSequencesBecomeEvents(t *testing.T) {
	for input, want := range eventCases() {
		if got, _ := scan(input); !slices.Equal(got.Events, want) {
			t.Errorf("%.60q gave %.60v, want %.60v", input, got.Events, want)
		}
	}
}

// queryCases maps each query to its answer, if it should get one.
func queryCases() map[string]string {
	return map[string]string{
		"\x1b[c": "\x1b[?1;2c", "\x1b[0c": "\x1b[?1;2c", "\x1bZ": "\x1b[?1;2c", "\x1b[>c": "\x1b[>0;276;0c",
		"\x1b[>0q": "\x1bP>|heed(dev)\x1b\\", "\x1b[5n": "\x1b[0n", "\x1b[6n": "\x1b[7;1R", "\x1b[?6n": "\x1b[?7;1R",
		"\x1b[?2026$p": "\x1b[?2026;2$y", "\x1b[?7$p": "\x1b[?7;1$y", "\x1b[?1016$p": "\x1b[?1016;2$y", "\x1b[4$p": "\x1b[4;2$y",
		"\x1b[?2027$p": "\x1b[?2027;3$y", "\x1b[?2031$p": "\x1b[?2031;2$y", "\x1b[?1005$p": "\x1b[?1005;4$y",
		"\x1b[14t": "\x1b[4;480;720t", "\x1b[16t": "\x1b[6;20;9t", "\x1b[18t": "\x1b[8;24;80t",
		"\x1bP$qr\x1b\\": "\x1bP1$r1;24r\x1b\\", "\x1bP$q q\x1b\\": "\x1bP1$r2 q\x1b\\", "\x1bP$qx\x1b\\": "\x1bP0$r\x1b\\",
		"\x1b]10;?\a":         "\x1b]10;rgb:aaaa/bbbb/cccc\a",
		"\x1b]10;?;?\x1b\\":   "\x1b]10;rgb:aaaa/bbbb/cccc\x1b\\\x1b]11;rgb:0101/0202/0303\x1b\\",
		"\x1b]4;1;?;67;?\a":   "\x1b]4;1;rgb:ffff/8080/0000\a\x1b]4;67;rgb:5f5f/8787/afaf\a",
		"\x1b]7501;?\x1b\\":   "\x1b]7501;?\x1b\\",
		"\x1b]7501;?\a\x1b[c": "\x1b]7501;?\a\x1b[?1;2c",
		"\x1b[?u\x1b[c":       "\x1b[?0u\x1b[?1;2c",
		"\x1b[?4m":            "\x1b[>4;0m",

		"\x1b[?996n": "\x1b[?997;1n", "\x1b[21t": "", "\x1b[=c": "", "\x05": "", "\x1b[?1m": "", "\x1b[?1;1S": "", "\x1b[?2048h": "",
		"\x1b]52;c;?\a": "", "\x1b]1337;Capabilities\a": "", "\x1bP+q544e\x1b\\": "", "\x1b_Gi=1,a=q;AAAA\x1b\\": "",
	}
}

func TestQueriesAreAnsweredOnceAndNeverShown(t *testing.T) {
	for query, want := range queryCases() {
		if got, _ := scan(query); string(got.Replies) != want || len(got.Shown)+len(got.Flashed) > 0 {
			t.Errorf("%q was answered %q, want %q; it showed %q and flashed %q", query, got.Replies, want, got.Shown, got.Flashed)
		}
	}
}

func TestAnswersFollowWhatTheProgramSet(t *testing.T) {
	for input, want := range map[string]string{
		"abc\x1b[6n":                                 "\x1b[7;4R",
		"\x1b[3;9r\x1b[?6h\x1b[6n":                   "\x1b[5;12R",
		"\x1b[?1000;1002h\x1b[?1000$p\x1b[?1002$p":   "\x1b[?1000;2$y\x1b[?1002;1$y",
		"\x1b[?2004h\x1bc\x1b[?2004$p":               "\x1b[?2004;2$y",
		"\x1b]11;rgb:f/80/000\a\x1b]11;?\a":          "\x1b]11;rgb:ffff/8080/0000\a",
		"\x1b]11;#fff\a\x1b]111\a\x1b]11;?\a":        "\x1b]11;rgb:0101/0202/0303\a",
		"\x1b[1;4:3;38:2::1:2:3;48;5;2m\x1bP$qm\x1b": "\x1bP1$r0;1;4:3;38;2;1;2;3;48;5;2m\x1b\\",
	} {
		if got, _ := scan(input); string(got.Replies) != want {
			t.Errorf("%q was answered %q, want %q", input, got.Replies, want)
		}
	}
}

func TestViewsGetOnlyWholeHarmlessOutput(t *testing.T) {
	for input, want := range map[string]string{
		"a\x1b[31mb世\r\n":                         "a\x1b[31mb世\r\n",
		"a\x1b[3":                                 "a",
		"a\xe4\xb8":                               "a",
		"\xe4\xb8a\xff":                           "\ufffda\ufffd",
		"\u009bc":                                 "c",
		"\xc2\x1b[c\x9b6n":                        "\ufffd\ufffd6n",
		"\x1b[\x1b[c6n":                           "6n",
		"\x1b[1\r;2H":                             "\r\x1b[1;2H",
		"\x1b[-5@\x1b[9999999999I":                "\x1b[1000I",
		"\x1b[?2031;2004;25h":                     "\x1b[?2004h\x1b[?25h",
		"\x1b]4;1;?;2;#102030\a":                  "\x1b]4;2;rgb:1010/2020/3030\x1b\\",
		"\x1b]7501;state=idle\a\x1b]9;done\a":     "",
		"\x1b]2;unended\x1b[1mx":                  "\x1b]2;unended\x1b\\\x1b[1mx",
		"\x1b[" + strings.Repeat("0", 999) + "mx": "x",
	} {
		if got, _ := scan(input); string(got.Shown) != want {
			t.Errorf("%.60q showed %q, want %q", input, got.Shown, want)
		}
	}
}

func TestBellsAndClipboardWritesAreOnlyFlashed(t *testing.T) {
	write := "\x1b]52;c;" + strings.Repeat("QUJD", 50_000) + "\x1b\\"
	got, _ := scan("a\a", write, "b", "\x1b]52;c;"+strings.Repeat("A", vt.MaxClipboard)+"\a")
	if string(got.Shown) != "ab" || string(got.Flashed) != "\a"+write {
		t.Errorf("showed %.40q, flashed %d bytes", got.Shown, len(got.Flashed))
	}
}

func TestSwitchesOfScreenBelongToTheMainScreen(t *testing.T) {
	got, _ := scan("a\x1b[?1049hb\x1b[?1049lc\x1b[?47hd\x1bce")
	if want := "a\x1b[?1049h\x1b[?1049lc\x1b[?47h\x1bc\x1b[?25h\x1b[20le"; string(got.Main) != want || string(got.Alternate) != "bd" {
		t.Errorf("main %q, alternate %q", got.Main, got.Alternate)
	}
}

func TestOnlyScrollingLinesArePlain(t *testing.T) {
	for input, plain := range map[string]bool{
		"\x1b[01;31m\x1b[Kmatch\x1b(B\x1b[m\t\x1b]8;;file:///a\ab\x1b]8;;\a\r\n": true,
		"\x1b[Aline\n": false, "\x1b[2J": false, "\x1b7": false, "\x1b[?25l": false, "\x1b(0": false, "\x1b[2;5rline\n": false,
	} {
		if got, _ := scan(input); got.Unskippable == plain {
			t.Errorf("%q: plain should be %v", input, plain)
		}
	}
}

func TestReleaseIsSilentAfterACleanExit(t *testing.T) {
	const held = "\x1b[?1049;1003;1006;2004;1004h\x1b[?25l\x1b[31m"
	if _, state := scan(held, "\x1b[?1049;1003;1006;2004;1004l\x1b[?25h"); state.Release() != nil {
		t.Errorf("released %q", state.Release())
	}
	_, state := scan(held)
	if _, after := scan(held, string(state.Release())); after.Modes != (vt.Modes{}) || after.Pen != (vt.Pen{}) {
		t.Errorf("still holds %+v", after)
	}
}

// checkScan holds for any input.
func checkScan(t *testing.T, input string, random *rand.Rand) {
	t.Helper()
	whole, state := scan(input)
	var parts []string
	for rest := input; rest != ""; {
		n := min(1+random.IntN(7), len(rest))
		parts, rest = append(parts, rest[:n]), rest[n:]
	}
	if cut, _ := scan(parts...); !cmp.Equal(whole, cut, cmp.Comparer(bytes.Equal)) {
		t.Fatalf("cutting %q changed the result:\n%s", input, cmp.Diff(whole, cut))
	}
	again, _ := scan(string(whole.Shown))
	if len(again.Replies)+len(again.Flashed) > 0 || !utf8.Valid(whole.Shown) || again.Restore != whole.Restore {
		t.Fatalf("a replay of %q is not inert and exact: %+v", input, again)
	}
	if restored, _ := scan(whole.Restore); restored.Restore != whole.Restore {
		t.Fatalf("%q restores %q", whole.Restore, restored.Restore)
	}
	if _, undone := scan(string(whole.Shown), string(state.Undo())); undone.Modes != (vt.Modes{}) {
		t.Fatalf("undoing %q leaves %+v", input, undone.Modes)
	}
}

func fragments() []string {
	all := strings.Fields("\x1b \x1b[ \x1b] \x1bP \x1b\\ \a ; : ? 1 38 2 5 m h l r \x18 \x0e \x0f \xc2 \x9b \xe4\xb8 世 text " +
		"\x1b[?1049h \x1b[?1049l \x1b[?47h \x1b[?1003;1006h \x1b[?6h \x1b[4h \x1b[3;9r \x1b7 \x1b8 \x1b(0 \x1b)A \x1b= \x1bc \x1b[!p " +
		"\x1b[>7u \x1b[>1u \x1b[<u \x1b[=8;2u \x1b[=1;3u \x1b[>4;2m \x1b[>4m " +
		"\x1b[1;38;5;9m \x1b]8;id=1;x:y\a \x1b]4;3;#123\a \x1b]104\a \x1b]12;#fff\a \x1b]52;c;QQ==\a")
	for query := range queryCases() {
		all = append(all, query)
	}
	for input := range eventCases() {
		if len(input) < 100 {
			all = append(all, input)
		}
	}
	slices.Sort(all)
	return append(all, "\r\n", " ", "\x1b[3 q")
}

func TestScanningIsTheSameWhereverTheStreamIsCut(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 1)), fragments()
	for range 2000 {
		var input strings.Builder
		for range 30 {
			input.WriteString(parts[random.IntN(len(parts))])
		}
		checkScan(t, input.String(), random)
	}
	for input := range eventCases() {
		checkScan(t, input, random)
	}
}

func FuzzScanner(f *testing.F) {
	for group := range slices.Chunk(fragments(), 6) {
		f.Add(strings.Join(group, ""), uint64(1))
	}
	f.Fuzz(func(t *testing.T, input string, seed uint64) {
		checkScan(t, input, rand.New(rand.NewPCG(seed, 0)))
	})
}

func BenchmarkScanColouredLines(b *testing.B) {
	var read []byte
	for n := 0; len(read) < 4096; n++ {
		read = fmt.Appendf(read, "\x1b[3%dm%08d\x1b[0m \x1b[1m%s\x1b[0m %s\r\n", n%8, n, strings.Repeat("x", 20), strings.Repeat("y", 50))
	}
	scanner := vt.NewScanner(size, vt.Discard{})
	b.SetBytes(int64(len(read)))
	b.ReportAllocs()
	for b.Loop() {
		scanner.Scan(read, nil)
	}
}

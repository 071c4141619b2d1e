package reattach

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/terminal"
	"heed/backend/terminal/screen"
	"heed/backend/testkit"
)

// moments is how often a run stops to attach.
const moments = 6

func readCast(t testing.TB, agent string) (output []byte) {
	file, err := os.Open("testdata/" + agent + ".cast.gz")
	testkit.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	testkit.Must(t, err)
	records := json.NewDecoder(unzipped)
	testkit.Must(t, records.Decode(new(struct{})))
	for records.More() {
		var seconds float64
		var kind, data string
		testkit.Must(t, records.Decode(&[]any{&seconds, &kind, &data}))
		if kind == "o" {
			output = append(output, data...)
		}
	}
	return output
}

// stage is a terminal that shows whatever is printed on it, beside the same steps for an xterm.js with no Heed in between.
type stage struct {
	*session

	render renderer
	direct []step
}

func newStage(t *testing.T, render renderer) *stage {
	const greeting = "set\r\n"
	s := &stage{session: start(t, `stty raw -echo; printf 'set\r\n'; exec cat >/dev/null`), render: render}
	s.waitFor("set")
	s.direct = []step{{Cols: 120, Rows: 36}, {Data: []byte(greeting)}}
	return s
}

func (s *stage) play(data []byte) {
	s.print(data)
	s.direct = append(s.direct, step{Data: data})
}

func (s *stage) resize(size terminal.Size) {
	testkit.Must(s.t, s.Resize(size))
	s.direct = append(s.direct, step{Cols: size.Cols, Rows: size.Rows})
}

// expected is the direct picture, but a view must never answer a query.
func (s *stage) expected() picture {
	want := s.render(s.t, s.direct)
	want.Typed = ""
	return want
}

func (s *stage) expectViewsToMatch(want picture, views ...*view) {
	s.t.Helper()
	for _, v := range views {
		settle(s.t, "a view to match", func() (picture, picture) { return want, s.render(s.t, v.recorded()) })
	}
}

// reading is what the daemon and xterm.js can both say of a screen.
type reading struct {
	Lines    []string
	Col, Row int
}

func readingOf(snapshot screen.Snapshot) reading {
	return reading{snapshot.Lines, snapshot.CursorCol, snapshot.CursorRow}
}

func (p picture) reading() reading { return reading{p.ScreenText, p.CursorCol, p.CursorRow} }

func randomSize(random *rand.Rand) terminal.Size {
	return terminal.Size{Cols: 60 + random.IntN(100), Rows: 20 + random.IntN(30)}
}

// cutAtRandom cuts anywhere, inside characters and sequences too.
func cutAtRandom(random *rand.Rand, data []byte) (parts [][]byte) {
	cuts := []int{0, len(data)}
	for range moments - 1 {
		cuts = append(cuts, random.IntN(len(data)))
	}
	slices.Sort(cuts)
	for i := range moments {
		parts = append(parts, data[cuts[i]:cuts[i+1]])
	}
	return parts
}

// moment is one stop in an agent's recording.
type moment struct {
	agent string
	stop  int
}

const trailingSpaces = "xterm.js rewraps the spaces with which a line was padded, and vt10x cannot tell them from blank cells"

// knownDifferences are where the daemon's screen is not that of xterm.js. All follow a
// resize, for which a running agent would redraw, and a recording does not.
var knownDifferences = map[moment]string{
	{"pi-0.73", 3}: trailingSpaces,
	{"pi-0.73", 4}: trailingSpaces,
	{"pi-0.73", 5}: trailingSpaces,
}

func expectDaemonsScreen(t *testing.T, at moment, want, got reading) {
	t.Helper()
	reason, isKnown := knownDifferences[at]
	if !isKnown {
		expectSame(t, fmt.Sprint("the daemon's screen ", at.stop), want, got)
	} else if cmp.Equal(want, got) {
		t.Errorf("the screens now agree at stop %d, so this difference can go: %s", at.stop, reason)
	}
}

func TestAttachingDuringAnAgentsTurnLosesNothing(t *testing.T) {
	render := startRenderer(t)
	for seed, agent := range agents() {
		t.Run(agent, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			s := newStage(t, render)
			var late []*view
			for i, part := range cutAtRandom(random, readCast(t, agent)) {
				if i >= moments/2 {
					s.resize(randomSize(random))
				}
				s.play(part)
				late = append(late, s.attach())
				want := s.expected()
				expectSame(t, fmt.Sprint("replay ", i), want, render(t, late[i].recorded()))
				expectDaemonsScreen(t, moment{agent, i}, want.reading(), readingOf(s.Screen()))
			}
			s.expectViewsToMatch(s.expected(), s.stayed, late[1])
		})
	}
}

func colouredLines(from, to int) (lines []byte) {
	for n := from; n < to; n++ {
		lines = fmt.Appendf(lines, "\x1b[3%dm%d 世界 e\u0301 %s\r\n", n%8, n, strings.Repeat("=", n%150))
	}
	return lines
}

func TestShellOutputReflowsAsInTheWindow(t *testing.T) {
	s := newStage(t, startRenderer(t))
	random := rand.New(rand.NewPCG(1, 2))
	n := 0
	for i := range 16 {
		count := random.IntN(12)
		s.play(append(colouredLines(n*13, n*13+count), "$ "...))
		n++
		s.resize(randomSize(random))
		want := s.expected()
		expectSame(t, fmt.Sprint("the daemon's screen ", i), want.reading(), readingOf(s.Screen()))
	}
	want := s.expected()
	s.expectViewsToMatch(want, s.attach())
	expectSame(t, "history as text", screen.TrimBlank(want.MainText), s.Text(2*scrollback))
}

func TestALineThatIsStillBeingPrintedOutlastsAnySize(t *testing.T) {
	render := startRenderer(t)
	forSeeds(t, 4, func(random *rand.Rand) {
		s := newStage(t, render)
		defer s.Close()
		printed := []string{"set\r\n"}
		for i := range 10 {
			more := strings.Repeat(oneOf(random, []string{"世界", "ab ", "x"}), random.IntN(30)) + fmt.Sprint(i)
			if random.IntN(4) == 0 {
				more = "\r\n" + more
			}
			printed = append(printed, more)
			s.play([]byte(more))
			s.resize(terminal.Size{Cols: 10 + random.IntN(1+random.IntN(70)), Rows: 1 + random.IntN(30)})
			expectSame(t, fmt.Sprint("the daemon's screen ", i), s.expected().reading(), readingOf(s.Screen()))
		}
		s.resize(terminal.Size{Cols: 1000, Rows: 30})
		want := strings.Split(strings.Join(printed, ""), "\r\n")
		expectSame(t, "the window's text", want, screen.TrimBlank(s.expected().MainText))
		expectSame(t, "the daemon's text", want, s.Text(scrollback))
	})
}

func TestAfterAFloodAndATrimModesAndScrollbackAreRight(t *testing.T) {
	s := newStage(t, startRenderer(t))
	s.play([]byte("\x1b]2;build\a\x1b[?2004;1;1002;1006h\x1b[?25l\x1b=\x1b[4 q\x1b)0\x1b[1;3;4:3;48;2;1;2;3;58;5;9m\x1b[1\"q\x1b]8;;https://example.com/\a\x1b]8;;\a"))
	s.play(colouredLines(0, 45_000))
	late := s.attach()
	if got := late.bytes(); got > 1<<18 {
		t.Errorf("the replay took %d bytes, where the scrollback holds about 100 KB", got)
	}
	s.expectViewsToMatch(s.expected(), late, s.stayed)
}

func TestRepaintsDoNotPushOutTheShellsHistory(t *testing.T) {
	s := newStage(t, startRenderer(t))
	s.play(append(colouredLines(0, 300), "\x1b[?1049h\x1b[?1003;1006h\x1b[2;30r\x1b[4;38;5;99m"...))
	var repaints []byte
	for n := 0; len(repaints) < 9<<19; n++ {
		repaints = fmt.Appendf(repaints, "\x1b[H\x1b]2;frame %d %s\a%d", n, strings.Repeat("-", 1000), n)
	}
	s.play(repaints)
	during := s.attach()
	if got := during.bytes(); got > 3<<20 {
		t.Errorf("the replay took %d bytes, so nothing was trimmed", got)
	}
	s.expectViewsToMatch(s.expected(), during)
	s.play([]byte("\x1b[?1049l$ "))
	s.expectViewsToMatch(s.expected(), during, s.attach())
}

func TestRepaintsOnTheMainScreenLeaveTheHistoryAsText(t *testing.T) {
	s := newStage(t, startRenderer(t))
	s.play(append(colouredLines(0, 100), "\x1b[?1049hpager\x1b[?1049l"...))
	s.resize(terminal.Size{Cols: 100, Rows: 30})
	var repaints []byte
	for n := 0; len(repaints) < 5<<20; n++ {
		if n%50 == 0 {
			repaints = append(repaints, colouredLines(n, n+1)...)
		}
		repaints = fmt.Appendf(repaints, "\x1b]2;%s\aworking %d\r\n> \x1b[2K\x1b[A\x1b[2K\r", strings.Repeat("-", 1000), n)
	}
	s.play(repaints)
	late := s.attach()
	if got := late.bytes(); got > 9<<19 {
		t.Errorf("the replay took %d bytes, so nothing was trimmed", got)
	}
	want, got := s.expected(), s.render(t, late.recorded())
	expectSame(t, "history as text", screen.TrimBlank(want.MainText), s.Text(2*scrollback))
	want.MainCells, got.MainCells = nil, nil // the trimmed lines have lost their colours
	expectSame(t, "the replay", want, got)
}

func agents() []string {
	return []string{"claude", "codex", "copilot", "gemini", "grok", "opencode", "pi", "pi-0.73", "qwen"}
}

// BenchmarkScreen is the speed to which the daemon's screen limits repaints.
func BenchmarkScreen(b *testing.B) {
	for _, agent := range agents() {
		b.Run(agent, func(b *testing.B) {
			output := readCast(b, agent)
			s := screen.New(terminal.Size{Cols: 120, Rows: 36}, screen.ReflowRows)
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				s.Write(output)
			}
		})
	}
}

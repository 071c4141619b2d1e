package reattach

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"heed/backend/terminal"
	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

func asSeen(t *testing.T, render renderer, steps ...[]step) picture {
	t.Helper()
	return render(t, append(slices.Concat(steps...), step{AsSeen: true}))
}

// lastRows keeps of the main screen and its history what a picture has. Its first row goes on from nothing.
func (p picture) lastRows(count int) picture {
	cut := max(len(p.MainCells)-count, 0)
	p.MainCells, p.MainText = slices.Clone(p.MainCells[cut:]), p.MainText[cut:]
	for _, rows := range [][]string{p.MainCells, p.ScreenCells} {
		rows[0] = strings.TrimPrefix(rows[0], "wrapped ")
	}
	return p
}

// looksAndLinks adds what the vocabulary seldom hits by chance.
var looksAndLinks = []string{
	"\x1b[41m", "\x1b[48;2;1;2;3m", "\x1b[1;38;5;99m", "\x1b[4:3;58;5;9mcurly\x1b[m", "\x1b[7m", "\x1b[m", "\x1b[m",
	"\x1b]8;;https://example.com/\aone\x1b]8;;\a", "\x1b]8;id=a;https://example.org/\atwo\x1b]8;;\a",
}

var (
	turnsWrapOff = regexp.MustCompile(`^\x1b\[\?(.*[;:])?7([;:].*)?l$`)
	oddSequence  = regexp.MustCompile(`^\x1b(\]8;1;|\[\??1([;:].*)?J$|\[(.*;)?4([;:].*)?m$)`)
)

// withoutOddities leaves out what brings xterm.js into a state that no output can paint again: a mark that follows no character,
// half a wide character at the edge, a link that is still open when its row is erased, an erase that parts two rows of the history,
// and an underline that a saved cursor brings back without its style.
func withoutOddities(parts []string) []string {
	mayNotWrap := slices.ContainsFunc(parts, turnsWrapOff.MatchString)
	return slices.DeleteFunc(parts, func(part string) bool {
		first, _ := utf8.DecodeRuneInString(part)
		isASCII := len(part) == utf8.RuneCountInString(part)
		return grapheme.Width(first) == 0 || (mayNotWrap && !isASCII) || oddSequence.MatchString(part)
	})
}

// The stream goes on after the picture, which so has to carry the saved cursor, the tab stops, the margins and a wrap that is due.
func TestAPictureStandsInForEverySequence(t *testing.T) {
	const moment = "\x00picture"
	render := startRenderer(t)
	forSeeds(t, 200, func(random *rand.Rand) {
		size, parts := smallSize(random), withoutOddities(randomStream(random))
		for range len(parts) / 5 {
			parts = slices.Insert(parts, random.IntN(len(parts)), oneOf(random, looksAndLinks))
		}
		parts = slices.Insert(parts, len(parts)-random.IntN(min(len(parts), 20)), moment)
		expectNoDifference(t, size, parts, func(parts []string) string {
			before, after, _ := strings.Cut(strings.Join(parts, ""), moment)
			var host pieces
			scanner := vt.NewScanner(size, &host)
			scanner.Scan([]byte(before+"\x1b]133;B\a"), nil) // any sequence ends a cluster, as the end of a replay does
			s := screen.New(size, screen.ReflowRows)
			for _, piece := range host.steps {
				s.Write(piece.Data)
			}
			pictured, played := []step{{Data: restarted(s).Picture(*scanner.State())}}, len(host.steps)
			scanner.Scan([]byte(after), nil)
			want := asSeen(t, render, sized(size, host.steps))
			got := asSeen(t, render, sized(size, pictured), host.steps[played:])
			return cmp.Diff(want.lastRows(screen.ReflowRows), got.lastRows(screen.ReflowRows))
		})
	})
}

// attachScreenFirst returns once the history has come too, with the steps up to the end of the picture.
func (s *stage) attachScreenFirst() (v *view, pictured []step) {
	v = s.attachAs(terminal.ViewKind{ScreenFirst: true})
	testkit.Eventually(s.t, "the history has come", func() bool {
		return slices.ContainsFunc(v.recorded(), func(each step) bool { return each.History != nil })
	})
	return v, v.recorded()[:v.pictured]
}

func (s *stage) expectedAsSeen() picture {
	want := asSeen(s.t, s.render, s.direct)
	want.Typed = ""
	return want
}

func (s *stage) expectToSee(want picture, views ...*view) {
	s.t.Helper()
	for _, v := range views {
		settle(s.t, "a view to match", func() (picture, picture) { return want, asSeen(s.t, s.render, v.recorded()) })
	}
}

func TestTheScreenFirstAndThenTheHistoryLoseNothingOfAnAgentsTurn(t *testing.T) {
	render := startRenderer(t)
	for seed, agent := range agents() {
		t.Run(agent, func(t *testing.T) {
			s := newStage(t, render)
			s.play(append(colouredLines(0, 600), "\x1b[m"...)) // too long for a plain replay
			var late []*view
			parts := cutAtRandom(rand.New(rand.NewPCG(uint64(seed), 2)), readCast(t, agent))
			for i, part := range parts[:moments/2] {
				s.play(part)
				v, pictured := s.attachScreenFirst()
				late = append(late, v)
				want := s.expectedAsSeen()
				s.expectToSee(want, v)
				got := asSeen(t, render, pictured)
				expectSame(t, fmt.Sprint("picture ", i), want.lastRows(screen.ReflowRows), got.lastRows(screen.ReflowRows))
			}
			s.play(append(slices.Concat(parts[moments/2:]...), "\x1b[?1049l$ \x1b]8;;https://example.com/\alink"...))
			s.expectToSee(s.expectedAsSeen(), late[0])
		})
	}
}

func TestAPictureKeepsLooksThroughAResize(t *testing.T) {
	s := newStage(t, startRenderer(t))
	s.play(colouredLines(0, 600))
	for _, size := range []terminal.Size{{Cols: 71, Rows: 30}, {Cols: 140, Rows: 40}} {
		s.resize(size)
		_, pictured := s.attachScreenFirst()
		expectSame(t, "the picture", s.expectedAsSeen().lastRows(size.Rows), asSeen(t, s.render, pictured).lastRows(size.Rows))
	}
}

// A recording cannot redraw, so what was painted only once is right only if the daemon's screen had it.
func TestTheScreenFirstNeedsNoRedrawAfterATrim(t *testing.T) {
	for name, begin := range map[string]string{"main": "", "alternate": "\x1b[?1049h"} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, startRenderer(t))
			repaints := []byte(begin + "\x1b[2H\x1b[1;44mpainted once\x1b[K\x1b[m")
			for n := 0; len(repaints) < 9<<19; n++ {
				repaints = fmt.Appendf(repaints, "\x1b[5H\x1b]2;%s\aworking %d", strings.Repeat("-", 1000), n)
			}
			s.play(repaints)
			v, _ := s.attachScreenFirst()
			s.expectToSee(s.expectedAsSeen(), v)
		})
	}
}

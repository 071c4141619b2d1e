package reattach

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"heed/backend/terminal"
	"heed/backend/terminal/codec"
	"heed/backend/terminal/screen"
	"heed/backend/testkit"
)

// forSeeds tries a few seeds, or as many as HEED_TEST_STREAMS says.
func forSeeds(t *testing.T, few int, try func(random *rand.Rand)) {
	if many := os.Getenv("HEED_TEST_STREAMS"); many != "" {
		var err error
		few, err = strconv.Atoi(many)
		testkit.Must(t, err)
	}
	for seed := range uint64(few) {
		try(rand.New(rand.NewPCG(seed, 5)))
	}
}

// expectNoDifference reports the fewest parts that still give one.
func expectNoDifference(t *testing.T, size terminal.Size, parts []string, differ func(parts []string) string) {
	t.Helper()
	difference := differ(parts)
	if difference == "" {
		return
	}
	for before := 0; before != len(parts); {
		before = len(parts)
		for i := range slices.Backward(parts) {
			fewer := slices.Delete(slices.Clone(parts), i, i+1)
			if found := differ(fewer); found != "" {
				parts, difference = fewer, found
			}
		}
	}
	t.Fatalf("at %v, %+q gives (-xterm.js +daemon):\n%s", size, parts, difference)
}

func smallSize(random *rand.Rand) terminal.Size {
	return terminal.Size{Cols: 2 + random.IntN(18), Rows: 2 + random.IntN(6)}
}

// outcome is what a stream leaves. A view must never answer, so Typed stays empty.
type outcome struct {
	Screen reading
	Text   []string
	Typed  string
}

func (o outcome) diff(got outcome) string { return cmp.Diff(o, got, cmpopts.EquateEmpty()) }

func sized(size terminal.Size, steps []step) []step {
	return append([]step{{Cols: size.Cols, Rows: size.Rows}}, steps...)
}

// restarted returns a screen as the next daemon gets it.
func restarted(s *screen.Screen) *screen.Screen {
	written, next := codec.NewWriter(), new(screen.Screen)
	s.Transfer(written)
	next.Transfer(codec.NewReader(slices.Concat(written.Written()...)))
	return next
}

// screenDifference cuts the output into writes of one length, packs the screen now and then, and restarts the daemon halfway.
func screenDifference(t *testing.T, render renderer, size terminal.Size, output string, writeLength int) string {
	var writes []string
	for data := range slices.Chunk([]byte(output), writeLength) {
		writes = append(writes, string(data))
	}
	steps := scanned(size, writes...)
	s := screen.New(size, scrollback)
	s.OnRebuild(func(cause any) { t.Errorf("%+q: %v", output, cause) })
	for i, piece := range steps {
		if s.Write(piece.Data); i == len(steps)/2 {
			s = restarted(s)
		} else if i%7 == 0 {
			s.Pack()
		}
	}
	want := render(t, sized(size, steps))
	return outcome{want.reading(), screen.TrimBlank(want.MainText), want.Typed}.
		diff(outcome{Screen: readingOf(s.Snapshot()), Text: s.MainText()})
}

func TestDaemonsScreenAgreesWithXtermOnEverySequence(t *testing.T) {
	render := startRenderer(t)
	forSeeds(t, 300, func(random *rand.Rand) {
		size, writeLength := smallSize(random), oneOf(random, []int{1, 7, 50, 1000})
		expectNoDifference(t, size, randomStream(random), func(parts []string) string {
			return screenDifference(t, render, size, strings.Join(parts, ""), writeLength)
		})
	})
}

// This goes through a pty and the journal, as `heed read` does with and without --lines.
func TestReadAgreesWithXtermOnEverySequence(t *testing.T) {
	render := startRenderer(t)
	forSeeds(t, 40, func(random *rand.Rand) {
		size := smallSize(random)
		expectNoDifference(t, size, randomStream(random), func(parts []string) string {
			s := newStage(t, render)
			defer s.Close()
			s.resize(size)
			output := "\x1bc" + strings.Join(parts, "")
			s.print([]byte(output))
			want := render(t, sized(size, scanned(size, output)))
			lines := screen.TrimBlank(want.MainText)
			if s.Screen().Alternate {
				lines = append(lines, screen.TrimBlank(want.ScreenText)...)
			}
			return outcome{want.reading(), lines, want.Typed}.diff(outcome{Screen: readingOf(s.Screen()), Text: s.Text(2 * scrollback)})
		})
	})
}

func TestXtermAnswersNothingThatReachesIt(t *testing.T) {
	var output []string
	for _, f := range everySequence() {
		for _, form := range f {
			for _, numbers := range []string{"", "5", "6", "14", "18", "996"} {
				if output = append(output, strings.Replace(form, parameters, numbers, 1)); !strings.Contains(form, parameters) {
					break
				}
			}
		}
	}
	render, size := startRenderer(t), terminal.Size{Cols: 80, Rows: 24}
	all := strings.Join(output, "")
	expectSame(t, "what xterm.js typed", "", render(t, scanned(size, all)).Typed)
	if render(t, []step{{Data: []byte(all)}}).Typed == "" {
		t.Error("xterm.js answers nothing even with no scanner before it")
	}
}

func TestTheVocabularyHasEachKindOfSequence(t *testing.T) {
	all := slices.Concat(vocabulary()...)
	for _, form := range []string{"\x0e", "\x1bM", "\x1b#8", "\x1b(0", "\x1b[" + parameters + "'~", "\x1b[?45h", "\x1b[4l", "\x1b]8;;\a"} {
		if !slices.Contains(all, form) {
			t.Errorf("%q is missing", form)
		}
	}
}

package terminal

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal/screen"
)

func TestAFewLinesAreTheEndOfTheWholeText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	outputs := []string{
		lines(0, 3), lines(100, 60), lines(1000, 3000), "working\r\n> \x1b[2K\x1b[A\x1b[2K\r",
		"\x1b[2J\x1b[H", "\x1b[3J", "\x1b[?1049hfull\r\nscreen", "\x1b[?1049l", "\x1b7\x1b[1;4r\x1b[4H\r\ninserted\x1b[r\x1b8",
	}
	f := openFiled(t, Options{})
	for step := range 60 {
		if f.print(outputs[random.IntN(len(outputs))]); step%10 == 9 {
			f.save(AtEnd)
			f = f.crash(t)
		}
		few := f.Text(1 + random.IntN(screen.ReflowRows/2))
		whole := f.Text(DefaultScrollback)
		if len(few) > len(whole) || !slices.Equal(few, whole[len(whole)-len(few):]) {
			t.Fatalf("step %d: the text does not end with %q", step, few)
		}
	}
}

func TestAFewLinesAreReadWithoutTheHistory(t *testing.T) {
	const count = 50
	f := openFiled(t, Options{})
	f.print(lines(0, 1000))
	f.save(AtEnd)
	f = f.crash(t)
	f.print(lines(1000, count))
	if got := f.Text(count); len(got) != count || got[0] != "line 1000" || f.unloaded == nil {
		t.Errorf("got %q; the history was played: %t", got, f.unloaded == nil)
	}
	if got := f.Text(2 * count); len(got) != 2*count || got[0] != "line 950" {
		t.Errorf("got %q", got)
	}
}

// A narrow screen remembers more rows than it is sure of: the oldest may be from before output that it has jumped over.
func TestAFewLinesHaveNoGapAboveManyBlankOnes(t *testing.T) {
	f := openFiled(t, Options{})
	f.print(lines(0, 300))
	f.Screen()
	f.print(lines(300, 3000))
	f.journal.Resize(f.scanner.State()) // this starts a segment, where a jump can land
	f.print(lines(3300, 20) + strings.Repeat("\r\n", screen.ReflowRows+10))
	few, whole := f.Text(80), f.Text(DefaultScrollback)
	if len(few) == 0 || !slices.Equal(few, whole[len(whole)-len(few):]) {
		t.Errorf("got %q", few)
	}
}

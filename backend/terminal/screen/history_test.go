package screen_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

func TestAfterAnyResizesEveryLineIsWhole(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := screen.New(vt.Size{Cols: 120, Rows: 30}, 300)
		var want []string
		for i := range 300 {
			want = append(want, fmt.Sprint(i, strings.Repeat("x", random.IntN(100))))
			s.Write([]byte(want[i] + "\r\n"))
			if i > 200 && random.IntN(10) == 0 {
				s.Resize(vt.Size{Cols: 10 + random.IntN(1+random.IntN(150)), Rows: 2 + random.IntN(80)})
			}
		}
		s.Resize(vt.Size{Cols: 120, Rows: 7})
		s.Resize(vt.Size{Cols: 120, Rows: 140})
		if got := s.MainText(); !slices.Equal(got, want) {
			t.Errorf("seed %d leaves %d rows for %d lines", seed, len(got), len(want))
		}
	}
}

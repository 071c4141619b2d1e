package bench

import (
	"math"
	"testing"
)

func TestOnlyAKnownMissAboveItsFloorIsExcused(t *testing.T) {
	const redraws, start = "agents' redraws", "start until the prompt is painted"
	for _, test := range []struct {
		measure string
		verdict verdict
		passes  bool
	}{
		{"any", verdict{}, true},
		{"any", atLeast(0.7, 0.7), true},
		{"any", atLeast(0.69, 0.7), false},
		{"any", atMost(0, 0, ""), true},
		{"any", atMost(1, 0, ""), false},
		{redraws, atLeast(0.9, 0.8), true},
		{redraws, atLeast(knownMisses[redraws]*0.7, 0.8), true},
		{redraws, atLeast(knownMisses[redraws]*0.6, 0.8), false},
		{redraws, atLeast(math.NaN(), 0.8), false},
		{start, atMost(knownMisses[start]*1.4, 1.5, "×"), true},
		{start, atMost(knownMisses[start]*1.6, 1.5, "×"), false},
	} {
		if outcome, passes := test.verdict.judge(test.measure); passes != test.passes {
			t.Errorf("%s, %+v: %s", test.measure, test.verdict, outcome)
		}
	}
}

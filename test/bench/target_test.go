package bench

import (
	"math"
	"testing"
)

func TestAResultFailsWhenClearlyWorseThanItsRecordOrNewlyMissed(t *testing.T) {
	none := math.NaN()
	for _, test := range []struct {
		name    string
		verdict verdict
		record  float64
		passes  bool
	}{
		{"not judged", verdict{}, none, true},
		{"met, with no record", atLeast(0.7, 0.7), none, true},
		{"missed, with no record", atLeast(0.69, 0.7), none, false},
		{"not compared", atLeast(math.NaN(), 0.8), 0.5, false},

		{"met, and near its record", atLeast(105, 50), 150, true},
		{"met, but clearly lower", atLeast(95, 50), 150, false},
		{"met, but clearly higher", atMost(3.1, 10, "×"), 2, false},
		{"newly missed", atMost(2.1, 2, "×"), 1.9, false},

		{"a known miss", atMost(2.9, 1.5, "×"), 2, true},
		{"a known miss, clearly higher", atMost(3.1, 1.5, "×"), 2, false},
		{"a known miss, clearly lower", atLeast(0.9, 1.75), 1.5, false},

		{"no target, a little lower", noLower(0.21), 0.3, true},
		{"no target, clearly lower", noLower(0.19), 0.3, false},
		{"no target, a little higher", noHigher(1.9), 1.3, true},
		{"no target, clearly higher", noHigher(2), 1.3, false},
		{"neither target nor record", noHigher(1), none, false},

		{"a small difference that has tripled", atMost(3, 5, "ms more"), 1, true},
		{"one that has grown by over half its target", atMost(4, 5, "ms more"), 1, false},
		{"none, as recorded", atMost(0, 0, ""), 0, true},
		{"one, where none is recorded", atMost(1, 0, ""), 0, false},
	} {
		if outcome, passes := test.verdict.judge(test.record, !math.IsNaN(test.record)); passes != test.passes {
			t.Errorf("%s: the outcome is %q, and passing is %v", test.name, outcome, passes)
		}
	}
}

package grapheme_test

import (
	"testing"

	"heed/backend/terminal/grapheme"
)

func TestCutKeepsAClusterWhole(t *testing.T) {
	const row = "a⚠\ufe0f👩\u200d💻e\u0301"
	for column, want := range []string{"", "a", "a⚠\ufe0f", "a⚠\ufe0f", "a⚠\ufe0f👩\u200d💻", "a⚠\ufe0f👩\u200d💻", row, row} {
		if left, right := grapheme.Cut(row, column); left != want || left+right != row {
			t.Errorf("at %d: %+q and %+q, want %+q first", column, left, right, want)
		}
	}
}

package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// withPastTurns has four turns. The content "past" is only in the snapshots of the first two.
func withPastTurns(t *testing.T) *rig {
	t.Helper()
	r := start(t)
	for _, commands := range []string{"echo past > a", "rm a", "echo needed > b", "echo latest > b"} {
		r.turn(commands)
	}
	first, err := r.Client.TurnDiff(t.Context(), r.id, r.starts()[0].Truncate(time.Millisecond))
	testkit.Must(t, err)
	if wantFiles(t, first, "a +1 -0"); !r.stores("past") {
		t.Fatal("the first turn's content is not where the test looks")
	}
	r.Restart() // which forgets the diffs that were on show
	return r
}

func (r *rig) wantOnlyWhatIsNeeded() {
	r.t.Helper()
	testkit.Eventually(r.t, "the past turns' content is deleted", func() bool { return !r.stores("past") })
	wantFiles(r.t, r.diff(api.SinceTurn), "b +1 -1")
	wantFiles(r.t, r.diff(api.SinceReviewed), "b +1 -0")
	wantFiles(r.t, r.turn("echo next >> b"), "b +1 -0")
}

func TestClearingDeletesAllThatNoOpenTerminalNeeds(t *testing.T) {
	t.Parallel()
	r := withPastTurns(t)
	first := r.starts()[0]
	clearHistory := func() {
		if _, stderr, code := r.Run("history", "--clear"); code != 0 {
			t.Fatal(stderr)
		}
	}
	clearHistory()
	if _, err := r.Client.TurnDiff(t.Context(), r.id, first); err == nil || r.stores("past") {
		t.Errorf("the first turn is still kept (%v)", err)
	}
	r.wantOnlyWhatIsNeeded()
	r.Run("close", r.id)
	clearHistory()
	if left := gittest.Contents(t, r.StatePath("review")); len(left) > 0 {
		t.Errorf("with no terminal open, there is still %q", left)
	}
}

func TestWithHistoryOffNoPastTurnIsKept(t *testing.T) {
	t.Parallel()
	r := withPastTurns(t)
	testkit.WriteFile(t, r.Paths().Config, "saveHistory = false\n")
	r.wantOnlyWhatIsNeeded()
	if starts := r.starts(); len(starts) > 0 {
		t.Errorf("%d turns are kept", len(starts))
	}
}

func TestTurnsPastTheirAgeAreDeleted(t *testing.T) {
	t.Parallel()
	r := withPastTurns(t)
	paths, _ := filepath.Glob(r.StatePath("review", "repositories", "*", "turns", "*"))
	for i, path := range paths[:2] {
		aged := time.Now().AddDate(0, 0, -3-i)
		testkit.Must(t, os.Rename(path, filepath.Join(filepath.Dir(path), fmt.Sprintf("%s_%d.json", r.id, aged.UnixNano()))))
	}
	testkit.WriteFile(t, r.Paths().Config, "historyDays = 2\n")
	r.wantOnlyWhatIsNeeded()
	if starts := r.starts(); len(starts) != 3 {
		t.Errorf("%d turns are kept, want the newest 3", len(starts))
	}
}

func TestTheOldestTurnsGoWhenTheRestDoNotFit(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, commands := range []string{"head -c 9000000 /dev/urandom > a; echo past > p", "rm a p", "echo needed > b", "echo latest > b"} {
		r.turn(commands)
	}
	r.Restart()
	testkit.WriteFile(t, r.Paths().Config, "historyMegabytes = 16\n")
	r.wantOnlyWhatIsNeeded()
	if starts := r.starts(); len(starts) != 3 {
		t.Errorf("%d turns are kept, want the newest 3", len(starts))
	}
}

package daemon_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestAReplacedBundleStaysAProblemUntilTheHolderIsNew(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	build, err := os.ReadFile(testkit.Program(t))
	testkit.Must(t, err)
	d.CLI = filepath.Join(d.Home, "Heed.app", "Contents", "MacOS", "heed")
	install := func() {
		testkit.WriteFile(t, d.CLI+".new", string(build))
		testkit.Must(t, os.Rename(d.CLI+".new", d.CLI))
	}
	expectProblem := func(when string, want bool) {
		_, err := d.Client.PageAccess(t.Context(), api.PageAccessRequest{})
		testkit.Must(t, err)
		problems, err := d.Client.Problems(t.Context())
		testkit.Must(t, err)
		if slices.ContainsFunc(problems, func(p api.Problem) bool { return p.ID == api.ProblemNeedsFreshStart }) != want {
			t.Errorf("%s, a window is told %+v", when, problems)
		}
	}
	install()
	d.Launch()
	expectProblem("at first", false)

	install()
	expectProblem("after an update", true)

	testkit.Must(t, d.Client.HandOver(t.Context(), d.CLI))
	expectProblem("after a restart of the daemon", true)

	d.Run("daemon", "stop")
	d.Launch()
	expectProblem("after a fresh start", false)
}

package release

import (
	"testing"

	"heed/backend/testkit"
)

// releases names the archives in testdata.
var releases = []string{
	"5a457af",
}

// build is a heed program and the source that it was built from.
type build struct{ program, source string }

// forEachRelease runs a test with each release's build, and this checkout's.
func forEachRelease(t *testing.T, test func(t *testing.T, release, current build)) {
	t.Parallel()
	for _, name := range releases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program, source := Build(t, name)
			test(t, build{program, source}, build{program: testkit.Program(t), source: "../.."})
		})
	}
}

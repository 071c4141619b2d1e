package holder_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"heed/backend/testkit"
)

func TestADaemonStartsOnceAKilledOnesChildHasLetGoOfTheLock(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t)
	testkit.Must(t, d.Paths().Create())
	leftOver := flock.New(d.Paths().Lock)
	testkit.Must(t, leftOver.Lock())
	time.AfterFunc(time.Second, func() { _ = leftOver.Close() })
	d.Launch()
}

func TestASecondDaemonIsRefused(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	if _, complaint, code := d.Run("daemon", "run"); code != 1 || !strings.Contains(complaint, "already running") {
		t.Errorf("exit code %d, and %q", code, complaint)
	}
}

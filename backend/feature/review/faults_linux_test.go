package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
	"heed/backend/testkit/gittest"
)

func TestAFullDiskIsNamedAndTheTurnLosesNoEdit(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		d := testkit.Start(t)
		folder := d.StatePath("review")
		testkit.Must(t, os.MkdirAll(folder, 0o700))
		testkit.Must(t, unix.Mount("small", folder, "tmpfs", 0, "size=256k"))
		t.Cleanup(func() { _ = unix.Unmount(folder, unix.MNT_DETACH) })
		gittest.Script(t, folder, "cat /dev/zero > filler || :")

		r := startIn(t, d, gittest.Repository(t))
		r.sh("echo mine > mine")
		r.prompt()
		r.sh("echo 1 > one")
		wantRefusal(t, d, "state is full", r.id)
		testkit.Must(t, os.Remove(filepath.Join(folder, "filler")))
		wantFiles(t, r.diff(api.SinceTurn), "one +1 -0")

		r.sh("head -c 500000 /dev/urandom > big")
		wantRefusal(t, d, "state is full", r.id)
		r.sh("rm big; echo 2 > two")
		wantFiles(t, r.end(fakeagent.Finish), "one +1 -0", "two +1 -0")
	})
}

func TestAFolderThatHangsIsNamedAndHoldsUpNothingElse(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		r := start(t)
		other := startIn(t, r.Daemon, gittest.Repository(t))
		r.begin()
		r.sh("echo 1 > one")
		revive := testkit.Hang(t, r.root)
		r.agent.Do(fakeagent.Finish, "")
		r.AwaitStatus(r.id, api.StateIdle, api.AttentionFinished)
		wantFiles(t, other.turn("echo 2 > two"), "two +1 -0")
		wantRefusal(t, r.Daemon, "does not answer", r.id)
		revive()
		testkit.Eventually(t, "the daemon's call that hung has returned", func() bool {
			_, err := r.Client.Diff(t.Context(), r.id, api.SinceTurn)
			return err == nil
		})
		wantFiles(t, r.diff(api.SinceTurn), "one +1 -0")
	})
}

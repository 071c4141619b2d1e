package workspace_test

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func TestAMergeThatFillsTheDiskIsUndone(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		disk := gittest.Folder(t, "disk")
		testkit.Must(t, unix.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"))
		t.Cleanup(func() { _ = unix.Unmount(disk, unix.MNT_DETACH) })
		s := &shop{t: t, root: disk + "/shop", Daemon: testkit.Start(t, withIdentity)}
		gittest.Run(t, disk, "clone", "--quiet", gittest.Repository(t), "shop")
		s.id = s.heed("workspace", "add", s.root)
		folder := s.divergedTopic()
		// The large file fits once, and the small ones are written before it.
		gittest.Script(t, folder, "yes | head -c 5000000 > large; git add large; git commit -qm Large")
		gittest.Script(t, s.root, "echo unstaged >> other.txt")
		before := s.checkouts(folder)

		_, complaint, code := s.Run(mergeTopic("--commit", "-m", "The rest")...)
		if code != 1 || !strings.Contains(complaint, "The disk is full") || !strings.Contains(complaint, "both checkouts are as they were") {
			t.Errorf("it ended with %d: %s", code, complaint)
		}
		if after := s.checkouts(folder); after != before {
			t.Errorf("before:\n%s\nafter:\n%s", before, after)
		}
	})
}

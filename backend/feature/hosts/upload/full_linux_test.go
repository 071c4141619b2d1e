package upload

import (
	"syscall"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestAFullDiskIsNamedAndLeavesNoFile(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		far := &Receiver{Folder: t.TempDir()}
		testkit.Must(t, syscall.Mount("small", far.Folder, "tmpfs", 0, "size=256k"))
		defer func() { _ = syscall.Unmount(far.Folder, syscall.MNT_DETACH) }()
		_, err := Send(t.Context(), linkTo(t, far), "box", api.Upload{Paths: []string{sparseFile(t, "big", 8<<20)}}, ignore)
		if err == nil || err.Error() != `cannot copy "big" to box: no space left on device` || !isEmpty(far.Folder) {
			t.Errorf("got %v", err)
		}
	})
}

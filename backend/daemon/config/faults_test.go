package config

import (
	"os"
	"path/filepath"
	"testing"

	"heed/backend/testkit"
)

func TestTheFileIsFollowedWhenItsFolderGoesAndComesBack(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "heed")
	path := filepath.Join(folder, "config.toml")
	testkit.WriteFile(t, path, "scrollback = 111")
	// As the daemon's lock does, an open file keeps the system from telling the folder's own watcher of its removal.
	held, err := os.Create(filepath.Join(folder, "lock"))
	must(t, err)
	defer held.Close()
	o := openPath(t, path)
	await := func(lines int) {
		t.Helper()
		testkit.Eventually(t, "the file is read", func() bool { return o.Settings().Scrollback == lines })
	}

	must(t, os.Remove(path))
	await(Defaults().Scrollback)
	testkit.Eventually(t, "the folder is gone", func() bool { return os.RemoveAll(folder) == nil })
	testkit.WriteFile(t, path, "scrollback = 333")
	await(333)
	testkit.WriteFile(t, path, "scrollback = 444")
	await(444)
}

func TestAPanicCostsOneChangeOfSettingsAndRaisesAProblem(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "config.toml")
	problems, changes := make(chan error, 1), make(chan Reading, 100)
	file, err := Open(path, path+".last-good", func(_ string, cause error) { problems <- cause })
	must(t, err)
	defer file.Close()
	file.Follow(func(change Reading) {
		if change.Settings.Scrollback == 111 {
			panic("a bug")
		}
		changes <- change
	})
	<-changes
	testkit.WriteFile(t, path, "scrollback = 111")
	wantError(t, <-problems, "a bug in the reader of settings")
	testkit.WriteFile(t, path, "scrollback = 222")
	if lines := (opened{file, t, changes}).next().Settings.Scrollback; lines != 222 {
		t.Errorf("the scrollback is %d", lines)
	}
}

package gittest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"heed/backend/testkit"
)

// Contents describes every file and link below a folder, by its path there. It leaves out the folder's own .git.
func Contents(t testing.TB, folder string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	testkit.Must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if path == filepath.Join(folder, ".git") && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		name := path[len(folder)+1:]
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Readlink(path)
			contents[name] = "link to " + target
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		if contents[name] = "file: " + string(data); info.Mode()&0o100 != 0 {
			contents[name] = "program: " + string(data)
		}
		return err
	}))
	return contents
}

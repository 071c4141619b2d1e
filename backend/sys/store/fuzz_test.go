package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"heed/backend/sys/store"
)

// Whatever a file holds, it loads or its bytes outlive the next save.
func FuzzStoredFile(f *testing.F) {
	for _, seed := range []string{`{"version":1,"data":["a"]}`, `{"version":2,"data":{}}`, `{"version":1,"data":[`, `{"version":-1,"data":[]}`, "null", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := filepath.Join(t.TempDir(), "file.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		file := store.NewFile[[]string](path, 1)
		if _, err := file.Load(); err == nil {
			return
		}
		if file.Save([]string{"new"}) == nil {
			path += ".damaged-1"
		}
		if kept, err := os.ReadFile(path); err != nil || string(kept) != content {
			t.Errorf("%s holds %q (%v)", path, kept, err)
		}
	})
}

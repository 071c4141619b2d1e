package release

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"heed/backend/testkit"
)

// Build unpacks and builds a release in the development cache, unless that has been done. It serves any package in test.
func Build(t *testing.T, name string) (program, source string) {
	t.Helper()
	archive, err := filepath.Abs(filepath.Join("..", "release", "testdata", name+".tar.gz"))
	testkit.Must(t, err)
	cache, err := os.UserCacheDir()
	testkit.Must(t, err)
	folder := filepath.Join(cache, "heed-dev", fmt.Sprintf("release-%s-%.6x", name, sha256.Sum256([]byte(readFile(t, archive)))))
	testkit.Must(t, os.MkdirAll(folder, 0o700))
	lock := flock.New(folder + ".lock")
	testkit.Must(t, lock.Lock())
	defer lock.Close()

	program = filepath.Join(folder, "heed")
	if _, err := os.Stat(program); err == nil {
		return program, folder
	}
	runTool(t, folder, "tar", "-xzf", archive)
	// Under another name at first, so that an interrupted build is not taken for a whole one.
	runTool(t, folder, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "heed.part", "./backend/cmd/heed")
	testkit.Must(t, os.Rename(filepath.Join(folder, "heed.part"), program))
	return program, folder
}

func runTool(t *testing.T, folder, name string, args ...string) string {
	t.Helper()
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir = folder
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &complaint)
	}
	return string(output)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(content)
}

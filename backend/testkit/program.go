package testkit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Program returns the path of a heed built from this checkout. HEED_TEST_CLI names one to use in its place.
func Program(t testing.TB) string {
	t.Helper()
	return mustBuild(t, buildLikeTest)
}

// AtFullSpeed runs a heed without the race detector, for a test that starts hundreds of daemons.
func AtFullSpeed() Option {
	return func(d *Daemon) { d.CLI = mustBuild(d.t, buildPlain) }
}

var (
	buildLikeTest = sync.OnceValues(func() (string, error) { return build(buildFlags...) })
	buildPlain    = sync.OnceValues(func() (string, error) { return build() })
)

func mustBuild(t testing.TB, build func() (string, error)) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatalf("building heed: %v", err)
	}
	return path
}

func build(flags ...string) (string, error) {
	if path := os.Getenv("HEED_TEST_CLI"); path != "" {
		return path, nil
	}
	root, err := goTool("", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	// One path for each checkout, so that the go tool links only when the source has changed.
	folder := filepath.Join(cache, "heed-dev", fmt.Sprintf("test-%.6x%s", sha256.Sum256([]byte(root)), strings.Join(flags, "")))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(folder + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(folder, "heed")
	_, err = goTool(root, append(append([]string{"build"}, flags...), "-o", path, "./backend/cmd/heed")...)
	return path, err
}

func goTool(folder string, args ...string) (string, error) {
	command := exec.CommandContext(context.Background(), "go", args...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

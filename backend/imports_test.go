package backend_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// list runs `go list` with a template, and returns the words that it prints.
func list(t *testing.T, goos, template string, args ...string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", template}, args...)...)
	command.Env = append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=1")
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Fields(string(output))
}

func TestBackendNeedsNoWindowAndNoCgo(t *testing.T) {
	for _, goos := range []string{"linux", "darwin"} {
		dependencies := list(t, goos, "{{.ImportPath}}", "-deps", "./...")
		if !slices.Contains(dependencies, "github.com/creack/pty") {
			t.Fatalf("the list of dependencies is incomplete: %v", dependencies)
		}
		for _, path := range dependencies {
			if strings.Contains(path, "wailsapp") || strings.HasPrefix(path, "heed/app") {
				t.Errorf("on %s the backend imports %s", goos, path)
			}
		}
		for _, path := range list(t, goos, "{{if .CgoFiles}}{{.ImportPath}}{{end}}", "./...") {
			t.Errorf("on %s, %s uses cgo", goos, path)
		}
	}
}

func TestPurePackagesImportNoIO(t *testing.T) {
	pure := []string{
		"bytes", "cmp", "encoding/base64", "errors", "fmt", "hash/fnv", "iter", "maps", "math", "regexp", "slices", "sort",
		"strconv", "strings", "sync", "time", "unicode", "unicode/utf8", "heed/backend/api", "heed/backend/sys/text", "heed/backend/terminal/input", "heed/backend/sys/text",
		"heed/backend/status/osc7501", "heed/backend/status/screentext", "hash/maphash",
	}
	for _, path := range list(t, "linux", `{{join .Imports " "}}`, "./status/tracker", "./status/osc7501", "./status/screentext", "./sys/text", "./terminal/input", "./sys/text", "./api") {
		if !slices.Contains(pure, path) {
			t.Errorf("tracker or api imports %s, which is not known to be free of I/O", path)
		}
	}
}

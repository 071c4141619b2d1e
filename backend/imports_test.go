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

// layers lists the backend's folders from the bottom up. The API's client needs sys, and so stands above the wire types.
var layers = []string{"api", "sys", "api/client", "terminal", "status", "session", "feature", "daemon", "cmd", "testkit"}

// layerOf gives the place in layers of a path below backend/, or -1.
func layerOf(path string) int {
	for at, layer := range slices.Backward(layers) {
		if path == layer || strings.HasPrefix(path, layer+"/") {
			return at
		}
	}
	return -1
}

// featureOf gives "notify" for feature/notify and all below it, and "" outside the features.
func featureOf(path string) string {
	below, isFeature := strings.CutPrefix(path, "feature/")
	if !isFeature {
		return ""
	}
	name, _, _ := strings.Cut(below, "/")
	return name
}

// whyForbidden says why one package below backend/ may not import another, or "".
func whyForbidden(importer, imported string) string {
	switch {
	case layerOf(imported) > layerOf(importer):
		return "it is in a higher layer"
	case featureOf(importer) != "" && featureOf(imported) != "" && featureOf(importer) != featureOf(imported):
		return "it is another feature"
	}
	return ""
}

func TestTheLayerRuleCanFail(t *testing.T) {
	for pair, isAllowed := range map[[2]string]bool{
		{"feature/notify", "session/manager"}:               true,
		{"feature/dashboard", "feature/dashboard/timeline"}: true,
		{"api/client", "sys/store"}:                         true,
		{"api", "sys/store"}:                                false,
		{"api/client", "session/invocation"}:                false,
		{"terminal/vt", "status/tracker"}:                   false,
		{"feature/notify", "feature/messages"}:              false,
		{"feature/autotitle", "daemon/config"}:              false,
		{"daemon", "testkit"}:                               false,
	} {
		if why := whyForbidden(pair[0], pair[1]); (why == "") != isAllowed {
			t.Errorf("%s importing %s: %q", pair[0], pair[1], why)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	const root = "heed/backend/"
	for _, goos := range []string{"linux", "darwin"} {
		packages := list(t, goos, `{{if .GoFiles}}{{.ImportPath}},{{join .Imports ","}}{{end}}`, "./...")
		if len(packages) < len(layers) {
			t.Fatalf("the list of packages is incomplete: %v", packages)
		}
		for _, line := range packages {
			paths := strings.Split(line, ",")
			importer := strings.TrimPrefix(paths[0], root)
			if layerOf(importer) < 0 {
				t.Errorf("%s is in no layer", importer)
			}
			for _, path := range paths[1:] {
				imported, isOurs := strings.CutPrefix(path, root)
				if why := whyForbidden(importer, imported); isOurs && why != "" {
					t.Errorf("on %s, %s must not import %s: %s", goos, importer, imported, why)
				}
			}
		}
	}
}

func TestOnlyTheWindowImportsWails(t *testing.T) {
	// The benchmark's bare window is the yardstick for Heed's own.
	allowed := []string{"heed", "heed/app", "heed/test/bench/bare"}
	const template = `{{$importer := .ImportPath}}{{range .Imports}}{{$importer}},{{.}} {{end}}`
	var importers []string
	for _, pair := range list(t, "linux", template, "-e", "-tags", "desktop,production,webkit2_41,bench", "../...") {
		if importer, imported, _ := strings.Cut(pair, ","); strings.Contains(imported, "wailsapp") {
			importers = append(importers, importer)
		}
	}
	if !slices.Contains(importers, "heed/app") {
		t.Fatalf("the list of importers is incomplete: %v", importers)
	}
	for _, importer := range importers {
		if !slices.Contains(allowed, importer) {
			t.Errorf("%s imports Wails", importer)
		}
	}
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
		"strconv", "strings", "sync", "time", "unicode", "unicode/utf8", "heed/backend/api", "heed/backend/sys/text", "heed/backend/terminal/input",
		"heed/backend/status/osc7501", "heed/backend/status/screentext", "heed/backend/sys/lazyregexp", "hash/maphash",
	}
	for _, path := range list(t, "linux", `{{join .Imports " "}}`, "./status/tracker", "./status/osc7501", "./status/screentext", "./sys/lazyregexp", "./sys/text", "./terminal/input", "./api") {
		if !slices.Contains(pure, path) {
			t.Errorf("a package that must do no I/O imports %s, which is not known to be free of it", path)
		}
	}
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"heed/backend/testkit"
)

// runScripts gives each script a scratch home of its own, where the first verb starts the daemon.
func runScripts(t *testing.T, folder string) {
	t.Helper()
	testscript.Run(t, testscript.Params{Dir: folder, Setup: func(env *testscript.Env) error {
		t := env.T().(testing.TB)
		d := testkit.Prepare(t, testkit.WithEnv("PATH="+filepath.Dir(testkit.Program(t))+":/usr/bin:/bin"))
		env.Vars = append([]string{"WORK=" + env.WorkDir}, d.Env...)
		return nil
	}})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/script")
}

// TestDocExamples runs each page's console blocks: "$ " starts a command, "> " continues it,
// and the other lines are its output, in which … stands for anything.
func TestDocExamples(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, page := range []string{"cli", "api"} {
		text, err := os.ReadFile("../../../docs/" + page + ".md")
		testkit.Must(t, err)
		blocks := regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(text), -1)
		if len(blocks) == 0 {
			t.Fatalf("%s.md has no examples", page)
		}
		var script, files strings.Builder
		for i, block := range blocks {
			fmt.Fprintf(&files, "-- %d.sh --\n", i)
			var output strings.Builder
			for line := range strings.Lines(block[1]) {
				if strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "> ") {
					files.WriteString(line[2:])
				} else {
					output.WriteString(line)
				}
			}
			pattern := strings.NewReplacer("…", ".*", "\n", `\n`, "'", "''").Replace(regexp.QuoteMeta(output.String()))
			fmt.Fprintf(&script, "exec bash -e %d.sh\nstdout '\\A%s\\z'\n", i, pattern)
		}
		testkit.WriteFile(t, filepath.Join(folder, page+".txtar"), script.String()+files.String())
	}
	runScripts(t, folder)
}

func TestEveryCommandIsInTheManualAndHasAnExample(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/cli.md")
	testkit.Must(t, err)
	for _, command := range rootCommand().Commands() {
		if !strings.Contains(string(manual), "`heed "+command.Name()) || command.Example == "" {
			t.Errorf("%s needs a row in docs/cli.md and an example in its help", command.Name())
		}
	}
}

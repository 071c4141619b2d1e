package agent

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// trace is one recorded situation; see testdata/README.md.
type trace struct {
	Situation string   `json:"situation"`
	Records   []record `json:"records"`
}

type record struct {
	Seconds float64         `json:"t"`
	Kind    string          `json:"kind"`
	Data    string          `json:"data"`
	Code    int             `json:"code"`
	Title   string          `json:"title"`
	Event   string          `json:"event"`
	Payload json.RawMessage `json:"payload"`
	State   string          `json:"state"`
	Note    string          `json:"note"`
}

func (tr trace) has(matches func(record) bool) bool { return slices.ContainsFunc(tr.Records, matches) }

func (tr trace) without(matches func(record) bool) trace {
	return trace{tr.Situation, slices.DeleteFunc(slices.Clone(tr.Records), matches)}
}

func isHook(r record) bool   { return r.Kind == "hook" }
func isOutput(r record) bool { return r.Kind == "output" }
func isTitle(r record) bool  { return r.Kind == "title" }
func isReport(r record) bool { return r.Kind == "osc" && r.Code == 7501 }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// loadTraces reads the recordings of one version of an agent, such as "pi-0.73".
func loadTraces(t *testing.T, version string) (*Provider, []trace) {
	t.Helper()
	packed, err := os.ReadFile(filepath.Join("testdata", "traces", version+".jsonl.gz"))
	check(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	var traces []trace
	for decoder := json.NewDecoder(unpacked); decoder.More(); {
		var next trace
		check(t, decoder.Decode(&next))
		traces = append(traces, next)
	}
	id, _, _ := strings.Cut(version, "-")
	p := ByID(id)
	if files := p.Install.Files; len(files) == 1 && filepath.Ext(files[0].Path) != ".json" {
		traces = throughPlugin(t, files[0].Content, traces)
	}
	return p, traces
}

// throughPlugin runs the installed text of a plugin on the raw events.
func throughPlugin(t *testing.T, source string, traces []trace) []trace {
	t.Helper()
	input, err := json.Marshal(traces)
	check(t, err)
	var played []trace
	check(t, json.Unmarshal(runNode(t, source, input, "testdata/drive-plugin.mjs"), &played))
	return played
}

// runNode runs node as if inside Heed, with the plugin's path as the last argument.
func runNode(t *testing.T, source string, input []byte, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plugin.mjs")
	check(t, os.WriteFile(path, []byte(source), 0o600))
	command := exec.Command("node", append(args, path)...)
	command.Env = []string{"HEED_TERMINAL_ID=test", "HEED_HOOK_CLI=" + filepath.Join(t.TempDir(), "missing"), "PATH=" + os.Getenv("PATH")}
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	output, err := command.Output()
	check(t, err)
	return output
}

package monitor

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

	"heed/backend/status/agent"
	"heed/backend/testkit"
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

// loadTraces reads the recordings of one version of an agent, such as "pi-0.73".
func loadTraces(t *testing.T, version string) (*agent.Provider, []trace) {
	t.Helper()
	packed, err := os.ReadFile(filepath.Join("testdata", "traces", version+".jsonl.gz"))
	testkit.Must(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	testkit.Must(t, err)
	var traces []trace
	for decoder := json.NewDecoder(unpacked); decoder.More(); {
		var next trace
		testkit.Must(t, decoder.Decode(&next))
		traces = append(traces, next)
	}
	id, _, _ := strings.Cut(version, "-")
	p := agent.ByID(id)
	if files := p.Install.Files; len(files) > 0 && filepath.Ext(files[0].Path) != ".json" {
		traces = throughPlugin(t, files[len(files)-1].Content, traces)
	}
	return p, traces
}

// throughPlugin replaces the raw events with the hook calls that the installed text of a plugin makes for them.
func throughPlugin(t *testing.T, plugin string, traces []trace) []trace {
	t.Helper()
	raw, err := json.Marshal(traces)
	testkit.Must(t, err)
	path := filepath.Join(t.TempDir(), "plugin.mjs")
	testkit.WriteFile(t, path, plugin)
	node := exec.Command("node", "testdata/drive-plugin.mjs", path)
	node.Env = []string{"HEED_TERMINAL_ID=test", "HEED_HOOK_CLI=" + filepath.Join(t.TempDir(), "missing"), "PATH=" + os.Getenv("PATH")}
	node.Stdin = bytes.NewReader(raw)
	node.Stderr = t.Output()
	output, err := node.Output()
	testkit.Must(t, err)
	var played []trace
	testkit.Must(t, json.Unmarshal(output, &played))
	return played
}

package hooks_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/hooks"
)

// host is a machine with one real agent on its PATH, and an empty home.
type host struct {
	t              *testing.T
	agent          hooks.Agent
	home, receipts string
	environ        []string
}

func newHost(t *testing.T, id string) *host {
	all := agent.HookAgents()
	bin := t.TempDir()
	h := &host{t: t, home: t.TempDir(), receipts: bin + "/receipts.json"}
	h.agent = all[slices.IndexFunc(all, func(a hooks.Agent) bool { return a.ID == id })]
	h.environ = []string{"HOME=" + h.home, "PATH=" + bin}
	h.write(filepath.Join(bin, h.agent.Command), nil)
	return h
}

func (h *host) write(path string, content []byte) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o700); err != nil {
		h.t.Fatal(err)
	}
}

func (h *host) sync(enabled bool) api.HookStatus {
	return hooks.NewManager(h.receipts, []hooks.Agent{h.agent}).Sync(h.environ, enabled, nil)[0]
}

// whenInstalled is the state of fresh hooks, which nobody has accepted yet.
func (h *host) whenInstalled() api.HookState {
	if h.agent.Target.Trusted != nil {
		return api.HookNeedsTrust
	}
	return api.HookInstalled
}

func TestEveryAgentGetsItsHooksInEachOfItsFoldersAndNoTraceIsLeft(t *testing.T) {
	for _, a := range agent.HookAgents() {
		for _, folder := range a.Target.Folders {
			t.Run(a.ID+" by "+folder.Variable, func(t *testing.T) {
				h := newHost(t, a.ID)
				base := h.home + "/a place"
				h.environ = append(h.environ, folder.Variable+"="+base)
				status := h.sync(true)
				if status.Status != h.whenInstalled() || !strings.HasPrefix(status.Path, filepath.Join(base, folder.Below)+"/") {
					t.Fatalf("got %+v", status)
				}
				content, _ := os.ReadFile(status.Path)
				if !strings.Contains(string(content), hooks.Marker) || !strings.Contains(status.Change, string(content)) {
					t.Errorf("wrote\n%s\nafter announcing\n%s", content, status.Change)
				}
				if strings.HasSuffix(status.Path, ".json") && !json.Valid(content) {
					t.Errorf("wrote invalid JSON:\n%s", content)
				}
				status = h.sync(false)
				if left, _ := os.ReadDir(h.home); status.Status != api.HookNotInstalled || len(left) > 0 {
					t.Errorf("%s, and left %v", status.Status, left)
				}
			})
		}
	}
}

func TestEachSampleFileGetsTheResultThatItsAgentsParserCallsFor(t *testing.T) {
	samples := os.DirFS("testdata/settings")
	names, err := fs.Glob(samples, "*.json")
	if err != nil || len(names) == 0 {
		t.Fatal("no samples", err)
	}
	accepts := map[string]func(name string) bool{
		"claude": func(name string) bool { return strings.HasPrefix(name, "ok-") },
		"qwen":   func(name string) bool { return !strings.HasPrefix(name, "bad-") },
		// The other samples have top-level keys that Codex does not know.
		"codex": func(name string) bool {
			return strings.HasPrefix(name, "ok-empty-") || name == "ok-mentions-marker.json"
		},
	}
	for id, accepted := range accepts {
		for _, name := range names {
			t.Run(id+" "+name, func(t *testing.T) {
				h := newHost(t, id)
				path := h.sync(false).Path
				original, _ := fs.ReadFile(samples, name)
				h.write(path, original)
				unchanged := func() bool { now, err := os.ReadFile(path); return err == nil && slices.Equal(now, original) }

				status := h.sync(true)
				if accepted(name) && (status.Status != h.whenInstalled() || unchanged()) {
					t.Errorf("got %s (%s)", status.Status, status.Error)
				}
				if !accepted(name) && (status.Status != api.HookError || !strings.HasPrefix(status.Error, path+", line ") || !unchanged()) {
					t.Errorf("got %s (%s), want an error and no change", status.Status, status.Error)
				}
				if h.sync(false); !unchanged() {
					t.Error("the original bytes did not come back")
				}
			})
		}
	}
}

package hooks

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
)

// machine is a scratch home with three agents: "strict" and "lenient" share a settings file with the user, "plugin" takes files.
type machine struct {
	t        *testing.T
	home     string
	receipts string
	environ  []string
	agents   []Agent
}

const (
	strictFile  = ".strict/settings.json"
	lenientFile = ".lenient/settings.json"
	pluginFile  = ".config/plugin/extensions/heed/hooks/hooks.json"
)

func entries(agentID string, events ...string) (list []Entry) {
	for _, event := range events {
		event, matcher, _ := strings.Cut(event, ":")
		list = append(list, Entry{Event: event, Matcher: matcher, Command: Command(agentID, event), Timeout: 3})
	}
	return list
}

func usualEntries(agentID string) []Entry {
	return entries(agentID, "Stop", "PreToolUse:Ask", "PreToolUse:Plan", "Notification", "SessionStart")
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, home: t.TempDir(), receipts: t.TempDir() + "/hooks.json"}
	m.environ = []string{"HOME=" + m.home, "PATH=" + m.home + "/bin"}
	m.agents = []Agent{
		{"strict", "Strict", "strict", Target{
			Folders: []Folder{{Variable: "STRICT_HOME", Below: ""}, {Variable: "HOME", Below: ".strict"}},
			Shared:  &SharedFile{Path: "settings.json", Entries: usualEntries("strict"), AllowsBOM: true, OffSwitch: "disableAllHooks"},
		}},
		{"lenient", "Lenient", "lenient", Target{
			Folders: []Folder{{Variable: "HOME", Below: ".lenient"}},
			Shared:  &SharedFile{Path: "settings.json", Entries: usualEntries("lenient"), AllowsBOM: true, AllowsComments: true},
		}},
		{"plugin", "Plugin", "plugin", Target{
			Folders: []Folder{{Variable: "HOME", Below: ".config/plugin"}},
			Files: []OwnFile{
				{Path: "extensions/heed/manifest.json", Content: JSON(map[string]string{"description": Marker})},
				{Path: "extensions/heed/hooks/hooks.json", Content: Document(usualEntries("plugin"))},
			},
		}},
	}
	for _, agent := range m.agents {
		m.write("bin/"+agent.Command, "")
		m.must(os.Chmod(m.path("bin/"+agent.Command), 0o700))
	}
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) write(name, content string) {
	m.t.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(content), 0o600))
}

func (m *machine) read(name string) string {
	m.t.Helper()
	content, err := os.ReadFile(m.path(name))
	m.must(err)
	return string(content)
}

// sync uses a new manager each time, as if the daemon had been restarted.
func (m *machine) sync(enabled bool, except ...string) []api.HookStatus {
	return NewManager(m.receipts, m.agents).Sync(m.environ, enabled, except)
}

func (m *machine) status() []api.HookStatus {
	return NewManager(m.receipts, m.agents).Status(m.environ)
}

func (m *machine) want(statuses []api.HookStatus, states ...api.HookState) {
	m.t.Helper()
	for i, state := range states {
		if statuses[i].Status != state {
			m.t.Errorf("%s is %s (%s), want %s", statuses[i].Agent, statuses[i].Status, statuses[i].Error, state)
		}
	}
}

func (m *machine) wantError(status api.HookStatus, parts ...string) {
	m.t.Helper()
	for _, part := range append(parts, status.Path) {
		if status.Status != api.HookError || !strings.Contains(status.Error, part) {
			m.t.Errorf("%s is %s (%s), want an error with %q", status.Agent, status.Status, status.Error, part)
		}
	}
}

func (m *machine) wantFile(name, want string) {
	m.t.Helper()
	if got := m.read(name); got != want {
		m.t.Errorf("%s holds\n%s\nwant\n%s", name, got, want)
	}
}

// tree describes every file, folder and link in the home.
func (m *machine) tree() map[string]string {
	tree := map[string]string{}
	m.must(filepath.WalkDir(m.home, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err == nil {
			content, _ := os.ReadFile(path)
			tree[path] = info.Mode().String() + " " + string(content)
		}
		return err
	}))
	return tree
}

func (m *machine) wantTree(want map[string]string) {
	m.t.Helper()
	if got := m.tree(); !maps.Equal(got, want) {
		m.t.Errorf("the home holds\n%q\nwant\n%q", got, want)
	}
}

func sample(t testing.TB, name string) string {
	content, err := os.ReadFile("testdata/settings/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func samples(t testing.TB, pattern string) []string {
	names, _ := fs.Glob(os.DirFS("testdata/settings"), pattern)
	if len(names) == 0 {
		t.Fatalf("no sample matches %s", pattern)
	}
	return names
}

const (
	installed    = api.HookInstalled
	notInstalled = api.HookNotInstalled
)

package release

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/testkit"
)

// ownSettings are a user's, in layouts that only the receipts of an installation can bring back.
var ownSettings = []testkit.Option{
	testkit.WithFile(".claude/settings.json", "{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {\"Stop\": [ ]}\r\n}"),
	testkit.WithFile(".qwen/settings.json", "// mine\n{ \"hooks\": { } }\n"),
	testkit.WithFile(".codex/hooks.json", ""),
}

func (m *machine) wantHooksInstalled() {
	m.t.Helper()
	statuses := heedJSON[[]api.HookStatus](m, "hooks", "status")
	installed := 0
	for _, status := range statuses {
		if status.Status == api.HookInstalled || status.Status == api.HookNeedsTrust {
			installed++
		}
	}
	if installed != len(agentCommands) {
		m.t.Fatalf("the hooks of %d agents are installed: %+v", installed, statuses)
	}
}

// A changed hook would make Codex ask every user to trust it again.
func TestHooksAreInstalledWithTheReleasesText(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		installedBy := func(installer build) map[string]string {
			m := newMachine(t, installer, ownSettings...)
			m.Launch()
			m.heed("hooks", "enable")
			m.wantHooksInstalled()
			// OpenCode 2 refuses the plugin that was released, and neither version asks for trust.
			files := m.agentSettings()
			maps.DeleteFunc(files, func(path, _ string) bool { return strings.HasPrefix(path, ".config/opencode/plugins/heed") })
			return files
		}
		if diff := cmp.Diff(installedBy(release), installedBy(current)); diff != "" {
			t.Errorf("the agents' files differ (-release +current):\n%s", diff)
		}
	})
}

func TestTheReleasesHooksAreRemovedToTheOriginalBytes(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := newMachine(t, release, ownSettings...)
		original := m.agentSettings()
		m.Launch()
		m.heed("hooks", "enable")
		m.wantHooksInstalled()
		m.Stop()

		m.install(current)
		m.Launch()
		m.wantHooksInstalled()
		for _, file := range agent.ByID("opencode").Install.Files {
			if m.agentSettings()[".config/opencode/"+file.Path] != file.Content {
				t.Errorf("OpenCode's %s was not brought up to date", file.Path)
			}
		}
		m.heed("hooks", "disable")
		if diff := cmp.Diff(original, m.agentSettings()); diff != "" {
			t.Errorf("the agents' files differ (-original +now):\n%s", diff)
		}
	})
}

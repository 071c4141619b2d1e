package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/scripted"
)

// Box is a second account of Claude Code's, which an alias starts inside bubblewrap.
// Only that alias reaches the lab's model: a plain claude goes to another.
type Box struct {
	Alias string

	lab     *Lab
	account string
	usual   *scripted.Model
}

// BoxClaude sets up a Box for the shells that start from now on.
func (l *Lab) BoxClaude() *Box {
	l.t.Helper()
	box := &Box{Alias: "work", lab: l, account: filepath.Join(l.Home, "work-account"), usual: scripted.Start()}
	l.t.Cleanup(box.usual.Close)
	read := func(path string) string {
		content, err := os.ReadFile(filepath.Join(l.Home, path))
		testkit.Must(l.t, err)
		return string(content)
	}
	l.write("work-account/settings.json", read(".claude/settings.json"))
	l.write("work-account/.claude.json", read(".claude.json"))
	l.write("private/marker", "")
	const sandbox = "bwrap --ro-bind / / --dev /dev --proc /proc --bind ~ ~ --tmpfs ~/private --unshare-pid --die-with-parent"
	l.write(".bash_profile", read(".bash_profile")+fmt.Sprintf(
		"export ANTHROPIC_BASE_URL=%s\nalias %s='CLAUDE_CONFIG_DIR=%s ANTHROPIC_BASE_URL=%s %s claude'\n",
		box.usual.URL, box.Alias, box.account, l.Model.URL, sandbox))
	return box
}

// HasSaved reports whether a conversation of the second account's holds a text.
func (b *Box) HasSaved(text string) bool {
	paths, _ := filepath.Glob(filepath.Join(b.account, "projects", "*", "*.jsonl"))
	return slices.ContainsFunc(paths, func(path string) bool {
		saved, _ := os.ReadFile(path)
		return strings.Contains(string(saved), text)
	})
}

// Check fails the test unless Claude Code runs, only inside the box, and has never asked the usual server.
func (b *Box) Check() {
	t := b.lab.t
	t.Helper()
	found := false
	daemon, err := b.lab.Client.Daemon(t.Context())
	testkit.Must(t, err)
	for _, info := range process.Descendants(daemon.HolderPID) {
		if launch, isAgent := agent.Identify(info.Argv, info.Executable); !isAgent || launch.Headless {
			continue
		}
		found = true
		hidden, err := os.ReadDir(fmt.Sprintf("/proc/%d/root%s/private", info.PID, b.lab.Home))
		if err != nil || len(hidden) > 0 {
			t.Errorf("%q sees %v in the folder that the sandbox hides (%v)", info.Argv, hidden, err)
		}
		if account := loginenv.Get(process.Environ(info.PID), "CLAUDE_CONFIG_DIR"); account != b.account {
			t.Errorf("%q uses the account %q", info.Argv, account)
		}
	}
	if !found {
		t.Error("Claude Code does not run")
	}
	if requests := b.usual.Requests(); len(requests) > 0 {
		t.Errorf("the usual server got %d requests", len(requests))
	}
}

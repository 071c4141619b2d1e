package manager

import (
	"strings"
	"sync/atomic"
	"testing"

	"heed/backend/api"
	"heed/backend/session/environment"
	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

// withShells returns a manager that starts real shells in a scratch home.
func withShells(t *testing.T) *Manager {
	t.Helper()
	home := t.TempDir()
	m := New(Options{
		Hub:         monitor.NewHub(),
		Publish:     func(...api.Event) {},
		Environment: &environment.Builder{CLI: "/usr/bin/true", ScriptFolder: home, Inherited: []string{"HOME=" + home, "PATH=/usr/bin:/bin"}},
	})
	t.Cleanup(m.Stop)
	m.Configure(api.Settings{Shell: "/bin/sh", Scrollback: 100})
	return m
}

func awaitText(t *testing.T, entry *Entry, text string) {
	t.Helper()
	testkit.Eventually(t, "the screen shows "+text, func() bool { return strings.Contains(strings.Join(entry.Terminal.Text(0), "\n"), text) })
}

func TestKeysAndOutputDoNotWaitForTheManagersLock(t *testing.T) {
	t.Parallel()
	m := withShells(t)
	entry, err := m.Open(api.NewTerminal{})
	testkit.Must(t, err)
	m.mu.Lock()
	defer m.mu.Unlock()
	go func() { _ = entry.Terminal.Write(input.FromUser, []byte("echo $((6*7))nd\r")) }()
	awaitText(t, entry, "42nd")
}

func TestSubscribersCanTellTheUsersKeysFromHeedsOwn(t *testing.T) {
	t.Parallel()
	m := withShells(t)
	var writes [input.FromHeed + 1]atomic.Int32
	m.Subscribe(Subscriber{Input: func(_ *Entry, keys input.Keys) { writes[keys.Origin].Add(1) }})
	const line = "echo $((6*7))nd"
	entry, err := m.Open(api.NewTerminal{Run: line})
	testkit.Must(t, err)
	awaitText(t, entry, "42nd")
	testkit.Must(t, entry.Terminal.Write(input.FromUser, []byte(line+"\r")))
	if users, own := writes[input.FromUser].Load(), writes[input.FromHeed].Load(); users != 1 || own != 1 {
		t.Errorf("they heard %d writes of the user's, and %d of Heed's", users, own)
	}
}

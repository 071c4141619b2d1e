package persist

import (
	"os"
	"testing"

	"heed/backend/api"
	"heed/backend/session/environment"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/testkit"
)

// savedShell opens a shell, and waits until its scrollback is on disk.
func savedShell(t *testing.T) (*scrollback, *manager.Entry) {
	t.Helper()
	home := t.TempDir()
	terminals := manager.New(manager.Options{
		Hub:         monitor.NewHub(),
		Publish:     func(...api.Event) {},
		Environment: &environment.Builder{CLI: "/usr/bin/true", ScriptFolder: home, Inherited: []string{"HOME=" + home, "PATH=/usr/bin:/bin"}},
	})
	t.Cleanup(terminals.Stop)
	saver := New(home, terminals, func(string, error) {})
	t.Cleanup(saver.Stop)
	settings := api.Settings{Shell: "/bin/sh", Scrollback: 100, SaveScrollback: true}
	terminals.Configure(settings)
	saver.Configure(settings)
	entry, err := terminals.Open(api.NewTerminal{})
	testkit.Must(t, err)
	testkit.AwaitFile(t, saver.scrollback.path(entry.ID), true)
	return saver.scrollback, entry
}

func TestAClosedTabsScrollbackGoesDuringALongWrite(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	s.mu.Lock() // as a write to a slow disk does
	defer s.mu.Unlock()
	s.terminals.Close(entry)
	testkit.AwaitFile(t, s.path(entry.ID), false)
}

func TestAWriteThatEndsAfterItsTabClosedLeavesNoFile(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	file := s.file(entry.ID)
	s.terminals.Close(entry)
	testkit.AwaitFile(t, s.path(entry.ID), false)
	testkit.Must(t, s.write(entry.ID, file, []byte("late")))
	if _, err := os.Stat(s.path(entry.ID)); err == nil {
		t.Error("the closed tab's scrollback is on disk again")
	}
}

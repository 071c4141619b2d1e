package persist

import (
	"os"
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/session/environment"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/terminal/input"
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

func TestASpinnerOnTheAlternateScreenRewritesNoScrollback(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	typeAndSave := func(line, shows string) os.FileInfo {
		testkit.Must(t, entry.Terminal.Write(input.FromUser, []byte(line+"\r")))
		testkit.Eventually(t, "the screen shows "+shows, func() bool { return slices.Contains(entry.Terminal.Text(0), shows) })
		s.save(entry.ID)
		file, err := os.Open(s.path(entry.ID)) // while it is open, no later file can reuse its inode
		testkit.Must(t, err)
		t.Cleanup(func() { _ = file.Close() })
		info, err := file.Stat()
		testkit.Must(t, err)
		return info
	}
	before := typeAndSave(`printf '\033[?1049h\nfull\n'; read go; echo spinner; read go; printf '\033[?1049lback\n'`, "full")
	if !os.SameFile(before, typeAndSave("", "spinner")) {
		t.Error("the scrollback was written again")
	}
	if os.SameFile(before, typeAndSave("", "back")) {
		t.Error("output on the main screen was not saved")
	}
}

package persist

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"heed/backend/api"
	"heed/backend/session/environment"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

// savedShell opens a shell, and waits until its scrollback is on disk.
func savedShell(t *testing.T, others ...manager.Subscriber) (*scrollback, *manager.Entry) {
	t.Helper()
	home := t.TempDir()
	terminals := manager.New(manager.Options{
		Hub:         monitor.NewHub(),
		Publish:     func(...api.Event) {},
		Environment: &environment.Builder{CLI: "/usr/bin/true", ScriptFolder: home, Inherited: []string{"HOME=" + home, "PATH=/usr/bin:/bin"}},
	})
	t.Cleanup(terminals.Stop)
	saver := New(home, terminals, func(string, error) {})
	t.Cleanup(func() { _ = saver.Stop() })
	for _, subscriber := range others {
		terminals.Subscribe(subscriber)
	}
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
	testkit.Must(t, s.write(entry.ID, file, &terminal.HistoryUpdate{Data: []byte("late"), IsWhole: true}))
	if _, err := os.Stat(s.path(entry.ID)); err == nil {
		t.Error("the closed tab's scrollback is on disk again")
	}
}

func typeLine(t *testing.T, entry *manager.Entry, line, shows string) {
	t.Helper()
	testkit.Must(t, entry.Terminal.Write(input.FromUser, []byte(line+"\r")))
	testkit.Eventually(t, "the screen shows "+shows, func() bool { return slices.Contains(entry.Terminal.Text(0), shows) })
}

// version tells one state of a file from another.
func version(t *testing.T, path string) string {
	t.Helper()
	info, err := os.Stat(path)
	testkit.Must(t, err)
	return fmt.Sprint(info.Size(), info.ModTime())
}

func TestASpinnerOnTheAlternateScreenRewritesNoScrollback(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	typeAndSave := func(line, shows string) string {
		typeLine(t, entry, line, shows)
		testkit.Must(t, s.saveNow(entry.ID))
		return version(t, s.path(entry.ID))
	}
	before := typeAndSave(`printf '\033[?1049h\nfull\n'; read go; echo spinner; read go; printf '\033[?1049lback\n'`, "full")
	if typeAndSave("", "spinner") != before {
		t.Error("the scrollback was written again")
	}
	if typeAndSave("", "back") == before {
		t.Error("output on the main screen was not saved")
	}
}

func TestASpinnerOnTheMainScreenWritesNothingUntilItsLineIsDone(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	done := filepath.Join(t.TempDir(), "done")
	typeLine(t, entry, `printf '\nset\n.'; until [ -e `+done+` ]; do printf '\r%s' $((n+=1)); sleep 0.01; done; printf '\rat-%s' rest; cat`, "set")
	look := func() string {
		revision := entry.Terminal.MainRevision()
		testkit.Eventually(t, "the spinner turns", func() bool { return entry.Terminal.MainRevision() != revision })
		s.mu.Lock()
		defer s.mu.Unlock()
		testkit.Must(t, s.save(entry, s.file(entry.ID), terminal.WhileBusy))
		return version(t, s.path(entry.ID))
	}
	for before, i := look(), 0; i < 5; i++ {
		if look() != before {
			t.Fatal("a turn of the spinner was written")
		}
	}
	testkit.WriteFile(t, done, "")
	testkit.AwaitStored(t, s.path(entry.ID), "at-rest")
}

func TestDeletedFilesComeBack(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	typeLine(t, entry, `printf '\nfirst-%s\n' 1`, "first-1")
	testkit.Must(t, s.saveNow(entry.ID))
	testkit.Must(t, os.RemoveAll(s.folder))
	s.rewriteAll()
	testkit.Must(t, os.Remove(s.path(entry.ID)))
	typeLine(t, entry, `printf '\nsecond\n'`, "second")
	testkit.AwaitStored(t, s.path(entry.ID), "first-1")
}

func TestStopSaysThatTheLastSaveFailed(t *testing.T) {
	t.Parallel()
	s, _ := savedShell(t)
	s.mu.Lock()
	testkit.Must(t, os.RemoveAll(s.folder))
	testkit.WriteFile(t, s.folder, "not a folder")
	s.mu.Unlock()
	if s.stop() == nil {
		t.Error("it said nothing")
	}
}

func TestAFileFromALaterHeedIsNotReplaced(t *testing.T) {
	t.Parallel()
	s, entry := savedShell(t)
	s.mu.Lock()
	testkit.WriteFile(t, s.path(entry.ID), "heed-history 99\n")
	s.mu.Unlock()
	before := version(t, s.path(entry.ID))
	if testkit.Must(t, s.stop()); version(t, s.path(entry.ID)) != before {
		t.Error("it was replaced")
	}
}

func TestAnAnnouncementWaitsForNoSave(t *testing.T) {
	t.Parallel()
	var isAnnounced atomic.Bool
	s, entry := savedShell(t, manager.Subscriber{Changed: func(change manager.Change) {
		isAnnounced.CompareAndSwap(false, change.Announce == api.AttentionNeedsInput)
	}})
	s.mu.Lock() // as a write to a slow disk does
	defer s.mu.Unlock()
	spare, err := s.terminals.Open(api.NewTerminal{})
	testkit.Must(t, err)
	s.terminals.Close(spare)
	s.setEnabled(true)
	typeLine(t, entry, `printf '\033]7501;state=blocked\a\nasked\n'; cat`, "asked")
	testkit.Eventually(t, "the request is announced", isAnnounced.Load)
}

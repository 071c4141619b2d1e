package daemon_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/lookup"
	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// share is a daemon with a tab and a workspace in a repository that can be made to hang, and the same in one that cannot.
type share struct {
	*testkit.Daemon

	t                *testing.T
	dead, live       string
	deadTab, liveTab string
}

func openShare(t *testing.T) *share {
	s := &share{t: t, dead: gittest.Repository(t), live: gittest.Repository(t)}
	s.Daemon = testkit.Start(t, testkit.WithConfig("banners = false\nsound = false\neditor = 'code'"), testkit.WithFile("bin/code", "#!/bin/sh\n"))
	for _, place := range []struct {
		name, folder string
		tab          *string
	}{{"dead", s.dead, &s.deadTab}, {"live", s.live, &s.liveTab}} {
		_, err := s.Client.NewWorkspace(t.Context(), api.NewWorkspace{Name: place.name, Folder: place.folder})
		testkit.Must(t, err)
		*place.tab = s.Open(api.NewTerminal{Workspace: place.name, Cwd: place.folder + "/web"})
		s.AwaitText(*place.tab, testkit.Prompt)
	}
	return s
}

// wantAllElseWorks goes through what must not notice a folder that hangs.
func (s *share) wantAllElseWorks(branch string) {
	s.t.Helper()
	events := s.Record()
	id := s.Open(api.NewTerminal{Workspace: "live"})
	s.Type(id, "git switch -q -c "+branch+"; heed report awaiting; read\r")
	events.Await(api.EventNotify, func(event api.Event) bool { return event.Notification.TerminalID == id })
	events.Await(api.EventWorkspaces, func(event api.Event) bool { return event.Workspaces[1].Branch == branch })
	testkit.AwaitStored(s.t, s.StatePath("tabs.json"), id)
	_, err := s.Client.Glances(s.t.Context())
	testkit.Must(s.t, err)
	_, err = s.Client.DaemonLosses(s.t.Context())
	testkit.Must(s.t, err)
	testkit.Must(s.t, s.Client.CloseTerminal(s.t.Context(), id))
}

// wantNoWait fails if a step takes as long as Heed waits for a folder.
func wantNoWait(t *testing.T, what string, step func()) {
	t.Helper()
	start := time.Now()
	if step(); time.Since(start) >= lookup.LongPatience {
		t.Errorf("%s took %v", what, time.Since(start))
	}
}

func TestAFolderThatHangsFailsOnlyTheRequestsThatNeedIt(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		s, ctx := openShare(t), t.Context()
		_, err := s.Client.NewWorktree(ctx, "dead", api.NewWorktree{Branch: "topic"})
		testkit.Must(t, err)
		testkit.Hang(t, s.dead)
		open := func(request api.NewTerminal) error { return second(s.Client.NewTerminal(ctx, request)) }
		var asking sync.WaitGroup
		for i := range 10 {
			for name, ask := range map[string]func() error{
				"a tab":               func() error { return open(api.NewTerminal{Cwd: fmt.Sprint(s.dead, "/", i)}) },
				"a workspace's tab":   func() error { return open(api.NewTerminal{Workspace: "dead"}) },
				"a program":           func() error { return open(api.NewTerminal{Command: []string{s.dead + "/run"}}) },
				"an editor":           func() error { return s.Client.Edit(ctx, s.deadTab, api.FileLocation{Path: "index.html"}) },
				"a workspace":         func() error { return second(s.Client.NewWorkspace(ctx, api.NewWorkspace{Folder: s.dead + "/web"})) },
				"a tab's workspace":   func() error { return second(s.Client.NewWorkspace(ctx, api.NewWorkspace{FromTerminal: s.deadTab})) },
				"a worktree":          func() error { return second(s.Client.NewWorktree(ctx, "dead", api.NewWorktree{Branch: "new"})) },
				"a worktree's losses": func() error { return second(s.Client.WorktreeLosses(ctx, "topic")) },
			} {
				asking.Go(func() {
					if err := ask(); err == nil || !strings.Contains(err.Error(), "does not answer") {
						t.Errorf("asking for %s gave %v", name, err)
					}
				})
			}
		}
		s.wantAllElseWorks("first")
		asking.Wait()
		if threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", s.DaemonPID())); hungAmong(s.DaemonPID(), threads) > 5 {
			t.Errorf("%d threads hang", hungAmong(s.DaemonPID(), threads))
		}

		wantNoWait(t, "a split, and a program behind the folder on PATH", func() {
			if pane := s.Terminal(s.Open(api.NewTerminal{Beside: s.deadTab, Split: api.DirectionRight})); pane.Cwd != s.Home {
				t.Errorf("the new pane is in %s", pane.Cwd)
			}
			s.Open(api.NewTerminal{Command: []string{"cat"}, Env: map[string]string{"PATH": s.dead + "/bin:/usr/bin:/bin"}})
		})
		pid := s.Terminal(s.deadTab).PID
		wantNoWait(t, "a restart", s.Restart)
		wantNoWait(t, "a crash", s.Crash)
		if terminal := s.Terminal(s.deadTab); terminal.PID != pid || terminal.Cwd != s.dead+"/web" {
			t.Errorf("the tab is %+v", terminal)
		}
		s.wantAllElseWorks("second")
		wantNoWait(t, "closing and stopping", func() {
			account, err := s.Client.TerminalLosses(ctx, s.deadTab)
			testkit.Must(t, err)
			testkit.Must(t, s.Client.CloseConfirmedTerminal(ctx, s.deadTab, account.Token))
			s.Stop()
		})
	})
}

func second[T any](_ T, err error) error { return err }

// hungAmong counts the threads that wait uninterruptibly, as on a dead mount.
func hungAmong(pid int, threads []os.DirEntry) (hung int) {
	for _, thread := range threads {
		if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/stat", pid, thread.Name())); strings.Contains(string(stat), ") D ") {
			hung++
		}
	}
	return hung
}

func TestASavedTabWhoseFolderHangsDelaysNoOtherAndKeepsItsFolder(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		s := openShare(t)
		s.Stop()
		revive := testkit.Hang(t, s.dead)
		wantNoWait(t, "the start", s.Launch)
		s.AwaitText(s.liveTab, testkit.Prompt)
		s.wantAllElseWorks("first")

		var terminals []api.Terminal
		testkit.Eventually(t, "the tab is back", func() bool {
			terminals, _ = s.Client.Terminals(t.Context())
			return len(terminals) == 2
		})
		if back := terminals[0]; back.ID != s.deadTab || back.Cwd != s.Home {
			t.Errorf("the first tab is %+v", back)
		}
		s.AwaitText(s.deadTab, "does not answer")
		s.Restart()
		s.Stop()

		revive()
		s.Launch()
		testkit.Eventually(t, "the tab is in its own folder", func() bool {
			terminal, _ := s.Client.Terminal(t.Context(), s.deadTab)
			return terminal.Cwd == s.dead+"/web"
		})
	})
}

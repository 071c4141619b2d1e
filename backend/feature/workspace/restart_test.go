package workspace_test

import (
	"context"
	"testing"
	"time"

	"heed/backend/testkit"
)

// restartBehindGate asks for a restart while git waits at the gate, opens that, and waits for the next daemon.
func (s *shop) restartBehindGate() {
	s.t.Helper()
	old := s.DaemonPID()
	restart := s.Command("daemon", "restart")
	testkit.Must(s.t, restart.Start())
	// A second caller gives up waiting, which must not call off the first one's restart.
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Second)
	defer cancel()
	if err := s.Client.HandOver(ctx, s.CLI); err == nil || ctx.Err() == nil || s.DaemonPID() != old {
		s.t.Fatalf("the restart did not wait: %v", err)
	}
	s.openGate()
	testkit.Must(s.t, restart.Wait())
	if s.DaemonPID() == old {
		s.t.Error("the daemon was not restarted")
	}
}

func TestARestartWaitsForAWorktreeThatIsBeingMade(t *testing.T) {
	s := openShop(t)
	adding := s.addSlowly()
	s.restartBehindGate()
	testkit.Must(t, adding.Wait())
	terminals, err := s.Client.Terminals(t.Context())
	if list := s.list(); err != nil || len(list) != 2 || len(terminals) != 1 || terminals[0].WorkspaceID != list[1].ID {
		t.Errorf("the workspaces are %+v, and the terminals %+v (%v)", list, terminals, err)
	}
}

func TestARestartWaitsForAWorktreeThatIsBeingRemoved(t *testing.T) {
	s := openGatedShop(t)
	s.worktree("topic")
	testkit.WriteFile(t, s.Home+"/hold", "* branch --delete *")
	removing := s.Command("workspace", "worktree", "rm", "topic")
	testkit.Must(t, removing.Start())
	testkit.Eventually(t, "git is at the gate", func() bool { return exists(s.Home + "/waiting") })
	s.restartBehindGate()
	testkit.Must(t, removing.Wait())
	s.checkNothingIsLeft(s.root)
}

func TestAWorktreeThatIsBeingMadeAtACrashGetsItsWorkspace(t *testing.T) {
	s := openShop(t)
	adding := s.addSlowly()
	s.Crash()
	s.openGate()
	_ = adding.Wait()
	testkit.Eventually(t, "it is listed", func() bool { return len(s.list()) == 2 })
	s.heed("workspace", "worktree", "rm", "topic", "--yes")
	s.checkNothingIsLeft(s.root)
}

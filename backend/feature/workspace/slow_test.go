package workspace_test

import (
	"net"
	"os/exec"
	"testing"

	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// addSlowly starts to add the worktree topic, and returns once its hook waits at the gate.
func (s *shop) addSlowly() *exec.Cmd {
	s.t.Helper()
	testkit.WriteFile(s.t, s.root+"/.git/hooks/post-checkout", "#!/bin/sh\n"+gate)
	testkit.WriteFile(s.t, s.Home+"/hold", "")
	command := s.Command(addTopic...)
	testkit.Must(s.t, command.Start())
	testkit.Eventually(s.t, "the hook is at the gate", func() bool { return exists(s.Home + "/waiting") })
	return command
}

func (s *shop) interrupt(command *exec.Cmd) {
	testkit.Must(s.t, command.Process.Kill())
	_ = command.Wait()
}

func TestASlowCheckoutHoldsUpNoOtherRepositoryAndEndsWithItsCaller(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "add", gittest.Repository(t), "--name", "other")
	slow := s.addSlowly()
	s.heed("workspace", "worktree", "add", "other", "quick")
	s.heed("workspace", "worktree", "rm", "quick", "--yes")
	s.interrupt(slow)
	s.checkNothingIsLeft(s.root)
}

func TestWorkBegunInAWorktreeOutlivesTheCallerThatWasMakingIt(t *testing.T) {
	s := openShop(t)
	slow := s.addSlowly()
	testkit.WriteFile(t, s.root+".worktrees/topic/draft", "")
	s.interrupt(slow)
	testkit.Eventually(t, "it is listed", func() bool { return len(s.list()) == 2 })
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "draft")
}

func TestARemovalWhoseCallerHasGoneNeverStarts(t *testing.T) {
	s := openShop(t)
	_, folder := s.worktree("first")
	slow := s.addSlowly()
	caller, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: s.Client.Socket()})
	testkit.Must(t, err)
	defer caller.Close()
	_, err = caller.Write([]byte("DELETE /api/workspaces/first/worktree?force=1 HTTP/1.1\r\nHost: heed\r\n\r\n"))
	testkit.Must(t, err)
	// To the daemon this is a caller who has gone, and yet the test sees the request end.
	testkit.Must(t, caller.CloseWrite())
	_, err = caller.Read(make([]byte, 1))
	testkit.Must(t, err)
	s.openGate()
	testkit.Must(t, slow.Wait())
	if !exists(folder + "/web/index.html") {
		t.Error("the worktree was removed")
	}
}

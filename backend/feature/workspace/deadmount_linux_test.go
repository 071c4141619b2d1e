package workspace_test

import (
	"testing"

	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

func TestAWorktreeWhoseFolderHangsWhileItIsMadeHoldsUpNoRestartAndIsRecovered(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		s := &shop{t: t, root: gittest.Repository(t), Daemon: testkit.Start(t)}
		s.id = s.heed("workspace", "add", s.root)
		adding := s.addSlowly()
		revive := testkit.Hang(t, s.root)
		s.Restart()
		s.heed("workspace", "add", gittest.Repository(t), "--name", "other")
		s.heed("workspace", "worktree", "add", "other", "quick")
		s.openGate()
		revive()
		_ = adding.Wait()
		s.Restart()
		// It is listed, or it is taken back and can be made again.
		testkit.Eventually(t, "it is not stranded", func() bool {
			_, _, code := s.Run(addTopic...)
			return code == 0 || len(s.list()) == 4
		})
		s.heed("workspace", "worktree", "rm", "topic", "--yes")
	})
}

func TestARepositoryWhoseShareHasDroppedIsNotTakenForDeleted(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		s := &shop{t: t, root: gittest.Repository(t), Daemon: testkit.Start(t)}
		s.id = s.heed("workspace", "add", s.root)
		s.heed("workspace", "worktree", "add", "shop", "earlier")
		adding := s.addSlowly()
		s.Kill()
		s.openGate()
		_ = adding.Wait()

		revive := testkit.Disconnect(t, s.root)
		s.Launch()
		s.refused([]string{"workspace", "worktree", "rm", "earlier", "--yes"}, "not connected")
		s.Restart()
		revive()
		s.Restart()
		testkit.Eventually(t, "both are listed", func() bool { return len(s.list()) == 3 })
		for _, name := range []string{"earlier", "topic"} {
			s.heed("workspace", "worktree", "rm", name, "--yes")
		}
		s.checkNothingIsLeft(s.root)
	})
}

func TestAFolderThatWasSetAsideComesBackWhileItsRepositorysShareHasDropped(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		s := &shop{t: t, root: gittest.Repository(t), Daemon: testkit.Start(t)}
		s.id = s.heed("workspace", "add", s.root)
		folder := s.stopBeforeLastCheck()
		testkit.Disconnect(t, s.root)
		s.Launch()
		testkit.Eventually(t, "the folder is back", func() bool { return exists(folder + "/web/index.html") })
	})
}

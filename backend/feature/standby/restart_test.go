package standby_test

import (
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func eachEnd(t *testing.T, test func(s scene, end func())) {
	t.Parallel()
	t.Run("restart", func(t *testing.T) { s := newScene(t); test(s, s.Restart) })
	t.Run("crash", func(t *testing.T) { s := newScene(t); test(s, s.Crash) })
}

func TestTheNextDaemonTellsAnAgentsWorkFromItsOwnParts(t *testing.T) {
	eachEnd(t, func(s scene, end func()) {
		a, pipe := s.start(), filepath.Join(s.Home, "build")
		testkit.Must(s.t, syscall.Mkfifo(pipe, 0o600))
		a.Do(fakeagent.Spawn, "exec sleep 600")
		server := process.Descendants(a.pid)[0]
		testkit.Eventually(s.t, "the server is clearly older than the prompt", func() bool { return time.Since(server.Started) > 2*time.Second })
		a.Do(fakeagent.Work, "")
		a.Do(fakeagent.Spawn, "cat "+pipe)
		a.Do(fakeagent.Finish, "")
		s.AwaitStatus(a.ID, api.StateIdle, api.AttentionFinished)
		end()
		s.wantLeftAlone(map[string]agent{"with a build": a})
		a.Do(fakeagent.Run, "echo >"+pipe)
		s.awaitStandby(a, true)
	})
}

func TestAPausedAgentIsWokenWhenTheDaemonGoesAndStaysInFront(t *testing.T) {
	eachEnd(t, func(s scene, end func()) {
		a := s.start()
		s.setIdleTime(1)
		s.awaitStandby(a, true)
		s.setIdleTime(3600) // which leaves it paused, and keeps the next daemon from pausing it again
		s.awaitStandby(a, true)
		end()
		s.awaitStandby(a, false)
		s.setIdleTime(1)
		s.awaitStandby(a, true)
		s.Type(a.ID, "hello\r")
		a.AwaitPrompts("hello")
	})
}

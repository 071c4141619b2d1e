package standby_test

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestNoKeyWaitsForAProcessThatDoesNotStop(t *testing.T) {
	s := newScene(t)
	a, other := s.start(), s.OpenShell()
	a.Do(fakeagent.Spawn, "exec sleep 600")
	// A process in a debugger never shows as stopped. The thread ends with the test, and lets go of it.
	runtime.LockOSThread()
	child := process.Descendants(a.pid)[0].PID
	testkit.Must(t, syscall.PtraceAttach(child))
	s.setIdleTime(1)
	s.Type(a.ID, "x") // a key brings another try, in case a slow set-up let the first come and go with the setting

	// Standby waits for the child for a second. A busy machine may need several tries to show a key passing sooner.
	testkit.Eventually(t, "keys pass while standby waits", func() bool {
		if !isStopped(a.pid) {
			return false
		}
		start := time.Now()
		s.Type(other, "x")
		s.Type(a.ID, "x")
		return time.Since(start) < 300*time.Millisecond
	})
	s.setIdleTime(0)
	s.awaitStandby(a, false)
}

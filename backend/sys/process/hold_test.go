package process

import (
	"context"
	"errors"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// holdVariable makes the test binary hold the process that it names, until it is killed.
const holdVariable = "PROCESS_TO_HOLD"

func TestMain(m *testing.M) {
	if pid, err := strconv.Atoi(os.Getenv(holdVariable)); err == nil {
		must(Hold(context.Background(), pid))
		time.Sleep(time.Minute)
		return
	}
	m.Run()
}

func startSleep(t *testing.T) int {
	pid, _ := start(t, "/", "sleep", "600")
	return pid
}

func isStopped(pid int) bool { return must(Inspect(pid)).Stopped }

func TestAProcessRunsAgainOnlyAfterItsLastHold(t *testing.T) {
	shell, agent := startSleep(t), startSleep(t)
	releaseBoth := must(Hold(t.Context(), shell, agent))
	releaseShell := must(Hold(t.Context(), shell))
	if !isStopped(shell) || !isStopped(agent) {
		t.Fatal("Hold returned before its processes had stopped")
	}
	releaseBoth()
	releaseBoth()
	eventually(t, "the agent runs", func() bool { return !isStopped(agent) })
	if !isStopped(shell) {
		t.Error("one release ended another's hold")
	}
	releaseShell()
	eventually(t, "the shell runs", func() bool { return !isStopped(shell) })
}

func TestAFailedHoldLeavesNothingStopped(t *testing.T) {
	alive := startSleep(t)
	ended, _ := start(t, "/", "true")
	eventually(t, "the second process has ended", func() bool {
		_, err := Inspect(ended)
		return errors.Is(err, ErrGone)
	})
	if _, err := Hold(t.Context(), alive, ended); err == nil {
		t.Fatal("a process that has ended was held")
	}
	eventually(t, "the first runs", func() bool { return !isStopped(alive) })
}

func TestAHoldEndsWhenItsProgramIsKilled(t *testing.T) {
	pid := startSleep(t)
	program := Detached(t.Context(), must(os.Executable()))
	program.Env = []string{holdVariable + "=" + strconv.Itoa(pid)}
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the process is held", func() bool { return isStopped(pid) })
	_ = SignalGroup(program, syscall.SIGKILL)
	_ = program.Wait()
	eventually(t, "it runs again", func() bool { return !isStopped(pid) })
}

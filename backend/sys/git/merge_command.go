package git

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
)

const (
	// maxHookOutput is how much of the end of a hook's output is kept. A test run sums up there.
	maxHookOutput = 32 << 10
	// stopPatience is how long a hook gets to clean up after each signal.
	stopPatience = 2 * time.Second
	stopPoll     = 10 * time.Millisecond
	// runningFile, in the journal's folder, names the git that runs, so that the next daemon can stop it.
	runningFile = "running"
)

// refusalError is a merge's failure as an error.
type refusalError struct{ api.MergeFailure }

func (r refusalError) Error() string { return r.Summary }

func refuse(cause api.MergeCause, files []string, format string, args ...any) refusalError {
	return refusalError{api.MergeFailure{Cause: cause, Summary: fmt.Sprintf(format, args...), Files: files[:min(len(files), maxListed)]}}
}

// tail keeps the last maxHookOutput bytes that it is given.
type tail struct{ kept []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-maxHookOutput):]
	return len(data), nil
}

// runHooked runs a git that may run the user's hooks and signing program. Step names it in a failure, as "the merge".
// When the merge is cancelled, it returns only once all of them have ended.
func (m *merger) runHooked(git caller, step string, args ...string) error {
	if err := git.life.Err(); err != nil {
		return err
	}
	trace := m.path("trace")
	_ = os.Remove(trace) // that of the step before
	// Housekeeping would not know of a private index, and with submodule.recurse git's own undo would reset submodules.
	git.options = append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "submodule.recurse=false"}, git.options...)
	git = git.withVariables(map[string]string{"GIT_TRACE2_EVENT": trace})
	cancelled := git.life.Done()
	git.Git = git.Until(context.WithoutCancel(git.life))
	command, err := git.command(args...)
	if err != nil {
		return err
	}
	var output tail
	command.Stdout = &output
	command.Stderr = &output
	if err := command.Start(); err != nil {
		return err
	}
	if info, err := process.Inspect(command.Process.Pid); err == nil {
		_ = os.WriteFile(m.path(runningFile), fmt.Append(nil, info.PID, info.Birth), 0o600) // only a crash needs it
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case err = <-ended:
	case <-cancelled:
		stopGroup(command.Process.Pid)
		err = <-ended
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	failure := refuse(api.MergeRefused, nil, "Git could not make %s.", step)
	// That advice is for a merge that is left half done.
	printed := strings.TrimSpace(strings.ReplaceAll(string(output.kept), "Not committing merge; use 'git commit' to complete the merge.", ""))
	failure.Output = cmp.Or(printed, err.Error())
	if hook := failedHook(m.readTrace()); hook != "" {
		failure.Hook = hook
		failure.Summary = fmt.Sprintf("The %s hook refused %s.", hook, step)
		failure.Output = printed
	}
	return failure
}

// readTrace gives git's account of its latest run.
func (m *merger) readTrace() string {
	trace, _ := os.ReadFile(m.path("trace"))
	return string(trace)
}

// failedHook reads git's trace, since git does not say which hook has stopped it. A hook that runs afterwards stops nothing.
func failedHook(trace string) (failed string) {
	hooks := map[int]string{}
	for line := range strings.Lines(trace) {
		var event struct {
			Event string `json:"event"`
			// Session has a slash for a git that a hook runs.
			Session string `json:"sid"`
			Child   int    `json:"child_id"`
			Hook    string `json:"hook_name"`
			Code    int    `json:"code"`
		}
		if json.Unmarshal([]byte(line), &event) != nil || strings.Contains(event.Session, "/") {
			continue
		}
		if event.Event == "child_start" && !strings.HasPrefix(event.Hook, "post-") {
			hooks[event.Child] = event.Hook
		}
		if event.Event == "child_exit" && event.Code != 0 {
			failed = cmp.Or(failed, hooks[event.Child])
		}
	}
	return failed
}

// stopGroup ends a git and its hooks. It begins as Ctrl+C does, on which hooks give back what they have stashed.
func stopGroup(leader int) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		_ = syscall.Kill(-leader, signal) // the next line notices that it has ended
		for deadline := time.Now().Add(stopPatience); time.Now().Before(deadline); time.Sleep(stopPoll) {
			if syscall.Kill(-leader, 0) != nil {
				return
			}
		}
	}
}

// stopLeftover ends the git that a killed daemon left running for the merge in folder.
func stopLeftover(folder string) {
	var pid int
	var birth int64
	if _, err := fmt.Sscan(readLine(filepath.Join(folder, runningFile)), &pid, &birth); err != nil {
		return
	}
	if info, err := process.Inspect(pid); err == nil && info.Birth == birth && info.Group == pid {
		stopGroup(pid)
	}
}

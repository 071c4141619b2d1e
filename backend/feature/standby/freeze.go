package standby

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"

	"heed/backend/sys/process"
)

// stopPatience is how long a process may take to stop. One that takes longer is busy in the kernel.
const stopPatience, stopPoll = time.Second, time.Millisecond

// guardScript continues its arguments when its input closes, which the daemon's death does.
const guardScript = `read -r thawed || kill -CONT "$@"`

// frozen is a set of stopped processes, with the guard that outlives a killed daemon to continue them.
type frozen struct {
	// pids has parents before children.
	pids     []int
	guard    *exec.Cmd
	lifeline io.WriteCloser
}

// freeze stops the agent's job and the shells above it. A shell that sees its job stop takes the
// terminal back, and would run the next keys. So parents stop first, and continue last.
func freeze(root, front, agentPID int) (*frozen, error) {
	pids, err := family(root, front, agentPID)
	if err != nil {
		return nil, err
	}
	f := &frozen{}
	if err := f.postGuard(pids); err != nil {
		return nil, fmt.Errorf("cannot start the guard: %w", err)
	}
	for _, pid := range pids {
		f.pids = append(f.pids, pid)
		if err := stop(pid); err != nil {
			f.thaw()
			return nil, err
		}
	}
	return f, nil
}

// family lists the way from the terminal's first process down to the agent, and the rest of the agent's job.
// A child in another group, such as a server that other terminals share, is left out.
func family(root, front, agentPID int) ([]int, error) {
	lineage := process.Lineage(agentPID)
	top := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == root })
	if top < 0 || lineage[0].Group != front || lineage[0].Stopped {
		return nil, errors.New("the agent is not in front")
	}
	var pids []int
	for _, info := range slices.Backward(lineage[1 : top+1]) {
		pids = append(pids, info.PID)
	}
	for _, info := range process.Job(agentPID, front) {
		pids = append(pids, info.PID)
	}
	return pids, nil
}

func (f *frozen) postGuard(pids []int) (err error) {
	args := []string{"-c", guardScript, "heed-standby-guard"}
	for _, pid := range slices.Backward(pids) {
		args = append(args, strconv.Itoa(pid))
	}
	f.guard = exec.CommandContext(context.Background(), "/bin/sh", args...)
	f.guard.Env, f.guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	if f.lifeline, err = f.guard.StdinPipe(); err != nil {
		return err
	}
	return f.guard.Start()
}

// stop returns once the process has stopped: the signal alone would let it see its child stop first.
func stop(pid int) error {
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		return fmt.Errorf("cannot stop process %d: %w", pid, err)
	}
	for deadline := time.Now().Add(stopPatience); time.Now().Before(deadline); time.Sleep(stopPoll) {
		if info, err := process.Inspect(pid); err != nil || info.Stopped {
			return err
		}
	}
	return fmt.Errorf("process %d does not stop", pid)
}

func (f *frozen) thaw() {
	for _, pid := range slices.Backward(f.pids) {
		_ = syscall.Kill(pid, syscall.SIGCONT) // it fails only for one that has ended
	}
	_, _ = io.WriteString(f.lifeline, "\n")
	go func() { _ = f.guard.Wait() }()
}

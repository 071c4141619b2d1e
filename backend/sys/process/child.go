package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Detached returns a command that runs in a session of its own, so that it cannot take over the caller's
// terminal, gets none of that terminal's signals, and can outlive the caller. If ctx ends before
// the command does, the command is killed together with the rest of its process group.
func Detached(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return SignalGroup(command, syscall.SIGKILL) }
	return command
}

// SignalGroup signals a Detached command that has been started, and the rest of its process group.
func SignalGroup(command *exec.Cmd, signal syscall.Signal) error {
	return syscall.Kill(-command.Process.Pid, signal)
}

// CappedOutput keeps the first Limit bytes of a command's output. It takes the rest
// too, and drops it, so that the command neither blocks nor fails.
type CappedOutput struct {
	Limit int
	kept  []byte
}

func (c *CappedOutput) Write(data []byte) (int, error) {
	room := c.Limit - len(c.kept)
	c.kept = append(c.kept, data[:min(len(data), room)]...)
	return len(data), nil
}

func (c *CappedOutput) String() string { return string(c.kept) }

package autotitle

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/sys/text"
)

// pipePatience ends the wait for output that some child of Claude Code keeps open.
const pipePatience = time.Second

// askClaude runs the user's Claude Code with no tools, hooks, plugins or saved conversation.
func askClaude(ctx context.Context, environ []string, model, prompt string) (string, error) {
	program, err := loginenv.LookPath(environ, "claude")
	if err != nil {
		return "", fmt.Errorf("cannot run Claude Code: %w", err)
	}
	// An empty folder has no project settings or files to pick up.
	folder, err := os.MkdirTemp("", "heed-title")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	args := []string{"-p", "--safe-mode", "--no-session-persistence", "--tools", "", "--strict-mcp-config", "--system-prompt", Instruction}
	if model != "" {
		args = append(args, "--model="+model)
	}
	// Even with no tools, Claude Code reads each @path and sends that file along. It leaves the wide sign alone.
	prompt = strings.ReplaceAll(prompt, "@", "＠")
	reply := process.CappedOutput{Limit: maxReply}
	complaint := process.CappedOutput{Limit: maxReply}
	command := process.Detached(ctx, program, args...)
	command.Env = loginenv.With(environ, map[string]string{"PWD": folder})
	command.Dir = folder
	command.Stdin = strings.NewReader(prompt)
	command.Stdout = &reply
	command.Stderr = &complaint
	command.WaitDelay = pipePatience
	if err := command.Run(); command.ProcessState == nil || !command.ProcessState.Success() {
		// It prints a failure such as a missing login where the reply would be.
		printed := text.Line(reply.String(), maxComplaint)
		complained := text.Line(complaint.String(), maxComplaint)
		return "", fmt.Errorf("claude failed: %s", cmp.Or(printed, complained, err.Error()))
	}
	return reply.String(), nil
}

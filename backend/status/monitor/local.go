package monitor

import (
	"cmp"
	"path/filepath"

	"heed/backend/status/agent"
	"heed/backend/sys/process"
)

// LocalAgent is the process and the folder of the agent that the status stands for, in front or in a tmux pane.
func (s Status) LocalAgent() (pid int, cwd string) {
	return cmp.Or(s.AgentPID, s.InPane.PID), cmp.Or(s.AgentCwd, s.InPane.Cwd)
}

// WorkFolder is where that agent works at this moment, and whether it lives. It is empty with no such agent.
// It asks the system, since a status does not follow Claude Code into a worktree that it makes, nor Codex's --cd.
func (s Status) WorkFolder() (folder string, isLiving bool) {
	pid, known := s.LocalAgent()
	if pid == 0 {
		return "", false
	}
	argv := s.AgentArgv
	if s.InPane.PID != 0 {
		argv = s.InPane.Argv
	}
	launch, _ := agent.Identify(argv, "")
	current, err := process.Cwd(pid)
	if filepath.IsAbs(launch.Folder) {
		return launch.Folder, err == nil
	}
	return filepath.Join(cmp.Or(current, known, s.Cwd), launch.Folder), err == nil
}

package monitor

import "cmp"

// LocalAgent is the process and the folder of the agent that the status stands for, in front or in a tmux pane.
func (s Status) LocalAgent() (pid int, cwd string) {
	return cmp.Or(s.AgentPID, s.InPane.PID), cmp.Or(s.AgentCwd, s.InPane.Cwd)
}

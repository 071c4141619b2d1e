package agents

import "strings"

func init() { register(OpenCode2) }

// OpenCode2 is OpenCode's second major version, which has another package and a service that all its terminals share.
func OpenCode2() Agent {
	agent := OpenCode()
	agent.ID, agent.Package, agent.Version = "opencode2", "@opencode/cli", "2.2.5"
	agent.Commands.Continue, agent.Commands.Headless = "opencode2 --continue", "opencode2 run"
	agent.Screens.Compacted = `─ Compaction · .* out ─`
	agent.Tools.Shell, agent.Tools.Guarded = shellTool("shell", nil), shellTool("shell", nil)
	agent.Tools.Subagent = awaited(subagentTool("subagent", object{"agent": "general"}))
	agent.Tools.BackgroundSubagent = subagentTool("subagent", object{"agent": "general", "background": true})
	agent.Tools.BackgroundShell = shellTool("shell", object{"background": true})
	agent.Habits.WakesForSubagent, agent.Habits.WakesForShell = true, true
	return agent
}

// Provider is Heed's id for the agent. A second major version has its number after that in ID.
func (a Agent) Provider() string { return strings.TrimRight(a.ID, "0123456789") }

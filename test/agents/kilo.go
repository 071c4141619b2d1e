package agents

func init() { register(Kilo) }

// Kilo is the agent of that name, a fork of OpenCode 1.
func Kilo() Agent {
	agent := OpenCode()
	agent.ID, agent.Package, agent.Version = "kilo", "@kilocode/cli", "7.7.7"
	agent.Screens.Ready = `Code +· scripted`
	// Esc opens a box for the reason.
	agent.Keys.Deny = []string{Escape, Enter}
	agent.Tools.BackgroundSubagent = subagentTool("task", object{"subagent_type": "general", "background": true})
	agent.Habits.WakesForSubagent = true
	agent.Commands.Continue, agent.Commands.Headless = "kilo --continue", "kilo run"
	agent.recipe = func(lab *Lab) {
		lab.setEnv("KILO_TELEMETRY_LEVEL=off")
		openCodeRecipe(lab, "KILO", ".config/kilo/kilo.json")
	}
	return agent
}

package agents

func init() { register(OpenCode) }

// OpenCode is the agent of that name.
func OpenCode() Agent {
	return Agent{
		ID: "opencode", Package: "opencode-ai", Version: "1.18.33",
		Screens: Screens{
			Ready: `Build · scripted`, Busy: `esc (again to )?interrupt`,
			Permission: `Permission required`, Question: `esc dismiss`, Menu: `/agents`, Compacted: `Compaction · scripted · \d`,
		},
		Keys: Keys{
			Approve: []string{Enter}, Deny: []string{Escape}, Dismiss: []string{Escape},
			Interrupt: []string{Escape, Escape}, Queue: []string{Enter},
		},
		Commands: Commands{
			Clear: "/new", Compact: "/compact", Exit: "/exit", CompactRequest: "summary",
			Continue: "opencode --continue", Headless: "opencode run",
		},
		Tools: Tools{
			Shell: shellTool("bash", nil), Guarded: shellTool("bash", nil),
			Question: questionTool("question", nil),
			Subagent: awaited(subagentTool("task", object{"subagent_type": "general"})),
		},
		recipe: func(lab *Lab) { openCodeRecipe(lab, "OPENCODE", ".config/opencode/opencode.json") },
	}
}

// EarlyOpenCode is a release that takes only a function for a plugin.
func EarlyOpenCode() Agent {
	agent := OpenCode()
	agent.Version, agent.Superseded = "1.2.15", true
	agent.Screens.Ready = `Build +scripted`
	return agent
}

// openCodeRecipe also serves forks, which have another prefix for their variables and another settings file.
func openCodeRecipe(lab *Lab, prefix, settings string) {
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "SHARE"} {
		lab.setEnv(prefix + "_DISABLE_" + feature + "=1")
	}
	// With a plugin present OpenCode waits for npm, and only a quick 404 ends the wait.
	lab.setEnv("npm_config_registry=" + lab.Model.URL + "/npm")
	lab.mergeJSON(settings, object{
		"model": "scripted/scripted", "autoupdate": false, "share": "disabled",
		"permission": object{"bash": object{"*": "allow", "touch *": "ask"}},
		"provider": object{"scripted": object{
			"npm": "@ai-sdk/openai-compatible", "models": object{"scripted": object{}},
			"options": object{"baseURL": lab.Model.URL + "/v1", "apiKey": apiKey},
		}},
	})
}

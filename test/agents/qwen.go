package agents

import "heed/test/scripted"

func init() { register(Qwen) }

// Qwen is Qwen Code.
func Qwen() Agent {
	const settings = ".qwen/settings.json"
	shell := shellTool("run_shell_command", object{"is_background": false})
	return Agent{
		ID: "qwen", Package: "@qwen-code/qwen-code", Version: "0.24.4",
		Screens: Screens{
			Ready: `shift \+ tab to cycle`, Busy: `esc to cancel\)`,
			Permission: `Yes, allow once`, Compacted: `history compressed`, Question: `Type something`,
			Plan: `Would you like to proceed`, Menu: `side question`,
		},
		Keys: Keys{
			Approve: []string{Enter}, Deny: []string{Escape}, Dismiss: []string{Escape},
			Interrupt: []string{Escape}, Queue: []string{ctrlQ}, AcceptPlan: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compress", Exit: "/quit", Plan: "/plan", CompactRequest: "state_snapshot",
			Continue: "qwen --continue", Headless: "qwen -p",
		},
		Tools: Tools{
			Shell: shell, Guarded: shell,
			BackgroundShell:    shellTool("run_shell_command", object{"is_background": true}),
			Question:           questionTool("ask_user_question", object{"multiSelect": false}),
			Plan:               []scripted.Reply{Calling(call("exit_plan_mode", object{"plan": plan}))},
			Subagent:           awaited(subagentTool("agent", object{"subagent_type": "general-purpose", "run_in_background": false})),
			BackgroundSubagent: subagentTool("agent", object{"subagent_type": "general-purpose", "run_in_background": true}),
		},
		Habits: Habits{WakesForShell: true, WakesForSubagent: true},
		recipe: func(lab *Lab) {
			lab.setEnv("OPENAI_API_KEY="+apiKey, "OPENAI_BASE_URL="+lab.Model.URL+"/v1", "OPENAI_MODEL=scripted")
			lab.mergeJSON(settings, object{
				"security":  object{"auth": object{"selectedType": "openai"}},
				"tools":     object{"approvalMode": "default"},
				"general":   object{"enableAutoUpdate": false},
				"privacy":   object{"usageStatisticsEnabled": false},
				"telemetry": object{"enabled": false},
				"ui":        object{"enableFollowupSuggestions": false},
				"memory":    object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
			})
		},
		stopHook: func(lab *Lab, command string) { lab.mergeJSON(settings, hookGroups("Stop", command)) },
	}
}

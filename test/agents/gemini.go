package agents

import "heed/test/scripted"

func init() { register(Gemini) }

// Gemini is Google's Gemini CLI.
func Gemini() Agent {
	const settings = ".gemini/settings.json"
	return Agent{
		ID: "gemini", Package: "@google/gemini-cli", Version: "0.61.0",
		Screens: Screens{
			Ready: `Type your message`, Busy: `esc to cancel, `,
			Permission: `Allow execution of`, Compacted: `history compressed`, Question: `Enter to select`,
			Plan: `Ready to start implementation`, Menu: `Manage workspace`,
			NewFolder: `Do you trust the files in this folder`,
		},
		Keys: Keys{
			TrustFolder: []string{Enter}, Approve: []string{Enter}, Deny: []string{Escape}, Dismiss: []string{Escape},
			Interrupt: []string{Escape}, Queue: []string{Enter}, AcceptPlan: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compress", Exit: "/quit", Plan: "/plan", CompactRequest: "state_snapshot",
			Continue: "gemini --resume latest", Headless: "gemini -p",
		},
		Tools: Tools{
			Shell: shellTool("run_shell_command", nil), Guarded: shellTool("run_shell_command", nil),
			BackgroundShell: shellTool("run_shell_command", object{"is_background": true}),
			Question:        questionTool("ask_user", object{"type": "choice"}),
			Plan: []scripted.Reply{
				Calling(call("write_file", object{"file_path": "plan.md", "content": plan})),
				Calling(call("exit_plan_mode", object{"plan_filename": "plan.md"})),
			},
			Subagent: awaited(func(prompt string) scripted.Call {
				return call("invoke_agent", object{"agent_name": "generalist", "prompt": prompt})
			}),
			SubagentResult: new(call("complete_task", object{"result": object{"response": "Child finished."}})),
		},
		recipe: func(lab *Lab) {
			lab.setEnv("GEMINI_API_KEY="+apiKey, "GOOGLE_GEMINI_BASE_URL="+lab.Model.URL)
			lab.mergeJSON(".gemini/trustedFolders.json", object{lab.Project: "TRUST_FOLDER"})
			lab.mergeJSON(settings, object{
				"security":  object{"auth": object{"selectedType": "gemini-api-key"}},
				"model":     object{"name": "gemini-2.5-flash"},
				"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"privacy":   object{"usageStatisticsEnabled": false},
				"telemetry": object{"enabled": false},
			})
		},
		stopHook: func(lab *Lab, command string) { lab.mergeJSON(settings, hookGroups("AfterAgent", command)) },
	}
}

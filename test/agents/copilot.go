package agents

import (
	"strings"

	"heed/test/scripted"
)

func init() { register(Copilot) }

// Copilot is GitHub's Copilot CLI.
func Copilot() Agent {
	task := object{"name": "child", "agent_type": "general-purpose"}
	shell := shellTool("bash", object{"initial_wait": 300})
	return Agent{
		ID: "copilot", Package: "@github/copilot", Version: "1.0.102",
		Screens: Screens{
			Ready: `/ commands · \? help`, Busy: `[○◎●◉] Working|(?i:esc again)|esc interrupt`,
			Permission: `Do you want to run this command\?`, Question: `enter accept`, Compacted: `Compaction completed`,
			Plan: `Accept plan`, Menu: `/allow-all  `,
			NewFolder: `Do you trust the files in this folder`,
		},
		Keys: Keys{
			TrustFolder: []string{Enter}, Approve: []string{Enter}, Deny: []string{Escape}, Dismiss: []string{Escape},
			Interrupt: []string{Escape, Escape}, Queue: []string{ctrlQ}, AcceptPlan: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compact", Exit: "/exit", Plan: "/plan", CompactRequest: "summary",
			Continue: "copilot --continue", Headless: "copilot-headless",
		},
		Tools: Tools{
			Shell: shell, Guarded: shell,
			BackgroundShell: shellTool("bash", object{"mode": "async", "detach": true}),
			Question: new(call("ask_user", object{
				"message":         "Which colour?",
				"requestedSchema": object{"properties": object{"colour": object{"type": "string", "enum": []string{"Red", "Blue"}}}},
			})),
			Plan:               []scripted.Reply{Calling(call("exit_plan_mode", object{"summary": plan, "recommendedAction": "interactive"}))},
			Subagent:           awaited(subagentTool("task", merged(task, object{"mode": "sync"}))),
			BackgroundSubagent: subagentTool("task", merged(task, object{"mode": "background"})),
		},
		Habits: Habits{SilentAtStart: true, GoesOnAfterDismissal: true, WakesForShell: true, WakesForSubagent: true, WithholdsLastMessage: true},
		recipe: func(lab *Lab) {
			variables := []string{
				"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted",
				"COPILOT_PROVIDER_BASE_URL=" + lab.Model.URL + "/v1", "COPILOT_PROVIDER_API_KEY=" + apiKey,
			}
			lab.setEnv(variables...)
			// Copilot keeps these variables from its tools.
			lab.write("bin/copilot-headless", "#!/bin/sh\n"+strings.Join(variables, " ")+` exec copilot -p "$1"`+"\n")
			lab.mergeJSON(".copilot/config.json", object{"trustedFolders": []string{lab.Project}})
		},
		stopHook: func(lab *Lab, command string) {
			lab.mergeJSON(".copilot/hooks/own.json", object{
				"version": 1, "hooks": object{"agentStop": []object{{"type": "command", "bash": command}}},
			})
		},
	}
}

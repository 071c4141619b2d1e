package agents

import "heed/test/scripted"

func init() { register(Claude) }

// Claude is Claude Code.
func Claude() Agent {
	const settings = ".claude/settings.json"
	return Agent{
		ID: "claude", Package: "@anthropic-ai/claude-code", Version: "2.1.328",
		Screens: Screens{
			Ready: `(?m)^❯`, Busy: `esc to interrupt`,
			Permission: `Do you want to proceed\?`, Question: `Enter to select`, Plan: `Exit plan mode\?|Would you like to proceed\?`,
			Compacted: `Compacted \(`, Menu: `/add-dir`,
			NewFolder: `Yes, I trust this folder`,
		},
		Keys: Keys{
			TrustFolder: []string{Down, Enter}, Approve: []string{Enter}, Deny: []string{Escape}, Dismiss: []string{Escape},
			Interrupt: []string{Escape}, Queue: []string{Enter}, AcceptPlan: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compact", Exit: "/exit", Plan: "/plan",
			CompactRequest: "detailed summary of the conversation",
			Continue:       "claude --continue", Headless: "claude -p",
		},
		Tools: Tools{
			Shell: shellTool("Bash", nil), Guarded: shellTool("Bash", nil),
			BackgroundShell:    shellTool("Bash", object{"run_in_background": true}),
			Question:           questionTool("AskUserQuestion", object{"multiSelect": false}),
			Plan:               []scripted.Reply{Calling(call("ExitPlanMode", nil))},
			BackgroundSubagent: subagentTool("Agent", object{"subagent_type": "general-purpose"}),
		},
		Habits: Habits{WakesForShell: true, WakesForSubagent: true},
		recipe: func(lab *Lab) {
			lab.setEnv("ANTHROPIC_BASE_URL="+lab.Model.URL, "ANTHROPIC_API_KEY="+apiKey,
				"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
				"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1")
			lab.mergeJSON(".claude.json", object{
				"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true,
				// Claude Code remembers an approved key by its last 20 characters.
				"customApiKeyResponses": object{"approved": []string{apiKey[len(apiKey)-20:]}},
				"projects":              object{lab.Project: object{"hasTrustDialogAccepted": true}},
			})
			lab.mergeJSON(settings, object{"permissions": object{"defaultMode": "default"}})
		},
		stopHook: func(lab *Lab, command string) { lab.mergeJSON(settings, hookGroups("Stop", command)) },
	}
}

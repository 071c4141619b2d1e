package agents

import "heed/test/scripted"

func init() { register(Cline) }

// ClineSettings is the file, below the home folder, in which Cline keeps whether it approves every tool.
const ClineSettings = ".cline/data/settings/global-settings.json"

// Cline is Cline's terminal interface. The first in a lab runs its own hooks, and starts the hub that runs those of all later ones.
func Cline() Agent {
	shell := func(command string) scripted.Call { return call("run_commands", object{"commands": []string{command}}) }
	return Agent{
		ID: "cline", Package: "cline", Version: "3.0.76",
		Screens: Screens{
			Ready: `─\n *❯ .*\n *─+\n+.*\(Tab\)`, Busy: `(?m)^ \p{Braille} |Compacting messages`,
			Permission: `Approve tool call\?`, Question: `Cline is asking a question`, Plan: `Switch from plan mode to act mode`,
			Compacted: `Context compacted`, Menu: `Switch model or provider`,
		},
		Keys: Keys{
			Approve: []string{"y"}, Deny: []string{"n"}, Plan: []string{"\t"}, AcceptPlan: []string{"y"},
			Dismiss: []string{Escape}, Interrupt: []string{Escape}, Queue: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compact", Exit: "/quit", CompactRequest: "Summarize this session",
			Continue: `cline --id "$(ls -t ~/.cline/data/sessions | head -1)"`,
			// It takes a prompt of one word for a mistyped subcommand.
			Headless: `cline do\`,
		},
		Tools: Tools{
			Shell: shell, Guarded: shell,
			Question: new(call("ask_question", object{"question": "Which colour?", "options": []string{"Red", "Blue"}})),
			Plan:     []scripted.Reply{Calling(call("switch_to_act_mode", object{}))},
			Subagent: awaited(func(prompt string) scripted.Call {
				return call("spawn_agent", object{"systemPrompt": "Help out.", "task": prompt})
			}),
			BeforeBackgroundSubagent: []scripted.Reply{Calling(call("team_spawn_teammate", object{"agentId": "mate", "rolePrompt": "Help out."}))},
			BackgroundSubagent: func(prompt string) scripted.Call {
				return call("team_run_task", object{"agentId": "mate", "task": prompt, "runMode": "async"})
			},
		},
		Habits: Habits{GoesOnAfterDenial: true, GoesOnAfterDismissal: true, WakesForSubagent: true, SubagentsNeverAsk: true, SilentAtStart: true},
		recipe: func(lab *Lab) {
			const provider = "openai-compatible"
			lab.setEnv("CLINE_NO_AUTO_UPDATE=1", "CLINE_TELEMETRY_DISABLED=1", "CLINE_DISABLE_CLINE_PASS_NOTICE=1")
			lab.mergeJSON(ClineSettings, object{"toolAutoApprove": false})
			lab.mergeJSON(".cline/data/settings/providers.json", object{
				"version": 1, "lastUsedProvider": provider,
				"providers": object{provider: object{
					"settings":  object{"provider": provider, "apiKey": apiKey, "model": "scripted", "baseUrl": lab.Model.URL + "/v1"},
					"updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual",
				}},
			})
		},
	}
}

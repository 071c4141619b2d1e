package agents

import (
	"fmt"

	"heed/test/scripted"
)

const grokConfig = `[models]
default = "scripted"
[model.scripted]
model = "scripted"
base_url = "%s/v1"
api_key = %q
context_window = 128000
[cli]
auto_update = false
[features]
telemetry = false
feedback = false
remote_fetch = false
`

func init() { register(Grok) }

// Grok is xAI's Grok Build.
func Grok() Agent {
	return Agent{
		ID: "grok", Package: "@xai-official/grok", Version: "1.0.41",
		Screens: Screens{
			Ready: `❯`, Busy: `\[stop\]`,
			Permission: `No, reject`, Compacted: `(?i)compacted|compaction completed`, Question: `Type your answer here`,
			Plan: `s request changes`, Menu: `/tutorial`,
		},
		Keys: Keys{
			Approve: []string{"2"}, Deny: []string{"3"}, Dismiss: []string{"X"},
			Interrupt: []string{ctrlC}, Queue: []string{Enter}, AcceptPlan: []string{"a"},
		},
		Commands: Commands{
			Clear: "/new", Compact: "/compact", Exit: "/quit", Plan: "/plan", CompactRequest: "summary",
			Continue: "grok --continue", Headless: "grok -p",
		},
		Tools: Tools{
			Shell: shellTool("run_terminal_command", nil), Guarded: shellTool("run_terminal_command", nil),
			BackgroundShell:    shellTool("run_terminal_command", object{"background": true}),
			Question:           questionTool("ask_user_question", nil),
			Plan:               []scripted.Reply{Calling(call("exit_plan_mode", nil))},
			Subagent:           awaited(subagentTool("spawn_subagent", object{"background": false})),
			BackgroundSubagent: subagentTool("spawn_subagent", object{"background": true}),
		},
		Habits: Habits{GoesOnAfterDismissal: true, WakesForShell: true, WakesForSubagent: true},
		// Grok also runs the hooks in Claude Code's settings.
		companion: Claude,
		recipe: func(lab *Lab) {
			lab.setEnv("XAI_API_KEY="+apiKey, "GROK_TELEMETRY_ENABLED=0", "GROK_DISABLE_AUTOUPDATER=1", "GROK_CHANGELOG_OFFLINE=1",
				"GROK_XAI_API_BASE_URL="+lab.Model.URL+"/v1", "GROK_CLI_CHAT_PROXY_BASE_URL="+lab.Model.URL+"/v1")
			// This side request repeats the conversation and its tools, so it looks like the next step of a script.
			lab.Model.Intercept(func(r scripted.Request) bool { return r.Says("ultra-short dashboard line") }, scripted.Reply{Text: scripted.Title})
			lab.write(".grok/config.toml", fmt.Sprintf(grokConfig, lab.Model.URL, apiKey))
		},
		stopHook: func(lab *Lab, command string) { lab.mergeJSON(".grok/hooks/own.json", hookGroups("Stop", command)) },
	}
}

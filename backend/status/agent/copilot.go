package agent

import (
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(copilot) }

func copilot() *Provider {
	// permissionRequest is of no use: it fires before the rules that may allow the call.
	events := eventTable{
		conversation: "sessionId", child: "agentId", tool: "toolName",
		fresh: is("source", "new startup"),
		rules: []eventRule{
			{"sessionStart", nil, tracker.Open, ""},
			{"userPromptSubmitted", begins("prompt", "<system_notification>"), tracker.Work, ""},
			{"userPromptSubmitted", nil, tracker.Submit, "prompt"},
			{"preToolUse", is("toolName", "ask_user exit_plan_mode"), tracker.Ask, "toolArgs.message toolArgs.question"},
			{"preToolUse", nil, tracker.Work, "toolArgs.command toolArgs.path toolArgs.description"},
			{"notification", is("notification_type", "permission_prompt"), tracker.Ask, "message"},
			{"notification", is("notification_type", "elicitation_dialog"), tracker.Remind, "message"},
			{"postToolUse", nil, tracker.Answered, ""},
			{"subagentStart", nil, tracker.ChildStart, ""},
			{"subagentStop", nil, tracker.ChildStop, ""},
			{"preCompact", is("trigger", "manual"), tracker.Tidy, ""},
			{"agentStop", nil, tracker.Finish, ""},
			// The same event comes before a retry and at a final error.
			{"errorOccurred", nil, tracker.Trouble, "error.message"},
		},
	}
	handlers := map[string][]map[string]any{}
	for _, entry := range events.entries("copilot", hooks.Entry{}) {
		handlers[entry.Event] = []map[string]any{{"type": "command", "bash": entry.Command, "timeoutSec": hookTimeout}}
	}
	return &Provider{
		ID: "copilot", Name: "Copilot CLI", Command: "copilot",
		EmptyPrompt: lazyregexp.New(`/ commands · \? help`),
		paths:       []string{"/@github/copilot"},
		Install: hooks.Target{
			Skills:  "skills",
			Folders: folders("COPILOT_HOME", ".copilot"),
			Files:   []hooks.OwnFile{{Path: "hooks/heed.json", Content: hooks.JSON(map[string]any{"version": 1, "hooks": handlers})}},
		},
		events: events,
		Rules:  tracker.Rules{SilentKeys: true, FailureLine: lazyregexp.New(`(?m)^ *(?:✗ (\d{3} .+)|● )`)},
		titles: titles{signature: lazyregexp.New(`(?:^| - )GitHub Copilot$`)},
		usage: usage{
			takesOne: `-i --interactive -p --prompt --model --reasoning-effort --context --auto-tier --agent -r --resume -n --name
				--session-id --connect -C --log-dir --extension-sdk-path --log-level --stream --output-format --share --add-dir
				--attachment --disable-mcp-server --enable-mcp-server --add-github-mcp-toolset --add-github-mcp-tool --plugin-dir
				--additional-mcp-config --mcp-github-auth --max-autopilot-continues --mode --bash-env --mouse --environment-host
				--environment-compute-id --dynamic-retrieval --max-ai-credits --usage-output-file`,
			takesMany: `--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url`,
			once:      `-i --interactive -r --resume --continue -n --name --session-id --connect --attachment`,
			headless:  `-p --prompt -v --acp login help init config update version sessions plugin mcp skill completion`,
			resume:    "--resume", picker: "--resume",
		},
	}
}

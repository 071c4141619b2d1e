package agent

import (
	"github.com/tidwall/gjson"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(qwen) }

func qwen() *Provider {
	// Tool results and task notices go to the model as prompts too, with no text of the user's.
	notTyped := func(payload gjson.Result) bool {
		return payload.Get("prompt").String() == "" || begins("prompt", "<task-notification>")(payload)
	}
	events := eventTable{
		conversation: "session_id", child: "agent_id", tool: "tool_name", tasks: "background_tasks",
		fresh: is("source", "startup clear"),
		rules: []eventRule{
			{"SessionStart", is("source", "compact"), ignored, ""},
			{"SessionStart", nil, tracker.Open, ""},
			{"UserPromptSubmit", notTyped, tracker.Work, ""},
			{"UserPromptSubmit", nil, tracker.Submit, "submitted_prompt prompt"},
			{"PermissionRequest", nil, tracker.Ask, toolInput},
			// Here a tool is announced only once it has been allowed.
			{"PreToolUse", nil, tracker.Answered, ""},
			{"SubagentStart", nil, tracker.ChildStart, ""},
			{"SubagentStop", nil, tracker.ChildStop, ""},
			{"Stop", nil, tracker.Finish, "last_assistant_message"},
			{"StopFailure", nil, tracker.Fail, "last_assistant_message error_details error"},
			// This comes at once whenever the agent stops, and is the only event after Esc.
			{"Notification", is("notification_type", "idle_prompt"), tracker.Rest, ""},
		},
	}
	return &Provider{
		ID: "qwen", Name: "Qwen Code", Command: "qwen",
		EmptyPrompt: lazyregexp.New(`Type your message or @`),
		paths:       []string{"/@qwen-code/qwen-code/"},
		Install: hooks.Target{
			Skills:  "skills",
			Folders: folders("QWEN_HOME", ".qwen"),
			Shared: &hooks.SharedFile{
				Path: "settings.json", Entries: events.entries("qwen", hooks.Entry{Timeout: hookTimeout}),
				AllowsComments: true, AllowsBOM: true, OffSwitch: "disableAllHooks",
			},
		},
		events: events,
		Rules: tracker.Rules{
			Housekeeping: []string{"/compress"},
			FailureLine:  lazyregexp.New(`(?m)^ *(?:✕ (\[API Error.+)|[◆✦])`),
		},
		titles: titles{
			signature: lazyregexp.New(`^(?:[◐✳]\x{FE0E} )?Qwen - `),
			rules: []titleRule{
				shows(api.StateBlocked, `^✳\x{FE0E}?`), shows(api.StateWorking, `^◐\x{FE0E}?`), shows(api.StateIdle, `^`),
			},
		},
		usage: usage{
			takesOne: `--telemetry-target --telemetry-otlp-endpoint --telemetry-otlp-protocol --telemetry-outfile --proxy -m --model
				-p --prompt -i --prompt-interactive --system-prompt --append-system-prompt --output-style --sandbox-image
				--approval-mode --channel --mcp-config --openai-logging-dir --openai-api-key --openai-base-url --input-format
				-o --output-format --json-fd --json-file --json-schema --input-file -r --resume --session-id --worktree
				--max-session-turns --max-wall-time --max-tool-calls --max-subagent-depth --auth-type`,
			takesMany: `--fallback-model --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories --add-dir
				--core-tools --exclude-tools --disabled-slash-commands`,
			once:     `-i --prompt-interactive -c --continue -r --resume --session-id --fork-session --worktree`,
			headless: `-p --prompt -v --acp auth board channel extensions hooks mcp review sandbox serve sessions update`,
			resume:   "--resume", picker: "--resume",
		},
	}
}

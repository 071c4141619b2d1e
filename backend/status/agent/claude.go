package agent

import (
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/osc7501"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(claude) }

func claude() *Provider {
	events := claudeEvents()
	return &Provider{
		ID: "claude", Name: "Claude Code", Command: "claude", app: "claude-code", TakesEnterAtOnce: true,
		EmptyPrompt: lazyregexp.New(`(?m)^─.*\n❯.*\n─`),
		paths:       []string{"/@anthropic-ai/claude-code", "/claude/versions/"},
		Sandbox:     tryClaudeSandbox,
		Install: hooks.Target{
			Skills:  "skills",
			Folders: folders("CLAUDE_CONFIG_DIR", ".claude"),
			Shared: &hooks.SharedFile{
				Path: "settings.json", Entries: events.entries("claude", hooks.Entry{Timeout: hookTimeout}),
				AllowsBOM: true, OffSwitch: "disableAllHooks",
			},
		},
		events: events, wordRequest: wordClaudeRequest,
		Limits: claudeLimits(), WakesForCommands: true,
		Rules: tracker.Rules{
			Own: append(claudeRules(), claudeLimitRules()...), Correct: correctClaude(), SilentKeys: true, TitleSpins: true,
			BareHousekeeping: []string{"/plan"}, VagueRequests: []string{"permission prompt", claudePlanRequest},
			Dialogs: []tracker.Dialog{{
				Name: "claude-request", Detail: "Waiting for an answer",
				When: func(f tracker.Facts) bool {
					return f.State == api.StateIdle && f.Source == api.SourceTitle && f.TurnOpen()
				},
				Pattern: lazyregexp.New(`(?m)^[ │]*❯ \d\. .*\n(?:.*\n){0,12}.*(?:Esc to cancel|\(esc\)|to edit in)`),
			}},
		},
		// The glyphs show only while OSC 7501 is silent.
		titles: titles{
			signature: lazyregexp.New(`^✳ Claude Code$`),
			rules:     []titleRule{shows(api.StateWorking, `^[◐◑\p{Braille}] `), shows(api.StateIdle, `^✳ `)},
		},
		usage: usage{
			takesOne: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --cloud -d --debug
				--debug-file --effort --environment --fallback-model --from-pr --input-format --json-schema --max-budget-usd
				--max-turns --model -n --name --output-format --permission-mode --permission-prompts --plugin-dir --plugin-url
				--prompt-suggestions --remote-control --remote-control-session-name-prefix -r --resume --session-id
				--setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot --teleport -w --worktree`,
			takesMany: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`,
			once:      `-c --continue -r --resume --session-id --fork-session --from-pr --teleport --cloud --file -w --worktree --tmux`,
			headless:  `-p --print -v --bg --background auth doctor install logs mcp plugin plugins setup-token update upgrade`,
			server:    "daemon",
			resume:    "--resume", picker: "--resume",
		},
	}
}

// claudePlanRequest is all that Claude Code's report says of a plan. Only its hook has the plan itself.
const claudePlanRequest = "approve plan"

// wordClaudeRequest drops the label before "Bash: ls" or a question, since the dot says as much.
// Where no tool follows the label, it is part of the sentence.
func wordClaudeRequest(request, _ string) string {
	tool, input, hasInput := strings.Cut(request, ": ")
	switch {
	case tool == "ExitPlanMode":
		return strings.TrimSpace(claudePlanRequest + "\n\n" + input)
	case tool == "answer":
		return input
	case hasInput:
		return strings.TrimPrefix(request, "approve ")
	}
	return request
}

func claudeRules() []tracker.Rule {
	// falseFinish outlasts the wait for the working that follows a premature done, on a busy machine too.
	const falseFinish = 2 * time.Second
	return []tracker.Rule{{
		// It may say done for an instant between a prompt and its working.
		Name:    "a done with no work before it waits for the work",
		Applies: func(f tracker.Facts) bool { return f.FinishedBy(api.SourceProgram) && !f.TurnOpen() },
		Until:   func(f tracker.Facts) time.Time { return f.At.Add(falseFinish) },
	}, {
		// Its title is the same at rest and at a request, so coming to rest answers none.
		// This gives back "a hook reports a request".
		Applies: func(f tracker.Facts) bool {
			return f.Source != api.SourceProgram && f.Title() == api.StateIdle && f.Request().State == api.StateBlocked
		},
		Gives: tracker.Facts.Request,
	}}
}

// claudeEvents keeps to long-standing events: one that a version does not know opens a dialog at its start.
func claudeEvents() eventTable {
	return eventTable{
		conversation: "session_id", child: "agent_id", tool: "tool_name", tasks: "background_tasks",
		fresh:        is("source", "startup clear"),
		promptMarkup: lazyregexp.New(`(?:\A\n*)?<pasted_content id="\w+">\n|\n</pasted_content id="\w+">(?:\n*\z)?`),
		rules: []eventRule{
			{"SessionStart", is("source", "compact"), tracker.Tidied, ""},
			{"SessionStart", nil, tracker.Open, ""},
			{"UserPromptSubmit", begins("prompt", "<task-notification>"), tracker.Work, ""},
			{"UserPromptSubmit", nil, tracker.Submit, "prompt"},
			{"PreToolUse", is("tool_name", "AskUserQuestion"), tracker.Ask, toolInput},
			{"PreToolUse", nil, tracker.Work, toolInput},
			{"PermissionRequest", nil, tracker.Ask, toolInput + " tool_input.plan"},
			{"Notification", is("notification_type", "permission_prompt elicitation_dialog"), tracker.Remind, "message"},
			{"PostToolUse", nil, tracker.Answered, ""},
			{"PostToolUseFailure", nil, tracker.Answered, ""},
			{"SubagentStart", nil, tracker.ChildStart, ""},
			{"SubagentStop", nil, tracker.ChildStop, ""},
			{"PreCompact", is("trigger", "manual"), tracker.Tidy, ""},
			{"Stop", nil, tracker.Finish, "last_assistant_message"},
			{"StopFailure", nil, tracker.Fail, "last_assistant_message error"},
		},
	}
}

// correctClaude mends two reports: the root stays working for as long as a
// background shell runs, and an API error that ends the turn is called a login.
func correctClaude() func(osc7501.Report, bool) osc7501.Report {
	onlyShells := lazyregexp.New(`^(?:\d+ (?:shell|monitor)s?(?:, )?)+ still running$`)
	return func(report osc7501.Report, cancelled bool) osc7501.Report {
		switch {
		case report.ID != "":
		case report.State == osc7501.Working && onlyShells().MatchString(report.Message):
			report.State = osc7501.Done
			if cancelled {
				report.State = osc7501.Idle
			}
		case report.Kind == "auth" && strings.Contains(report.Message, "API Error"):
			report.State, report.Kind = osc7501.Error, ""
		}
		return report
	}
}

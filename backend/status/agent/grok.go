package agent

import (
	"time"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
	"heed/backend/terminal/input"
)

func init() { register(grok) }

func grok() *Provider {
	events := eventTable{
		conversation: "sessionId", child: "subagentId subagentType", turn: "promptId", tool: "toolName", tasks: "backgroundTasks",
		fresh: is("source", "new"),
		rules: []eventRule{
			{"SessionStart", nil, tracker.Open, ""},
			{"UserPromptSubmit", begins("prompt", "<system-reminder>"), tracker.Work, ""},
			{"UserPromptSubmit", nil, tracker.Submit, "prompt"},
			{"PreToolUse", is("toolName", "ask_user_question"), tracker.Ask, toolInput},
			{"PreToolUse", nil, tracker.Work, toolInput},
			{"Notification", is("notificationType", "permission_prompt"), tracker.Ask, "message"},
			{"Notification", is("notificationType", "elicitation_dialog"), tracker.Remind, "message"},
			{"PostToolUse", nil, tracker.Answered, ""},
			{"SubagentStart", nil, tracker.ChildStart, ""},
			{"SubagentStop", nil, tracker.ChildStop, ""},
			{"PreCompact", nil, tracker.Tidy, ""},
			{"PostCompact", nil, tracker.Tidied, ""},
			{"Stop", is("reason", "shutdown"), ignored, ""},
			{"Stop", nil, tracker.Finish, "lastAssistantMessage"},
			{"StopFailure", nil, tracker.Fail, "errorDetails error"},
			{"StopCancelled", nil, tracker.Interrupt, ""},
		},
	}
	return &Provider{
		ID: "grok", Name: "Grok", Command: "grok", borrows: "claude",
		EmptyPrompt: lazyregexp.New(`│ ❯ +│`),
		paths:       []string{"/@xai-official/grok", "/.grok/bin/grok"},
		Install: hooks.Target{
			Skills:  "skills",
			Folders: folders("GROK_HOME", ".grok"),
			Files: []hooks.OwnFile{{
				Path: "hooks/heed.json", Content: hooks.Document(events.entries("grok", hooks.Entry{Timeout: hookTimeout})),
			}},
		},
		events: events,
		Rules: tracker.Rules{
			Own: []tracker.Rule{grokBlinks()}, TitleSpins: true,
			FailureLine: lazyregexp.New(`(?m)^ *(?:┃ +(.*\(\d{3}\): .+)|Worked for )`),
		},
		titles: titles{
			signature: lazyregexp.New(`(?:^| - )grok$`),
			rules: []titleRule{
				shows(api.StateBlocked, `^⚠ Action Required - (?:\p{Braille} - .*? - )?`),
				// A question gets no warning, but is named as the activity.
				shows(api.StateBlocked, `^\p{Braille} - Running: (?:Ask: |ask_user_question).*? - `),
				shows(api.StateWorking, `^\p{Braille} - (?:.*? - )?`),
				shows(api.StateIdle, `^`),
			},
		},
		usage: usage{
			takesOne: `--agent --agents --allow --cwd --debug-file --deny --disallowed-tools --json-schema --leader-socket -m --model
				--max-turns --output-format -p --single --permission-mode --prompt-file --prompt-json -r --resume
				--reasoning-effort --rules -s --session-id --sandbox --system-prompt-override --tools -w --worktree --worktree-ref`,
			once: `-c --continue -r --resume -s --session-id --fork-session --restore-code --cwd -w --worktree --worktree-ref`,
			headless: `-p --single --prompt-file --prompt-json -v agent clone completions doctor du export help inspect leader
				login logout mcp memory models plugin sessions setup trace update usage version worktree`,
			resume: "--resume", picker: "--resume",
		},
	}
}

// grokBlinks allows for a title that alternates between the request and work, for as long as the request is open.
func grokBlinks() tracker.Rule {
	// A dark phase is over within pause. With no key that could have answered, Heed waits for doubt.
	const pause, doubt = 700 * time.Millisecond, 4 * time.Second
	return tracker.Rule{
		Name: "the request in the title may only blink",
		Applies: func(f tracker.Facts) bool {
			return f.Shown() == api.StateBlocked && f.State == api.StateWorking && f.Title() == api.StateWorking
		},
		Until: func(f tracker.Facts) time.Time {
			darkAt := f.TitleSince()
			if key, keyAt := f.LastKey(); key != input.Move && keyAt.After(darkAt.Add(-pause)) {
				return darkAt.Add(pause)
			}
			return darkAt.Add(doubt)
		},
	}
}

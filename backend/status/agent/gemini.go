package agent

import (
	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(gemini) }

func gemini() *Provider {
	const milliseconds = 1000
	events := eventTable{
		conversation: "session_id", fresh: is("source", "startup clear"),
		rules: []eventRule{
			{"SessionStart", nil, tracker.Open, ""},
			{"BeforeAgent", nil, tracker.Submit, "prompt"},
			{"Notification", is("notification_type", "ToolPermission"), tracker.Ask, "details.command details.title message"},
			{"AfterTool", nil, tracker.Answered, ""},
			{"PreCompress", is("trigger", "manual"), tracker.Tidy, ""},
			{"AfterAgent", begins("prompt_response", "[no response text]"), tracker.Fail, ""},
			{"AfterAgent", nil, tracker.Finish, "prompt_response"},
		},
	}
	// Without a name, Gemini shows a hook's whole command while it runs.
	entries := events.entries("gemini", hooks.Entry{Name: "heed", Timeout: hookTimeout * milliseconds})
	manifest := map[string]string{"name": "heed", "version": "1.0.0", "description": "Reports status to Heed (" + hooks.Marker + ")"}
	return &Provider{
		ID: "gemini", Name: "Gemini CLI", Command: "gemini",
		EmptyPrompt: lazyregexp.New(`Type your message or @`),
		paths:       []string{"/@google/gemini-cli/"},
		// An extension, because hooks in the settings do not run in untrusted folders.
		Install: hooks.Target{
			Skills:  "skills",
			Folders: []hooks.Folder{{Variable: "GEMINI_CLI_HOME", Below: ".gemini"}, {Variable: "HOME", Below: ".gemini"}},
			Files: []hooks.OwnFile{
				{Path: "extensions/heed/gemini-extension.json", Content: hooks.JSON(manifest)},
				{Path: "extensions/heed/hooks/hooks.json", Content: hooks.Document(entries)},
			},
		},
		events: events,
		Rules: tracker.Rules{
			Own: []tracker.Rule{{
				// The hook for a finished turn also follows Esc.
				Name:    "the turn ended right after a key that cancels",
				Applies: func(f tracker.Facts) bool { return f.FinishedBy(api.SourceHook) && f.Cancelled() },
				Gives:   func(f tracker.Facts) tracker.Verdict { return f.WithOutcome(api.OutcomeInterrupted) },
			}},
			SilentKeys: true, Housekeeping: []string{"/compress"},
			Dialogs: []tracker.Dialog{{
				Name: "gemini-folder-trust", Detail: "Do you trust the files in this folder?", When: tracker.Facts.BeforeFirstTurn,
				// The answered dialog stays on the screen while Gemini restarts, with text below it.
				Pattern: lazyregexp.New(`│ Do you trust the files in this folder\?(?:.*│\n)+ *╰─+╯\s*$`),
			}},
			FailureLine: lazyregexp.New(`(?m)^ *(?:✕ (\[API Error.+)|✦ )`),
		},
		titles: titles{
			signature: lazyregexp.New(`^(?:◇  Ready|✦  Working…|✋  Action Required) \(`),
			rules: []titleRule{
				shows(api.StateBlocked, `^✋ .*`), shows(api.StateWorking, `^[✦⏲] .*`), shows(api.StateIdle, `^◇ .*`),
			},
		},
		usage: usage{
			takesOne: `-m --model -p --prompt -i --prompt-interactive -w --worktree --approval-mode -r --resume
				--session-file --session-id -o --output-format`,
			takesMany: `--policy --admin-policy --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories`,
			once:      `-i --prompt-interactive -r --resume --session-file --session-id -w --worktree`,
			headless:  `-p --prompt -v --acp --experimental-acp --list-sessions mcp extensions skills hooks`,
			resume:    "--resume",
		},
	}
}

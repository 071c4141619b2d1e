package agent

import (
	"time"

	"github.com/tidwall/gjson"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(kimi) }

func kimi() *Provider {
	events := kimiEvents()
	return &Provider{
		ID: "kimi", Name: "Kimi Code", Command: "kimi",
		EmptyPrompt: lazyregexp.New(`│ > +│\n.*╯\n.*\n.*context: `),
		// It takes this name as it starts, which hides its arguments.
		aliases: "kimi-code",
		paths:   []string{"/@moonshot-ai/kimi-code/"},
		Install: hooks.Target{
			Skills:  "skills",
			Folders: folders("KIMI_CODE_HOME", ".kimi-code"),
			Shared:  &hooks.SharedFile{Path: "config.toml", Entries: events.entries("kimi", hooks.Entry{Timeout: hookTimeout})},
		},
		events: events,
		Rules:  kimiRules(),
		usage: usage{
			takesOne: `-S --session -r --resume -m --model -p --prompt --output-format --skills-dir --agent --agent-file --add-dir`,
			// It refuses --agent beside --session.
			once: `-S --session -r --resume -c -C --continue --agent --agent-file`,
			headless: `-p --prompt --output-format -V export fork provider session acp web server rc remote login doctor vis
				install-desktop migrate upgrade update`,
			resume: "--session", picker: "--session",
		},
	}
}

// kimiEvents leaves out SubagentStart: with a hook on it, Kimi crashes when a subagent fails at once.
// A subagent's Stop, StopFailure and Interrupt look like the main agent's, so the screen tells them apart.
func kimiEvents() eventTable {
	waitsForAnswer := func(payload gjson.Result) bool {
		return is("tool_name", "AskUserQuestion")(payload) && !payload.Get("tool_input.background").Bool()
	}
	const input = toolInput + " tool_input.path"
	return eventTable{
		conversation: "session_id", request: "tool_call_id", tool: "tool_name",
		fresh: is("source", "startup"),
		rules: []eventRule{
			{"SessionStart", nil, tracker.Open, ""},
			{"UserPromptSubmit", nil, tracker.Submit, `prompt.#(type=="text").text`},
			// Kimi does not wait for this hook, so it counts only for turns that no other hook announces.
			{"TurnStarted", is("origin_kind", "user"), ignored, ""},
			{"TurnStarted", nil, tracker.Work, ""},
			{"PreToolUse", waitsForAnswer, tracker.Ask, input},
			{"PreToolUse", nil, tracker.Work, input},
			{"PermissionRequest", nil, tracker.Ask, input},
			{"PermissionResult", nil, tracker.Answered, ""},
			{"PostToolUse", nil, tracker.Answered, ""},
			{"PostToolUseFailure", nil, tracker.Answered, ""},
			{"Stop", nil, tracker.Finish, ""},
			{"StopFailure", nil, tracker.Fail, "error_message"},
			{"Interrupt", nil, tracker.Interrupt, ""},
		},
	}
}

func kimiRules() tracker.Rules {
	const (
		// spinner stands two columns in, above the prompt box. A reply's lines begin further in.
		spinner = `^  [\p{Braille}🌑-🌘]|^ [● ] Compacting context…`
		// agentBadge is in the footer while a subagent works in the background.
		agentBadge = `\[\d+ agents? running\].*(?:\n.*)?\s*\z`
		// lateStop is how long the prompt box may stand with no spinner before a Stop is given up on.
		lateStop = 2 * time.Second
	)
	return tracker.Rules{
		// There is no second Stop in a turn that a hook of the user's has sent back to work.
		Own:   []tracker.Rule{tracker.FinishAtRest(lateStop)},
		Busy:  lazyregexp.New(`(?m)` + spinner + `|` + agentBadge),
		Ready: lazyregexp.New(`(?m)^ ╭─+╮\n │ > `),
		Dialogs: []tracker.Dialog{
			{
				Name: "kimi-folder-trust", Detail: "Trust this folder?", When: tracker.Facts.BeforeFirstTurn,
				Pattern: lazyregexp.New(`(?m)^ *Trust this folder\?`),
			},
			{
				// A subagent's Stop closes the requests of the others, and a question asked in the background has no hook.
				Name: "kimi-request", Detail: "Waiting for an answer",
				When:    func(f tracker.Facts) bool { return f.State != api.StateBlocked },
				Pattern: lazyregexp.New(`(?m)^ +↑/?↓ select .* choose.*\s+─+(?:\n.*){0,3}\s*\z`),
			},
		},
		FailureLine: lazyregexp.New(`(?m)^ (?:  Error: (\[.+)|[●✨] )`),
	}
}

package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/loginenv"
)

func init() { register(cline) }

func cline() *Provider {
	events := clineEvents()
	var scripts []hooks.OwnFile
	for _, entry := range events.entries("cline", hooks.Entry{}) {
		// Cline runs every file that is named after the event, with any of several extensions. Users rarely choose this one.
		scripts = append(scripts, hooks.Script("hooks/"+entry.Event+".bash", "cline", entry.Event))
	}
	return &Provider{
		ID: "cline", Name: "Cline", Command: "cline", WorksInServer: true,
		EmptyPrompt: lazyregexp.New(`(?m)^ *❯ What can I do for you\?`),
		aliases:     ".cline",
		paths:       []string{"/@cline/cli-"},
		Install:     hooks.Target{Folders: folders("CLINE_DIR", ".cline"), Files: scripts, Skills: "skills"},
		events:      events,
		Rules:       clineRules(),
		titles:      titles{rules: []titleRule{shows(api.StateUnknown, `^> `)}},
		usage: usage{
			takesOne: `--auto-approve -c --cwd --thinking --compaction --id -P --provider -k --key -m --model -s --system
				--retries -t --timeout --config --data-dir --hooks-dir --team-name`,
			once:        `--id --worktree -y -iy -yi --yolo`,
			headless:    `-V --json -z --zen --acp --update --kanban`,
			interactive: `-i --tui --id history h config`,
			server:      "--cline-hub-daemon", folder: "-c --cwd", makesFolder: "--worktree",
			// Its list of conversations, cline history, refuses the other options, so there is no picker.
			resume: "--id",
			// A conversation does not keep its auto-approval. That comes from an option, or from a setting
			// that a key in any of Cline's terminals changes, so only this option is sure to leave it off.
			safeguard: "--auto-approve false",
		},
	}
}

// clineEvents has no UserPromptSubmit, which runs for Cline's own reminders and never for the user's prompt.
func clineEvents() eventTable {
	isChild := func(payload gjson.Result) bool { return payload.Get("parent_agent_id").String() != "" }
	const input = "tool_call.input.question tool_call.input.commands.0 tool_call.input.path tool_call.input.files.0.path tool_call.input.task"
	return eventTable{
		conversation: "sessionContext.rootSessionId", child: "agent_id", isChild: isChild, turn: "agent_id", time: "timestamp",
		request: "tool_call.id tool_result.id", tool: "tool_call.name", saved: clineSaved,
		rules: []eventRule{
			{"TaskStart", isChild, tracker.ChildStart, ""},
			{"TaskStart", nil, tracker.Submit, ""},
			// This takes the place of TaskStart in every turn of a process that was started with --id.
			{"TaskResume", isChild, tracker.ChildStart, ""},
			{"TaskResume", nil, tracker.Submit, ""},
			{"PreToolUse", is("tool_call.name", "ask_question"), tracker.Ask, input},
			{"PreToolUse", nil, tracker.Work, input},
			{"PostToolUse", nil, tracker.Answered, ""},
			{"TaskComplete", isChild, tracker.ChildStop, ""},
			{"TaskComplete", nil, tracker.Finish, "turn.outputText"},
			{"TaskError", isChild, tracker.ChildStop, ""},
			{"TaskError", nil, tracker.Fail, "error.message"},
			// This follows Esc, and not the end of the session.
			{"SessionShutdown", isChild, tracker.ChildStop, ""},
			{"SessionShutdown", nil, tracker.Interrupt, ""},
		},
	}
}

func clineRules() tracker.Rules {
	// A dialog takes the place of the prompt box, whose ❯ is the last thing on the screen to stand in the first column.
	const isOpen = `.*(?:\n(?:[^❯\n].*)?)*\z`
	// wakeDelay is how long the hook of a turn that follows at once may take on a busy machine.
	const wakeDelay = 1500 * time.Millisecond
	// lostHub is how long a turn may show no sign of work. A hub that dies sends no hook, but a teammate's news hides the spinner too.
	const lostHub = 20 * time.Second
	return tracker.Rules{
		// A teammate has no parent, so only its id tells its events from the main agent's.
		TurnsOverlap: true,
		Own: []tracker.Rule{tracker.FinishAtRest(lostHub), {
			Name:    "a turn about a teammate's result may follow",
			Applies: func(f tracker.Facts) bool { return f.FinishedBy(api.SourceHook) && f.HadSubagent() },
			Until:   func(f tracker.Facts) time.Time { return f.At.Add(wakeDelay) },
		}},
		// A compaction has no hook.
		Busy:  lazyregexp.New(`(?m)^ (?:\p{Braille} |.{0,8}Compacting messages)`),
		Ready: lazyregexp.New(`(?m)^─+\n❯ `),
		Dialogs: []tracker.Dialog{
			{
				Name: "cline-approval", Detail: "Approve tool call?",
				When:    func(tracker.Facts) bool { return true },
				Pattern: lazyregexp.New(`(?m)(?:^ +Approve tool call\?(?P<detail>(?s:.*?)))?^ +\[y\] Approve +\[n\] Deny` + isOpen),
			},
			{
				Name: "cline-question", Detail: "Cline is asking a question",
				When:    func(f tracker.Facts) bool { return f.State != api.StateBlocked },
				Pattern: lazyregexp.New(`(?m)^ Cline is asking a question` + isOpen),
			},
		},
		FailureLine: lazyregexp.New(`(?m)^ (?:\* Error: (.+?)[ █▀▄]*$|[*❯] )`),
	}
}

// clineSaved reads a session's files. One holds its first prompt from the start, and the other its earlier messages.
func clineSaved(environ []string, conversation string) (Saved, bool) {
	files := filepath.Join(clineSessions(environ), conversation, conversation)
	session := readJSON(files + ".json")
	// A headless run's prompt can be on the screen of the Cline that runs it as a tool.
	if !session.Get("interactive").Bool() {
		return Saved{}, false
	}
	text := clineText(session.Get("prompt").String())
	for _, message := range slices.Backward(readJSON(files + ".messages.json").Get("messages").Array()) {
		if said := clineText(firstText(message, `content.#(type=="text").text`)); said != "" {
			text = said
			break
		}
	}
	return Saved{Text: text, Folder: firstText(session, "cwd")}, text != ""
}

func clineSessions(environ []string) string {
	for _, place := range []hooks.Folder{
		{Variable: "CLINE_SESSION_DATA_DIR"}, {Variable: "CLINE_DATA_DIR", Below: "sessions"}, {Variable: "CLINE_DIR", Below: "data/sessions"},
	} {
		if folder := loginenv.Get(environ, place.Variable); folder != "" {
			return filepath.Join(folder, place.Below)
		}
	}
	return filepath.Join(loginenv.Get(environ, "HOME"), ".cline/data/sessions")
}

var clineMarkup = lazyregexp.New(`(?s)<mode_notice>.*?</mode_notice>|</?user_input[^>]*>`)

// clineText drops what Cline wraps a prompt in, and does not show.
func clineText(saved string) string {
	return strings.TrimSpace(clineMarkup().ReplaceAllString(saved, ""))
}

// readJSON gives nothing for a file that is missing, half written, or too large to be worth reading.
func readJSON(path string) gjson.Result {
	const maxSize = 32 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return gjson.Result{}
	}
	data, err := os.ReadFile(path)
	if err != nil || !json.Valid(data) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(data)
}

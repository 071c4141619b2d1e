package agent

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(codex) }

func codex() *Provider {
	events := codexEvents()
	entries := events.entries("codex", hooks.Entry{Timeout: hookTimeout})
	for i := range entries {
		entries[i].CommandWindows = hooks.WindowsCommand("codex", entries[i].Event)
	}
	return &Provider{
		ID: "codex", Name: "Codex", Command: "codex", app: "codex", ConversationVariable: "CODEX_THREAD_ID", WorksInServer: true,
		// A prompt box shows before the dialog about trust too, but without the model and the folder below it.
		EmptyPrompt: lazyregexp.New(`(?m)^› .*\n\n +\S.* · [~/]`),
		paths:       []string{"/@openai/codex", "/codex-x86_64-", "/codex-aarch64-"},
		Sandbox:     tryCodexSandbox,
		Install: hooks.Target{
			Skills:    "skills",
			Folders:   folders("CODEX_HOME", ".codex"),
			Shared:    &hooks.SharedFile{Path: "hooks.json", Entries: entries, OnlyKeys: []string{"hooks", "description"}},
			Trusted:   codexTrusts,
			TrustNote: `Start Codex and choose "Trust all and continue" on its "Hooks need review" screen. Heed never accepts for you.`,
			Note:      `Codex asks you to review new hooks once, at its next start.`,
		},
		events: events, wordRequest: wordCodexRequest,
		Limits: codexLimits(),
		Rules: tracker.Rules{
			Own: codexRules(), SilentKeys: true, TitleSpins: true,
			Dialogs: []tracker.Dialog{
				{
					Name: "codex-hook-review", Detail: "Hooks need review", When: tracker.Facts.BeforeFirstTurn,
					Pattern: lazyregexp.New(`(?s)Hooks need review.*\d\. Trust all and continue`),
				},
				{
					Name: "codex-plan", Detail: "Implement this plan?",
					When:    func(f tracker.Facts) bool { return f.State == api.StateIdle },
					Pattern: lazyregexp.New(`(?m)^ *Implement this plan\?\n(?:.*\n){0,6}› \d\. `),
				},
			},
			FailureLine: lazyregexp.New(`(?m)^(?:■ ` + codexLimitLines + `|■ (.+)|• )`),
		},
		titles: titles{rules: []titleRule{
			shows(api.StateBlocked, `^\[ [!.] \] Action Required(?: \|)?`),
			shows(api.StateWorking, `^\p{Braille}`),
			shows(api.StateIdle, `^`),
		}},
		usage: usage{
			takesOne: `-c --config --enable --disable --remote --remote-auth-token-env -m --model --local-provider -p --profile
				-s --sandbox -C --cd --add-dir -a --ask-for-approval`,
			takesMany: `-i --image`,
			once:      `-i --image --last --all --worktree`,
			headless:  `-V exec e review login logout mcp mcp-server plugin completion update doctor sandbox debug apply a queue features help`,
			server:    "app-server", folder: "-C --cd",
			resume: "resume", picker: "resume",
		},
	}
}

var patchedFile = lazyregexp.New(`(?m)^\*\*\* (Add|Update|Delete) File: (.+)$`)

// wordCodexRequest puts what a patch does to which files in a line above it.
func wordCodexRequest(request, folder string) string {
	patch, isPatch := strings.CutPrefix(request, "apply_patch: ")
	var files []string
	for _, match := range patchedFile().FindAllStringSubmatch(patch, -1) {
		files = append(files, match[1]+": "+below(folder, match[2]))
	}
	if !isPatch || files == nil {
		return request
	}
	return strings.Join(files, ", ") + "\n\n" + patch
}

func codexRules() []tracker.Rule {
	const (
		// falseStart outlasts the flicker of work when a conversation opens.
		falseStart = 600 * time.Millisecond
		// promptDelay is how long after a prompt its work may start.
		promptDelay = 5 * time.Second
	)
	return []tracker.Rule{{
		// It says done while subagents still work. Its hooks count them.
		Applies: func(f tracker.Facts) bool { return f.FinishedBy(api.SourceProgram) && f.Subagents() > 0 },
		Gives:   tracker.WaitForSubagents,
	}, {
		Name: "this may be a false start",
		Applies: func(f tracker.Facts) bool {
			return f.State == api.StateWorking && !f.TurnOpen() && f.At.Sub(f.PromptAt()) > promptDelay
		},
		Until: func(f tracker.Facts) time.Time { return f.At.Add(falseStart) },
	}, {
		// A request may go to a model in place of the user, and the title then goes on working.
		Name: "a model reviews the request",
		Applies: func(f tracker.Facts) bool {
			return f.State == api.StateBlocked && f.Source == api.SourceHook && f.Title() == api.StateWorking
		},
	}, {
		// Every ending but an error has a hook.
		Applies: func(f tracker.Facts) bool { return f.Unexplained && f.Prompted() && !f.Cancelled() },
		Gives:   func(f tracker.Facts) tracker.Verdict { return f.WithOutcome(api.OutcomeFailed) },
	}, tracker.UnreportedError()}
}

func codexEvents() eventTable {
	return eventTable{
		conversation: "session_id", child: "agent_id", tool: "tool_name",
		fresh: is("source", "startup clear"),
		rules: []eventRule{
			{"SessionStart", is("source", "compact"), ignored, ""},
			{"SessionStart", nil, tracker.Open, ""},
			{"UserPromptSubmit", nil, tracker.Submit, "prompt"},
			{"PreToolUse", is("tool_name", "request_user_input"), tracker.Ask, toolInput},
			{"PreToolUse", nil, tracker.Work, toolInput},
			{"PermissionRequest", nil, tracker.Ask, toolInput},
			{"PostToolUse", nil, tracker.Answered, ""},
			{"SubagentStart", nil, tracker.ChildStart, ""},
			{"SubagentStop", nil, tracker.ChildStop, ""},
			{"PreCompact", is("trigger", "manual"), tracker.Tidy, ""},
			{"PostCompact", is("trigger", "manual"), tracker.Tidied, ""},
			{"Stop", nil, tracker.Finish, "last_assistant_message"},
			{"Interrupt", nil, tracker.Interrupt, ""},
		},
	}
}

// codexTrusts looks in config.toml, where Codex keeps a hash of each hook that
// the user accepted, under the hook's file and position.
func codexTrusts(installed hooks.Installation) bool {
	var config struct {
		Hooks struct {
			State map[string]struct {
				TrustedHash string `toml:"trusted_hash"`
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(installed.Folder, "config.toml"))
	if err != nil || toml.Unmarshal(data, &config) != nil {
		return false
	}
	// Codex resolves the links in CODEX_HOME, but not those in the home folder.
	realFolder, _ := filepath.EvalSymlinks(installed.Folder)
	realPath := filepath.Join(realFolder, filepath.Base(installed.Path))
	for _, entry := range installed.Entries {
		place, hash := fmt.Sprintf(":%s:%d:%d", snakeCase(entry.Event), entry.Group, entry.Handler), codexHash(entry.Entry)
		if config.Hooks.State[installed.Path+place].TrustedHash != hash && config.Hooks.State[realPath+place].TrustedHash != hash {
			return false
		}
	}
	return true
}

// codexHash hashes a hook as Codex does: as compact JSON with sorted keys.
func codexHash(entry hooks.Entry) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	handler := map[string]any{"type": "command", "command": entry.Command, "timeout": entry.Timeout, "async": false}
	_ = encoder.Encode(map[string]any{"event_name": snakeCase(entry.Event), "hooks": []any{handler}})
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(text.String()))))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

package agent

import (
	_ "embed" // for the plugins' source

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

// opencodeEmptyPrompt includes the line that names the model. Until that shows, Enter does nothing.
const opencodeEmptyPrompt = `┃ +Ask anything.*\n.*┃\n.*┃ +\S`

func init() { register(opencode) }

//go:embed plugins/opencode.js
var opencodePlugin string

//go:embed plugins/opencode-tui.js
var opencodeInterfacePlugin string

// A turn's last line names its mode and model. These patterns look above that line, and allow for a sidebar to the right.
const (
	opencodeRowEnd = `(?: {3,}\S.*)?`
	opencodeGap    = `(?: {20,}\S.*)?\n`
	opencodeBox    = `(?: +┃.*\n)+`
	// A box at the top of the screen, or right after a turn, holds a prompt.
	opencodePrompt = `(?m)\A(?:` + opencodeGap + `)*` + opencodeBox + `|^ +▣ .*(?:\n` + opencodeGap + opencodeBox + `)?`
	// Version 1 puts an error in a box like a prompt's or a command's, and gives the turn no duration.
	opencodeBoxedError = opencodePrompt + `|^` + opencodeGap + ` +┃` + opencodeGap + ` +┃  ([^\s$#].*?)` + opencodeRowEnd + `\n` + opencodeBox +
		opencodeGap + ` +▣ +\S+ · (?:[^\s·]+ )*[^\s·]+` + opencodeRowEnd + `$`
	// Version 2 labels an error, and gives the turn no speed.
	opencode2Error = `^ {1,8}Error: (.+?)` + opencodeRowEnd + `\n(?: {1,8}\S.*\n)*` + opencodeGap +
		` {1,8}\S+ · [^·\n]+ · \d[\w. ]*?` + opencodeRowEnd + `$|^ {1,8}[^\s┃]+ · [^·\n]+ · `
)

// opencode is both major versions, which share a command and a folder. Only the second sends OSC 7501.
func opencode() *Provider {
	return &Provider{
		ID: "opencode", Name: "OpenCode", Command: "opencode", aliases: "opencode2", app: "opencode",
		EmptyPrompt:          lazyregexp.New(opencodeEmptyPrompt),
		ConversationVariable: "OPENCODE_SESSION_ID", MayUseServer: true,
		paths: []string{"/opencode-ai/bin/", "/bin/.opencode", "/@opencode/cli/"},
		Install: hooks.Target{
			Skills: "skills",
			Folders: []hooks.Folder{
				{Variable: "OPENCODE_CONFIG_DIR"},
				{Variable: "XDG_CONFIG_HOME", Below: "opencode"},
				{Variable: "HOME", Below: ".config/opencode"},
			},
			Files: []hooks.OwnFile{
				{Path: "plugins/heed/tui.js", Content: pluginFile(opencodeInterfacePlugin)},
				{Path: "plugins/heed.js", Content: pluginFile(opencodePlugin)},
			},
			Note: "With any plugin present, OpenCode 1 waits for the npm registry at its first start, which is slow offline.",
		},
		events: pluginEvents(),
		Rules: tracker.Rules{
			Own: opencodeRules(), FailureLine: lazyregexp.New(opencodeBoxedError + "|" + opencode2Error),
			OwnWork: lazyregexp.New(`(?:esc (?:again to )?interrupt|enter confirm|esc dismiss).*[\s┃]*\z`),
		},
		titles: titles{signature: lazyregexp.New(`^(?:OpenCode$|OC \| )`)},
		usage: usage{
			takesOne: `--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit --server
				--completions`,
			takesMany: `--cors`,
			once:      `-c --continue -s --session --fork --prompt`,
			headless: `-v completion acp mcp run debug providers auth agent upgrade uninstall serve web models stats export import
				github session plugin db --completions update api service reload pair`,
			server: "--service",
			resume: "--session",
		},
	}
}

// opencodeRules serve version 2 without hooks. It reports idle after a finish, an error and an interrupt alike.
func opencodeRules() []tracker.Rule {
	return []tracker.Rule{{
		Name: "the work stopped with no key to stop it",
		Applies: func(f tracker.Facts) bool {
			isAtRest := f.State == api.StateIdle && f.Source == api.SourceProgram && f.Outcome == ""
			return isAtRest && f.TurnOpen() && !f.Cancelled() && !f.JustAnswered()
		},
		Gives: func(f tracker.Facts) tracker.Verdict {
			f.Unexplained = true
			return f.WithOutcome(api.OutcomeFinished)
		},
	}}
}

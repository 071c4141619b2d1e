package agent

import (
	_ "embed" // for the extension's source

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(pi) }

//go:embed plugins/pi.js
var piExtension string

func pi() *Provider {
	return &Provider{
		ID: "pi", Name: "pi", Command: "pi", app: "pi",
		EmptyPrompt: lazyregexp.New(`(?m)^─+\n\n─+\n.*\n.*%/\d`),
		paths:       []string{"/pi-coding-agent/"},
		Install: hooks.Target{
			Skills:  "skills",
			Folders: folders("PI_CODING_AGENT_DIR", ".pi/agent"),
			Files:   []hooks.OwnFile{{Path: "extensions/heed.ts", Content: pluginFile(piExtension)}},
		},
		events: pluginEvents(),
		Rules: tracker.Rules{Dialogs: []tracker.Dialog{{
			// Older versions have no event for the dialogs that extensions open.
			Name: "pi-dialog", Detail: "Waiting for an answer",
			When:    func(f tracker.Facts) bool { return f.State == api.StateWorking && f.Source != api.SourceProgram },
			Pattern: lazyregexp.New(`(?m)^ ↑↓ navigate +enter select +\S+ cancel$`),
		}}},
		titles: titles{signature: lazyregexp.New(`^π - `)},
		usage: usage{
			takesOne: `--provider --model --api-key --system-prompt --append-system-prompt --mode --session --session-id --fork
				--session-dir --agent-dir --name -n --models --tools -t --exclude-tools -xt --thinking --extension -e --skill
				--prompt-template --theme --use-theme --export --tui-mode`,
			once:     `-c --continue -r --resume --session --session-id --fork`,
			headless: `-p --print -v --export --list-models install remove uninstall update list auth mcp`,
			resume:   "--session", picker: "--resume",
		},
	}
}

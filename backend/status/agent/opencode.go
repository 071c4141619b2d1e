package agent

import (
	_ "embed" // for the plugin's source

	"heed/backend/status/hooks"
	"heed/backend/sys/lazyregexp"
)

func init() { register(opencode) }

//go:embed plugins/opencode.js
var opencodePlugin string

func opencode() *Provider {
	return &Provider{
		ID: "opencode", Name: "OpenCode", Command: "opencode",
		paths: []string{"/opencode-ai/bin/", "/bin/.opencode"},
		Install: hooks.Target{
			Folders: []hooks.Folder{
				{Variable: "OPENCODE_CONFIG_DIR"},
				{Variable: "XDG_CONFIG_HOME", Below: "opencode"},
				{Variable: "HOME", Below: ".config/opencode"},
			},
			Files: []hooks.OwnFile{{Path: "plugins/heed.js", Content: pluginFile(opencodePlugin)}},
			Note:  "With any plugin present, OpenCode waits for the npm registry at its first start, which is slow offline.",
		},
		events: pluginEvents(),
		titles: titles{signature: lazyregexp.New(`^(?:OpenCode$|OC \| )`)},
		usage: usage{
			takesOne:  `--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit`,
			takesMany: `--cors`,
			once:      `-c --continue -s --session --fork --prompt`,
			headless: `-v completion acp mcp run debug providers auth agent upgrade uninstall serve web models stats export import
				github session plugin db`,
			resume: "--session",
		},
	}
}

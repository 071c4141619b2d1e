package agent

import (
	"strings"

	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

func init() { register(kilo) }

// kilo is a fork of OpenCode 1, and takes the same plugin.
func kilo() *Provider {
	plugin := strings.Replace(opencodePlugin, `reporter("opencode")`, `reporter("kilo")`, 1)
	return &Provider{
		ID: "kilo", Name: "Kilo", Command: "kilo", aliases: "kilocode",
		EmptyPrompt: lazyregexp.New(opencodeEmptyPrompt),
		paths:       []string{"/@kilocode/cli", "/bin/.kilo"},
		Install: hooks.Target{
			Skills: "skills",
			Folders: []hooks.Folder{
				{Variable: "KILO_CONFIG_DIR", Adds: true},
				{Variable: "XDG_CONFIG_HOME", Below: "kilo"},
				{Variable: "HOME", Below: ".config/kilo"},
			},
			Files: []hooks.OwnFile{{Path: "plugins/heed.js", Content: pluginFile(plugin)}},
			Note:  "With any plugin present, Kilo asks the npm registry for a package at its first start, which can be slow offline.",
		},
		events: pluginEvents(),
		Rules:  tracker.Rules{FailureLine: lazyregexp.New(opencodeBoxedError)},
		titles: titles{signature: lazyregexp.New(`^Kilo CLI(?:$| \| )`)},
		usage: usage{
			takesOne:  `--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit --worktree`,
			takesMany: `--cors`,
			once:      `-c --continue -s --session --fork --cloud-fork --prompt --worktree`,
			headless: `-v completion acp mcp run debug providers auth agent upgrade uninstall serve models stats export import
				github session plugin plug db console cloud roll-call profile remote daemon config worktree help`,
			resume: "--session",
		},
	}
}

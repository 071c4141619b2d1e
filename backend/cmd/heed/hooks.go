package main

import (
	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func hooksCommand() *cobra.Command {
	hooks := installable{
		setting: "enableTerminalAgentHooks", sync: (*client.Client).SyncHooks, rows: hookRows,
		json: func(statuses []api.HookStatus) any { return statuses },
	}
	return group("hooks", "Install, remove or list Heed's hooks in agents' config files", "  heed hooks enable\n  heed hooks add claude ~/.claude-work\n  heed hooks status --json",
		hooks.verb("enable", "Install hooks for each agent on this machine, now and at each start", new(true)),
		hooks.verb("disable", "Remove Heed's hooks, and nothing else", new(false)),
		hooks.verb("status", "Show how each agent's hooks stand", nil),
		hooksAddCommand(), hooksRemoveCommand(),
	)
}

func hookRows(statuses []api.HookStatus) (rows []installRow) {
	for _, s := range statuses {
		usual := api.InstallStatus{Status: s.Status, Path: s.Path, Error: s.Error, FoundIn: s.FoundIn}
		rows = append(rows, installRow{Agent: s.Agent, Name: s.Name, InstallStatus: usual, Note: s.Note})
		for _, folder := range s.FurtherFolders() {
			row := installRow{Agent: s.Agent, Name: s.Name, InstallStatus: folder.Hooks, Note: folder.Note}
			rows = append(rows, row.inFurther(folder))
		}
	}
	return rows
}

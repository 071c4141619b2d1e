package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/status/hooks"
)

func skillCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "skill",
		Short:   "Print or install a guide that teaches an agent to work with its peers",
		Example: "  heed skill enable\n  heed skill | less",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { fmt.Print(hooks.Skill) },
	}
	skill := installable{
		setting: "enableAgentSkill", sync: (*client.Client).SyncSkill, rows: skillRows,
		json: func(statuses []api.HookStatus) any { return skillRows(statuses) },
	}
	command.AddCommand(
		skill.verb("enable", "Install the skill for each agent on this machine that takes one, now and at each start", new(true)),
		skill.verb("disable", "Remove Heed's skill, and nothing else", new(false)),
		skill.verb("status", "Show how each agent's skill stands", nil),
	)
	return command
}

func skillRows(statuses []api.HookStatus) []installRow {
	rows := []installRow{}
	for _, status := range statuses {
		if status.Skill.Status == "" {
			continue
		}
		rows = append(rows, installRow{Agent: status.Agent, Name: status.Name, InstallStatus: status.Skill})
		for _, folder := range status.FurtherFolders() {
			row := installRow{Agent: status.Agent, Name: status.Name, InstallStatus: folder.Skill}
			rows = append(rows, row.inFurther(folder))
		}
	}
	return rows
}

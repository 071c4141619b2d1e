package main

import (
	"context"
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
	command.AddCommand(
		skillVerb("enable", "Install the skill for each agent on this machine that takes one, now and at each start", new(true)),
		skillVerb("disable", "Remove Heed's skill, and nothing else", new(false)),
		skillVerb("status", "Show how each agent's skill stands", nil),
	)
	return command
}

// skillVerb prints the status, after setting the toggle if enable is given.
func skillVerb(use, short string, enable *bool) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		load := daemon.Hooks
		if enable != nil {
			if _, err := daemon.ChangeSettings(ctx, map[string]any{"enableAgentSkill": *enable}); err != nil {
				return err
			}
			load = daemon.SyncSkill
		}
		statuses, err := load(ctx)
		if err != nil {
			return err
		}
		rows := skillRows(statuses)
		if !*asJSON {
			printInstalls(rows)
		} else if err := printJSON(rows); err != nil {
			return err
		}
		if enable == nil {
			return nil
		}
		return installFailures(rows)
	})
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

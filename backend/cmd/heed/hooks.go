package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func hooksCommand() *cobra.Command {
	return group("hooks", "Install, remove or list Heed's hooks in agents' config files", "  heed hooks enable\n  heed hooks status --json",
		hooksVerb("enable", "Install hooks for each agent on this machine, now and at each start", new(true)),
		hooksVerb("disable", "Remove Heed's hooks, and nothing else", new(false)),
		hooksVerb("status", "Show how each agent's hooks stand", nil),
	)
}

// hooksVerb prints the status, after setting the toggle if enable is given.
func hooksVerb(use, short string, enable *bool) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		load := daemon.Hooks
		if enable != nil {
			if _, err := daemon.ChangeSettings(ctx, map[string]any{"enableTerminalAgentHooks": *enable}); err != nil {
				return err
			}
			load = daemon.SyncHooks
		}
		statuses, err := load(ctx)
		if err != nil {
			return err
		}
		var rows [][]string
		var failures []error
		for _, status := range statuses {
			if status.Status == api.HookAgentAbsent {
				status.Path, status.Note = "", ""
			}
			rows = append(rows, []string{status.Agent, string(status.Status), shortPath(status.Path), cmp.Or(status.Error, status.Note)})
			if enable != nil && status.Status == api.HookError {
				failures = append(failures, fmt.Errorf("%s: %s", status.Name, status.Error))
			}
		}
		if *asJSON {
			failures = append(failures, printJSON(statuses))
		} else {
			printTable([]string{"AGENT", "STATUS", "FILE", "NOTE"}, rows)
		}
		return errors.Join(failures...)
	})
	return command
}

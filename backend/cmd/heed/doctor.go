package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/version"
)

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up, and give the fix for each failure",
		Long:    "Check the daemon, the agents with their hooks, skills and sandboxes, banners, sound, PATH, the renderer and each host. It shows a banner and plays a chime.",
		Example: "  heed doctor",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		run := daemon.Doctor
		if viewer != nil {
			run = daemon.QuietDoctor
		}
		checks, err := run(ctx, version.Version)
		if err != nil {
			return needsNewDaemon(err)
		}
		for i, check := range checks {
			checks[i].Detail = withHostInCommands(check.Detail)
		}
		if *asJSON {
			err = printJSON(checks)
		} else {
			printChecks(checks)
		}
		if err == nil && slices.ContainsFunc(checks, func(check api.Check) bool { return !check.OK }) {
			return exitFailed
		}
		return err
	})
	return command
}

func printChecks(checks []api.Check) {
	var rows [][]string
	for _, check := range checks {
		result := "FAIL"
		switch {
		case check.Note:
			result = "note"
		case check.OK:
			result = "ok"
		}
		rows = append(rows, []string{result, check.Name, check.Detail})
	}
	printTable([]string{"RESULT", "CHECK", "DETAIL"}, rows)
}

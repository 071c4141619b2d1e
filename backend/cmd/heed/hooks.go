package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func hooksCommand() *cobra.Command {
	return group("hooks", "Install, remove or list Heed's hooks in agents' config files", "  heed hooks enable\n  heed hooks add claude ~/.claude-work\n  heed hooks status --json",
		hooksVerb("enable", "Install hooks for each agent on this machine, now and at each start", new(true)),
		hooksVerb("disable", "Remove Heed's hooks, and nothing else", new(false)),
		hooksVerb("status", "Show how each agent's hooks stand", nil),
		hooksAddCommand(), hooksRemoveCommand(),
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
		rows := hookRows(statuses)
		if !*asJSON {
			printInstalls(rows)
		} else if err := printJSON(statuses); err != nil {
			return err
		}
		if enable == nil {
			return nil
		}
		return installFailures(rows)
	})
	return command
}

// installRow is how the hooks or the skill stand in one folder.
type installRow struct {
	api.InstallStatus

	Agent string `json:"agent"`
	Name  string `json:"name"`
	Note  string `json:"note,omitempty"`
	// isUnlisted is set for a further folder that the user has not asked for.
	isUnlisted bool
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

func (r installRow) inFurther(folder api.HookFolder) installRow {
	r.isUnlisted = folder.Item == ""
	if r.isUnlisted && r.FoundIn == "" {
		r.Note = fmt.Sprintf("Used in a terminal. To install there: heed hooks add %s %s", r.Agent, shellquote.Join(folder.Folder))
	}
	return r
}

func printInstalls(rows []installRow) {
	var cells [][]string
	for _, row := range rows {
		if row.Status == api.HookAgentAbsent {
			row.Path, row.Note = "", ""
		}
		cells = append(cells, []string{row.Agent, string(row.Status), shortPath(row.Path), cmp.Or(row.Error, row.Note)})
	}
	printTable([]string{"AGENT", "STATUS", "FILE", "NOTE"}, cells)
}

// failure is nil for a fault in a folder where Heed had nothing to do.
func (r installRow) failure() error {
	if r.Status != api.HookError || r.isUnlisted && r.FoundIn == "" {
		return nil
	}
	return fmt.Errorf("%s: %s", r.Name, r.Error)
}

func installFailures(rows []installRow) error {
	var failures []error
	for _, row := range rows {
		failures = append(failures, row.failure())
	}
	return errors.Join(failures...)
}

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

// installable is something that one setting puts in the agents' folders: the hooks or the skill.
type installable struct {
	setting string
	sync    func(*client.Client, context.Context) ([]api.HookStatus, error)
	rows    func([]api.HookStatus) []installRow
	// json is what --json prints.
	json func([]api.HookStatus) any
}

// verb prints the status, after setting the toggle if enable is given.
func (i installable) verb(use, short string, enable *bool) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		load := (*client.Client).Hooks
		if enable != nil {
			if _, err := daemon.ChangeSettings(ctx, map[string]any{i.setting: *enable}); err != nil {
				return err
			}
			load = i.sync
		}
		statuses, err := load(daemon, ctx)
		if err != nil {
			return err
		}
		rows := i.rows(statuses)
		if !*asJSON {
			printInstalls(rows)
		} else if err := printJSON(i.json(statuses)); err != nil {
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

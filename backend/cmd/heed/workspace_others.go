package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func worktreeLsCommand() *cobra.Command {
	command := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List the worktrees that are no workspace, as those made by other tools", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		workspaces, err := daemon.Workspaces(ctx)
		if err != nil {
			return err
		}
		others := []api.OtherWorktree{}
		var rows [][]string
		for _, workspace := range workspaces {
			if workspace.OtherWorktrees == nil {
				continue
			}
			for _, other := range *workspace.OtherWorktrees {
				others = append(others, other)
				rows = append(rows, []string{other.ID, other.Name, workspace.Name, shortPath(other.Folder)})
			}
		}
		if *asJSON {
			return printJSON(others)
		}
		printTable([]string{"ID", "NAME", "WORKSPACE", "FOLDER"}, rows)
		return nil
	})
	return command
}

func worktreeOpenCommand() *cobra.Command {
	return workspaceVerb("open WORKTREE", "Give a worktree that another tool made a workspace, and print its id", cobra.ExactArgs(1),
		func(ctx context.Context, daemon *client.Client, args []string) error {
			workspace, err := daemon.OpenWorktree(ctx, args[0])
			if err == nil {
				fmt.Println(workspace.ID)
			}
			return needsNewDaemon(err)
		})
}

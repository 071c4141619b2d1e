package main

import (
	"context"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
)

func renameCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rename ID NAME",
		Short:             "Name a terminal; an empty name gives the title back to its program",
		Example:           `  heed rename 3fa2 'fix checkout'`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeTerminal,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			_, err := daemon.ChangeTerminal(ctx, args[0], api.TerminalChange{Name: &args[1]})
			return err
		}),
	}
}

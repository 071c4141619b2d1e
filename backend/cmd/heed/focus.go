package main

import (
	"context"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func focusCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "focus ID",
		Short:             "Show a terminal in the window",
		Example:           `  heed focus api`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTerminal,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			return daemon.Focus(ctx, args[0])
		}),
	}
}
